import { ParseError, StepwellError } from '../../../errors.ts';
import { Columns, type Spelling } from '../../../rows/columns.ts';
import type { Origin } from '../../../rows/row.ts';
import { ValueRow } from '../../../rows/value-row.ts';
import { finishesWithin } from '../../../time-limit.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileReader } from '../../files/file-reader.ts';
import type { InputFile } from '../../files/input-file.ts';
import type { Entry, InputFormat } from '../../files/input-format.ts';
import { type Parse, textBatches, type TextWindow } from '../../files/text-batches.ts';
import type { LineReaderSettings } from './declarations.ts';
import { compilePattern, type LinePattern, PRESETS } from './pattern.ts';
import { fillerKind, lineAfter, passedOver, splitLines } from './split-lines.ts';

const MATCH_SECONDS = 2;
const SAMPLE_ROWS = 200;

type Cells = string[] | null;

/** The cells of each line that is not passed over; null where it does not match. */
function matchLines({ regex, groups }: LinePattern, texts: string[], passed: unknown[], window: TextWindow): Cells[] {
  const cells: Cells[] = [];
  const matchRest = (): void => {
    while (cells.length < texts.length) {
      const match = passed[cells.length] ? null : regex.exec(texts[cells.length]);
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
      { place: { line: window.firstLine + from } },
    );
  }
  return cells;
}

function parser(file: InputFile, pattern: LinePattern, settings: LineReaderSettings): Parse {
  const { unmatched, keepBlankLines, preset } = settings;
  const fault = `This line does not match ${preset ? `the ${preset} log format` : 'the pattern'}. To pass over such lines, set unmatched to "skip".`;
  let columns: Columns | undefined;

  return (window) => {
    const lines = splitLines(window);
    const { texts } = lines;
    const kinds = passedOver(window, texts, settings);
    const passed = keepBlankLines ? kinds.map((kind) => (kind === 'blank' ? undefined : kind)) : kinds;
    const cells = matchLines(pattern, texts, passed, window);
    // Further lines may yet belong to the last row.
    const open = unmatched === 'append' && !window.last ? cells.findLastIndex(Boolean) : -1;
    const count = open >= 0 ? open : texts.length;
    if (count === 0 && !window.last) return { entries: [], ends: [], used: 0 };
    file.settled ??= file.spelling(cells.slice(0, SAMPLE_ROWS).filter((row) => row !== null));
    columns ??= new Columns(pattern.names, file.settled as Spelling);

    const originOf = (index: number): Origin => ({
      file: file.path,
      line: window.firstLine + index,
      raw: texts[index],
    });
    const entries: Entry[] = [];
    const ends: number[] = [];
    for (let index = 0; index < count; index++) {
      const row = cells[index];
      const from = index;
      if (row && unmatched === 'append') {
        for (let next = from + 1; next < count && !cells[next] && passed[next] !== 'comment'; next++) {
          if (!passed[next]) index = next;
        }
        const more = ['', ...texts.slice(from + 1, index + 1)].join('\n');
        row[row.length - 1] += more;
        texts[from] += more;
      }
      if (row) entries.push(new ValueRow(columns, row, originOf.bind(undefined, from)));
      else if (passed[index] || unmatched === 'skip') entries.push(passed[index] ?? 'unmatched');
      else
        entries.push(
          new ParseError(fault, { place: { file: file.path, line: originOf(from).line }, raw: texts[from] }),
        );
      ends.push(lines.ends[index]);
    }
    return { entries, ends, used: ends.at(-1) ?? 0, columns, lineBreaks: count };
  };
}

/** A line that matches starts a row, whatever becomes of those that do not. */
function firstMatching(texts: string[], { regex }: LinePattern, settings: LineReaderSettings): number {
  let found = -1;
  finishesWithin(
    MATCH_SECONDS,
    () => (found = texts.findIndex((text) => !fillerKind(text, settings) && regex.test(text))),
  );
  return found;
}

export function createReader(settings: LineReaderSettings, context: BuiltInContext): FileReader {
  const { pattern, preset, trailer = 'none' } = settings;
  if (pattern !== undefined && preset) throw new StepwellError('bad-property', 'Give pattern or preset, not both.');
  const compiled = compilePattern(preset ? PRESETS[preset] : (pattern ?? '^(?<line>.*)'));
  const format: InputFormat = (file) => textBatches(file, parser(file, compiled, settings));
  format.recordAfter = (file, offset) => lineAfter(file, offset, (texts) => firstMatching(texts, compiled, settings));
  return new FileReader({ ...settings, trailer }, context, format);
}
