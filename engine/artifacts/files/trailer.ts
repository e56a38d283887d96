import { DataError, StepwellError } from '../../errors.ts';
import type { Spelling } from '../../rows/columns.ts';
import { readNumber, trimZeros } from '../../rows/numbers.ts';
import type { Origin, Row } from '../../rows/row.ts';
import { didYouMean } from '../../suggestion.ts';
import type { InputFile } from './input-file.ts';
import type { Batch, Entry, InputFormat } from './input-format.ts';
import { escapeRegExp } from './paths.ts';

// The last record of a file may be no data: a trailer that the job declares, or a totals row that someone added.

type FileRecord = Row | DataError;

const TOTALS_WORDS =
  'totals?|total g[eé]n[eé]ral|total geral|totale(?: complessivo)?|(?:eind)?totaal|totalt|sum|summa|suma(?: końcowa)?|' +
  '(?:end)?summe|gesamt(?:summe|betrag|ergebnis)?|razem|celkem|(?:genel )?toplam|合計|合计|総計|总计|итого|общий итог';
const TOTALS_LABEL = new RegExp(`^\\s*(?:(?:grand|overall) )?(?:${TOTALS_WORDS})\\s*:?\\s*$`, 'i');
const MOST_FOOTNOTES = 5;
const FOOT_BYTES = 1 << 16;
const PLACEHOLDER = /^\{\s*(?:count|sum\((.+)\))\s*(?::(\d+))?\}$/i;

function isRecord(entry: Entry): entry is FileRecord {
  return typeof entry !== 'string';
}

function originOf(record: FileRecord): Origin {
  if (!(record instanceof DataError)) return record.origin()!;
  return { file: record.place.file!, line: record.place.line!, raw: record.raw ?? '' };
}

function numberIn(row: Row, index: number): string | undefined {
  return readNumber(row.text(index), row.kind(index) === 'number' ? {} : row.spelling(index));
}

class Sum {
  private units = 0n;
  private scale = 0;

  add(number: string): void {
    const [whole, fraction = ''] = number.split('.');
    if (fraction.length > this.scale) {
      this.units *= 10n ** BigInt(fraction.length - this.scale);
      this.scale = fraction.length;
    }
    this.units += BigInt(whole + fraction.padEnd(this.scale, '0'));
  }

  toString(): string {
    const digits = String(this.units < 0n ? -this.units : this.units).padStart(this.scale + 1, '0');
    const point = digits.length - this.scale;
    return `${this.units < 0n ? '-' : ''}${digits.slice(0, point)}${this.scale > 0 ? '.' : ''}${digits.slice(point)}`;
  }
}

interface Figures {
  count: number;
  sums: string[];
  spelling: Spelling;
}

/** Counts and sums all records but the last few. It reads the file anew, since a resume or a partition saw only a part. */
async function figuresOf(file: InputFile, format: InputFormat, names: string[], last = 1): Promise<Figures> {
  const sums = names.map(() => new Sum());
  let count = 0;
  let spelling: Spelling = {};
  const waiting: FileRecord[] = [];
  for await (const { entries, columns } of format(file.fromStart())) {
    const missing = names.find((name) => columns?.indexOf(name) === -1);
    if (missing) {
      const message = `There is no column "${missing}", which the trailer sums.${didYouMean(missing, columns!.names)}`;
      throw new StepwellError('missing-column', message, { place: { file: file.path } });
    }
    for (const record of entries.filter(isRecord)) {
      const row = waiting.push(record) > last ? waiting.shift() : undefined;
      if (row) count++;
      if (!row || row instanceof DataError) continue;
      spelling = row.columns.spelling;
      names.forEach((name, at) => {
        const index = row.columns.indexOf(name);
        sums[at].add((index >= 0 && numberIn(row, index)) || '0');
      });
    }
    await new Promise(setImmediate);
  }
  return { count, sums: sums.map(String), spelling };
}

/** Any one separator in the pattern stands for the file's, whichever that is. Quotes and letter case do not count. */
function matchTrailer(pattern: string, raw: string): { column?: string; text: string }[] | undefined {
  const columns: (string | undefined)[] = [];
  let separators = 0;
  const source = pattern.replaceAll('"', '').replace(/\{[^{}]*\}|\*+|\s*[,;|\t]\s*|[^]/g, (token) => {
    if (token[0] === '*') return '.*';
    if (/^\s*[,;|\t]\s*$/.test(token)) return separators++ === 0 ? ' *(?<separator>[,;|\\t]) *' : ' *\\k<separator> *';
    const [placeholder, column, width] = PLACEHOLDER.exec(token) ?? [];
    if (!placeholder) return escapeRegExp(token);
    const body = width ? `.{${width}}` : column ? '[^;|\\t]{1,60}?' : '\\d{1,20}';
    return `(?<figure${columns.push(column?.trim()) - 1}>${body})`;
  });
  const match = new RegExp(`^\\s*${source}[\\s,;|]*$`, 'is').exec(raw.replaceAll('"', '').slice(0, 2000));
  return match ? columns.map((column, at) => ({ column, text: match.groups![`figure${at}`].trim() })) : undefined;
}

