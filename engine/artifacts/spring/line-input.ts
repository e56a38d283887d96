import { StepwellError } from '../../errors.ts';
import { ByteRow } from '../../rows/byte-row.ts';
import { Columns } from '../../rows/columns.ts';
import { ValueRow } from '../../rows/value-row.ts';
import type { InputFile } from '../files/input-file.ts';
import type { Entry, InputFormat } from '../files/input-format.ts';
import { type Parse, RECORD_LIMIT, textBatches } from '../files/text-batches.ts';
import { csvInput } from '../formats/csv/input.ts';
import type { CsvReaderSettings } from '../formats/csv/properties.ts';
import { splitLines } from '../formats/lines/split-lines.ts';

// The two ways in which a FlatFileItemReader's file is read: as whole lines, or by the CSV scanner.

export const LINE = new Columns(['line']);

export interface LineRules {
  linesToSkip: number;
  comments: string[];
  /** A record goes on while a quote is open, or after a backslash, as under DefaultRecordSeparatorPolicy. */
  continues: boolean;
  /** An empty line is an item. */
  keepsBlank: boolean;
}

const isComment = (line: string, { comments }: LineRules): boolean =>
  comments.some((prefix) => line.startsWith(prefix));

/** The lines that `linesToSkip` passes over, with the comments among them, which it does not count. */
export async function skippedLines(file: InputFile, rules: LineRules): Promise<{ count: number; texts: string[] }> {
  if (rules.linesToSkip === 0) return { count: 0, texts: [] };
  for (let size = 1 << 16; ; size *= 4) {
    const head = await file.head(size);
    const isAll = head.length < size || size >= RECORD_LIMIT;
    const lines = head
      .toString()
      .replace(/^\ufeff/, '')
      .split(/\r\n?|\n/);
    if (!isAll || lines.at(-1) === '') lines.pop();
    const texts: string[] = [];
    let count = 0;
    for (; count < lines.length && texts.length < rules.linesToSkip; count++) {
      if (!isComment(lines[count], rules)) texts.push(lines[count]);
    }
    if (isAll || texts.length === rules.linesToSkip) return { count, texts };
  }
}

function lineParser(file: InputFile, skipped: number, rules: LineRules): Parse {
  return (window) => {
    const { texts, ends: lineEnds } = splitLines(window);
    const first = window.firstLine;
    const entries: Entry[] = [];
    const ends: number[] = [];
    let failure: StepwellError | undefined;
    for (let index = 0; index < texts.length; index++) {
      const place = { file: file.path, line: first + index };
      let raw = texts[index];
      const passedOver =
        place.line <= skipped
          ? 'skipped'
          : isComment(raw, rules)
            ? 'comment'
            : !rules.keepsBlank && raw.trim() === ''
              ? 'blank'
              : undefined;
      for (let quotes = 0; rules.continues && !passedOver && index < texts.length;) {
        quotes += texts[index].split('"').length - 1;
        if (quotes % 2 === 0 && !texts[index].trimEnd().endsWith('\\')) break;
        raw = (quotes % 2 === 0 ? raw.slice(0, raw.lastIndexOf('\\')) : `${raw}\n`) + texts[++index];
      }
      if (index === texts.length) {
        const message =
          'The record that starts here has a quote that is not closed, or ends in a backslash. Correct it.';
        if (window.last) failure = new StepwellError('unclosed-quote', message, { place });
        break;
      }
      entries.push(passedOver ?? new ValueRow(LINE, [raw], { ...place, raw }));
      ends.push(lineEnds[index]);
    }
    return { entries, ends, used: ends.at(-1) ?? 0, failure };
  };
}

export function lineInput(rules: LineRules): InputFormat {
  return async function* (file) {
    yield* textBatches(file, lineParser(file, (await skippedLines(file, rules)).count, rules));
  };
}

/** Few rows have a cell with a space at its edge, so the rest stay views of their bytes. */
function trim(entries: Entry[]): void {
  for (let index = 0; index < entries.length; index++) {
    const row = entries[index];
    if (!(row instanceof ByteRow)) continue;
    const { bytes, offsets, columns } = row.block;
    let spaced = false;
    for (let at = row.index, last = at + 2 * columns.names.length; at < last; at += 2) {
      const start = offsets[at];
      const end = offsets[at + 1] ^ (offsets[at + 1] >> 31);
      if (end > start && (bytes[start] <= 32 || bytes[end - 1] <= 32)) spaced = true;
    }
    if (spaced)
      entries[index] = new ValueRow(
        columns,
        columns.names.map((_, cell) => row.text(cell).trim()),
        () => row.origin(),
      );
  }
}

export function delimitedInput(settings: CsvReaderSettings, rules: LineRules, trims: boolean): InputFormat {
  const formats = new Map<number, InputFormat>();
  const format: InputFormat = async function* (file) {
    const { count: skipLines } = await skippedLines(file, rules);
    if (!formats.has(skipLines)) formats.set(skipLines, csvInput({ ...settings, skipLines }));
    for await (const batch of formats.get(skipLines)!(file)) {
      if (trims) trim(batch.entries);
      yield batch;
    }
  };
  return Object.assign(format, { recordAfter: csvInput(settings).recordAfter });
}
