import { ParseError, StepwellError } from '../../../errors.ts';
import { Columns, type Spelling } from '../../../rows/columns.ts';
import { ValueRow } from '../../../rows/value-row.ts';
import { finishesWithin } from '../../../time-limit.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileReader } from '../../files/file-reader.ts';
import type { InputFile } from '../../files/input-file.ts';
import type { Entry } from '../../files/input-format.ts';
import { type Parse, textBatches } from '../../files/text-batches.ts';
import type { LineReaderSettings } from './declarations.ts';
import { compilePattern, type LinePattern, PRESETS } from './pattern.ts';
import { type Lines, passingOver, splitLines } from './split-lines.ts';

const MATCH_SECONDS = 2;
const SAMPLE_ROWS = 200;

type Cells = string[] | null;

/** The cells of each line that is not passed over; null where it does not match. */
function matchLines({ regex, groups }: LinePattern, lines: Lines, passed: unknown[], file: string): Cells[] {
  const cells: Cells[] = [];
  const matchRest = (): void => {
    while (cells.length < lines.texts.length) {
      const match = passed[cells.length] ? null : regex.exec(lines.texts[cells.length]);
      cells.push(match && groups.map((group) => match[group] ?? ''));
    }
  };
  // One watch serves a whole window. A line is to blame only if it has had all of the time to itself.
  for (let from = 0; !finishesWithin(MATCH_SECONDS, matchRest); from = cells.length) {
    if (cells.length > from) continue;
    // Not a DataError: whether a row is rejected must never depend on the speed of the machine.
    throw new StepwellError(
      'slow-regex',
      `The pattern did not finish in ${MATCH_SECONDS} seconds on this line. Start it with ^, and rewrite it so that no ` +
        'repeated part, as in (a+)+, can match the same text in several ways.',
      { place: { file, line: lines.first + from } },
    );
  }
  return cells;
}

function parser(file: InputFile, pattern: LinePattern, settings: LineReaderSettings): Parse {
  const passOver = passingOver(settings);
  const { unmatched, keepBlankLines, preset } = settings;
  const fault = `This line does not match ${preset ? `the ${preset} log format` : 'the pattern'}. To pass over such lines, set unmatched to "skip".`;
  let columns: Columns | undefined;

  return (window) => {
    const lines = splitLines(window);
    const { texts, first } = lines;
    const passed = texts.map((text, index) => {
      const kind = passOver(text, first + index);
      return kind === 'blank' && keepBlankLines ? undefined : kind;
    });
    const cells = matchLines(pattern, lines, passed, file.path);
    // Further lines may yet belong to the last row.
    const open = unmatched === 'append' && !window.last ? cells.findLastIndex(Boolean) : -1;
    const count = open >= 0 ? open : texts.length;
    if (count === 0 && !window.last) return { entries: [], ends: [], used: 0 };
    file.settled ??= file.spelling(cells.slice(0, SAMPLE_ROWS).filter((row) => row !== null));
    columns ??= new Columns(pattern.names, file.settled as Spelling);

    const entries: Entry[] = [];
    const ends: number[] = [];
    for (let index = 0; index < count; index++) {
      const row = cells[index];
      const origin = { file: file.path, line: first + index, raw: texts[index] };
      if (row && unmatched === 'append') {
        const from = index;
        for (let next = from + 1; next < count && !cells[next] && passed[next] !== 'comment'; next++) {
          if (!passed[next]) index = next;
        }
        const more = ['', ...texts.slice(from + 1, index + 1)].join('\n');
        row[row.length - 1] += more;
        origin.raw += more;
      }
      if (row) entries.push(new ValueRow(columns, row, origin));
      else if (passed[index] || unmatched === 'skip') entries.push(passed[index] ?? 'unmatched');
      else entries.push(new ParseError(fault, { place: { file: file.path, line: origin.line }, raw: origin.raw }));
      ends.push(lines.ends[index]);
    }
    return { entries, ends, used: ends.at(-1) ?? 0, columns, lineBreaks: count };
  };
}

export function createReader(settings: LineReaderSettings, context: BuiltInContext): FileReader {
  const { pattern, preset, trailer = 'none' } = settings;
  if (pattern !== undefined && preset) throw new StepwellError('bad-property', 'Give pattern or preset, not both.');
  const compiled = compilePattern(preset ? PRESETS[preset] : (pattern ?? '^(?<line>.*)'));
  return new FileReader({ ...settings, trailer }, context, (file) =>
    textBatches(file, parser(file, compiled, settings)),
  );
}