async function checkTrailer(
  record: FileRecord | undefined,
  pattern: string,
  file: InputFile,
  format: InputFormat,
): Promise<void> {
  const origin = record && originOf(record);
  const place = { file: file.path, line: origin?.line };
  const stated = origin && matchTrailer(pattern, origin.raw);
  if (!stated) {
    const message = `The file does not end with the trailer "${pattern}". It may have been cut short: get a fresh copy.`;
    throw new StepwellError('bad-trailer', message, { place });
  }
  if (stated.length === 0) return;
  const names = stated.flatMap(({ column }) => column ?? []);
  const { count, sums, spelling } = await figuresOf(file, format, names);
  for (const { column, text } of stated) {
    const found = column ? sums[names.indexOf(column)] : String(count);
    const declared = readNumber(text, spelling);
    if (declared !== undefined && trimZeros(declared) === trimZeros(found)) continue;
    const figures = column
      ? `${text} as the sum of "${column}", but the rows add up to ${found}`
      : `${text} as the number of rows, but the file has ${found}`;
    throw new StepwellError('bad-trailer', `The trailer gives ${figures}. Ask the sender for a correct file.`, {
      place,
    });
  }
}

/** The cells that hold figures, if the row is a label such as `Total`, then nothing but numbers and blanks. */
function totalsIn(record: FileRecord): number[] {
  if (record instanceof DataError) return [];
  const { names } = record.columns;
  const isFilled = (index: number): boolean => record.text(index).trim() !== '';
  const label = names.findIndex((_, index) => isFilled(index));
  if (label < 0 || !TOTALS_LABEL.test(record.text(label))) return [];
  const figures = [...names.keys()].filter((index) => index > label && isFilled(index));
  return figures.every((index) => numberIn(record, index) !== undefined) ? figures : [];
}

async function checkTotals(row: Row, footnotes: number, file: InputFile, format: InputFormat): Promise<void> {
  const cells = totalsIn(row);
  const { count, sums } = await figuresOf(
    file,
    format,
    cells.map((index) => row.columns.names[index]),
    1 + footnotes,
  );
  const stated = cells.map((index) => trimZeros(numberIn(row, index)!));
  if (stated.some((figure, at) => figure === trimZeros(sums[at]) || figure === String(count))) return;
  const remedy =
    footnotes > 0
      ? `Remove it, or set the reader's trailer to`
      : `Set the reader's trailer to "*" to pass over it, or to`;
  throw new StepwellError(
    'unclear-totals',
    `This line looks like a totals row, but it gives ${stated[0]} for "${row.columns.names[cells[0]]}", and the rows ` +
      `above add up to ${sums[0]}. ${remedy} "none" to read it as a row.`,
    { place: { file: file.path, line: originOf(row).line } },
  );
}

/** What stands under a totals row, such as `Exported on 3 May`, is one cell or does not fit the table. */
function mayBeFootnote(record: FileRecord): boolean {
  if (record instanceof DataError) return true;
  return record.columns.names.filter((_, index) => record.text(index).trim() !== '').length === 1;
}

/** The records that would be no data if the file ended with these entries, which follow `foot`. */
function footAfter(foot: FileRecord[], entries: Entry[], pattern: string | undefined): FileRecord[] {
  const found: FileRecord[] = [];
  for (let at = entries.length - 1; at >= 0; at--) {
    const entry = entries[at];
    if (!isRecord(entry)) continue;
    found.unshift(entry);
    if (pattern !== undefined || totalsIn(entry).length > 0) return found;
    if (!mayBeFootnote(entry) || found.length > MOST_FOOTNOTES) return [];
  }
  return foot.length > 0 && foot.length + found.length <= 1 + MOST_FOOTNOTES ? [...foot, ...found] : [];
}

/** Whether a cut here could part a totals row from its footnotes, so that no partition would know it as the last row. */
export function mayCutFoot(file: InputFile, cut: number): boolean {
  if (file.stamp.size - cut > FOOT_BYTES) return false;
  const from = Math.max(0, cut - FOOT_BYTES);
  const above = file.bytesAt(from, cut - from).toString();
  return new RegExp(`(?<!\\p{L})(?:${TOTALS_WORDS})(?!\\p{L})`, 'iu').test(above.slice(above.search(/[\r\n]/)));
}

/** A file's batches, with its trailer, or its totals row and footnotes, checked and passed over. */
export async function* withoutTrailer(
  file: InputFile,
  format: InputFormat,
  pattern: string | undefined,
): AsyncGenerator<Batch> {
  if (pattern?.toLowerCase() === 'none' || !file.reachesEnd) return yield* format(file);
  // Batches that may hold the file's foot wait until it is known whether more rows follow.
  const held: Batch[] = [];
  let foot: FileRecord[] = [];
  for await (const batch of format(file)) {
    const [before] = foot;
    foot = footAfter(foot, batch.entries, pattern);
    if (foot[0] !== before) yield* held.splice(0);
    if (foot.length > 0) held.push(batch);
    else yield batch;
  }
  const [last] = foot;
  if (pattern !== undefined) await checkTrailer(last, pattern, file, format);
  else if (last) await checkTotals(last as Row, foot.length - 1, file, format);
  for (const { entries } of held) {
    for (const record of foot.filter((one) => entries.includes(one))) {
      entries[entries.indexOf(record)] = record !== last ? 'footnote' : pattern === undefined ? 'totals' : 'trailer';
    }
  }
  yield* held;
}
