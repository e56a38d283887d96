import { StepwellError } from '../../../errors.ts';
import type { Spelling } from '../../../rows/columns.ts';
import { UTF8_MARK } from '../../files/encodings.ts';
import {
  chooseHeader,
  columnNames,
  type HeaderChoice,
  isBlank,
  isSurelyHeader,
  MAX_TITLE_LINES,
  namesFound,
  unclearHeader,
} from '../../files/header.ts';
import type { InputFile } from '../../files/input-file.ts';
import { countLineBreaks } from '../../files/lines.ts';
import { RECORD_LIMIT } from '../../files/text-batches.ts';
import { CellText } from './cell-text.ts';
import { type Dialect, spelledOut } from './dialect.ts';
import type { CsvReaderSettings } from './properties.ts';
import { MAX_COLUMNS, padded, RECORD_HEAD, Scanner } from './scanner.ts';

/** All that the head of a file settles. Plain JSON, since it is kept with the checkpoint. */
export interface Layout {
  dialect: Dialect;
  /** None in a file that has no header to read. */
  names: string[];
  /** The most cells that a record may have: more than the names where lines end in separators. */
  width: number;
  spelling: Spelling;
  /** Where the first record starts, and the lines before it by kind. */
  bodyStart: number;
  above: [kind: string, lines: number][];
}

const HEAD_SIZE = 1 << 16;
const FIRST_SAMPLE = 100;
const ROWS_TO_JUDGE = 20;
const YEAR_LAST = /[-./] ?\d\d?[-./] ?\d\d(?<=\b\d\d?[-./] ?\d\d?[-./] ?\d\d)/;
// Where two fit equally well, the rarer character is the separator and the commoner one is text.
const DELIMITERS = ['\t', ';', '|', ','];

// Each of these would pass for a header, with no rows under it or with nonsense.
const OTHER_FORMATS: [start: RegExp, message: string][] = [
  [
    /^[\s[]*\{\s*"[^"]*"\s*:|^\s*\[[\s[]*(?:"[^"]*"\s*[,\]]|-?[\d.]+\s*,|\]\s*$)/,
    'This file is JSON, not CSV. Read it with jsonReader.',
  ],
  [/^\s*<(?:!doctype html|html[\s>])/i, 'This file is a web page, not CSV. Download or export the data again.'],
  [
    /^\s*<(?:\?xml\s|[\w:.-]+(?:\s[^<>]*)?>(?:\r?\n\s*)?<[\w:.-]+[\s/>])/,
    'This file is XML, not CSV. Read it with xmlReader.',
  ],
];

interface Head {
  bytes: Buffer;
  whole: boolean;
  /** Past the byte order mark, a `sep=` line and the lines to skip. */
  start: number;
  above: Layout['above'];
  delimiter: string | undefined;
}

interface Line {
  /** None in a comment. */
  cells: string[];
  start: number;
  next: number;
  flawed: boolean;
  spaced: boolean;
}

interface Reading {
  dialect: Dialect;
  lines: Line[];
  header: HeaderChoice;
}

async function readHead(file: InputFile, size: number, { skipLines = 0, delimiter }: CsvReaderSettings): Promise<Head> {
  const bytes = padded(await file.head(size));
  const text = bytes.toString('latin1', 0, skipLines > 0 ? bytes.length : 32);
  let start = UTF8_MARK.equals(bytes.subarray(0, 3)) ? 3 : 0;
  const [hint = '', , hinted] = /^("?)sep=([^"\r\n])\1[,;\t ]*(?:\r\n?|\n|$)/i.exec(text.slice(start, 32)) ?? [];
  const lineEnd = /\r\n?|\n|$/g;
  let skipped = 0;
  for (lineEnd.lastIndex = start += hint.length; skipped < skipLines && start < bytes.length; skipped++) {
    lineEnd.exec(text);
    start = lineEnd.lastIndex;
  }
  const above: Layout['above'] = [
    ['separator hint', hint ? 1 : 0],
    ['skipped', skipped],
  ];
  return {
    bytes,
    whole: bytes.length < size,
    start,
    above,
    delimiter: delimiter === undefined ? hinted : spelledOut(delimiter),
  };
}

function scanLines({ bytes, whole, start }: Head, dialect: Dialect, most: number): Line[] {
  const scanner = new Scanner(dialect);
  const text = new CellText(bytes, dialect.quote);
  const quote = dialect.quote.charCodeAt(0);
  const lines: Line[] = [];
  scanner.load(bytes, whole);
  for (let at = start, filled = 0; at < bytes.length && filled < most;) {
    scanner.length = 0;
    const next = scanner.scan(at);
    if (next < 0) break;
    const { offsets } = scanner;
    const line: Line = { cells: [], start: at, next, flawed: scanner.flawedCell >= 0, spaced: scanner.cells > 1 };
    for (let slot = RECORD_HEAD; slot < scanner.length; slot += 2) {
      const before = offsets[slot] - (bytes[offsets[slot] - 1] === quote ? 2 : 1);
      if (slot > RECORD_HEAD && bytes[before] !== 32 && offsets[slot] < offsets[1]) line.spaced = false;
      line.cells.push(text.at(offsets, slot));
    }
    if (!scanner.isBlankFrom(RECORD_HEAD, 0)) filled++;
    lines.push(line);
    at = next;
  }
  return lines;
}

function hasHeader({ header, columns }: CsvReaderSettings): boolean {
  return header ?? columns === undefined;
}

function readAs(head: Head, delimiter: string, file: InputFile, settings: CsvReaderSettings): Reading {
  const dialect = {
    delimiter,
    spaced: !delimiter.endsWith(' '),
    quote: spelledOut(settings.quote),
    comment: settings.comment ?? '',
  };
  let lines = scanLines(head, dialect, 1 + ROWS_TO_JUDGE);
  if (!isSurelyHeader(lines[0]?.cells ?? [], settings.columns ? [] : file.expectedColumns)) {
    lines = scanLines(head, dialect, MAX_TITLE_LINES + 10);
  }
  const cells = lines.map((line) => line.cells);
  const first = cells.findIndex((line) => !isBlank(line));
  if (first < 0 || !hasHeader(settings) || settings.skipLines !== undefined)
    return { dialect, lines, header: { index: first } };
  const { index, rival } = chooseHeader(cells.slice(first), settings.columns ? [] : file.expectedColumns);
  return { dialect, lines, header: { index: first + index, rival: rival && first + rival } };
}

/** How well a separator explains the head: the first difference decides. */
function merit({ lines, header }: Reading, expected: readonly string[], givenNames: number): number[] {
  const { cells = [], flawed = true } = lines[header.index] ?? {};
  const rows = lines.slice(header.index + 1, header.index + 1 + ROWS_TO_JUDGE).filter((line) => !isBlank(line.cells));
  const fitting = rows.filter((row) => row.cells.length === cells.length && !row.flawed).length;
  const splits = cells.length > 1;
  return [
    Number(cells.length === givenNames),
    namesFound(cells, expected),
    Number(!flawed),
    Number(splits),
    Number(splits ? 2 * fitting >= rows.length : header.rival !== undefined),
    -header.index,
    splits ? fitting : 0,
    cells.length,
  ];
}

function bestReading(head: Head, file: InputFile, settings: CsvReaderSettings): Reading {
  if (head.delimiter !== undefined) return readAs(head, head.delimiter, file, settings);
  const present = DELIMITERS.filter((delimiter) => head.bytes.includes(delimiter, head.start));
  const givenNames = settings.columns?.split(',').length ?? -1;
  const [{ reading }] = (present.length > 0 ? present : [','])
    .map((delimiter) => readAs(head, delimiter, file, settings))
    .map((reading) => ({ reading, merit: merit(reading, file.expectedColumns, givenNames) }))
    .sort((a, b) => b.merit.map((score, at) => score - a.merit[at]).find(Boolean) ?? 0);
  const { lines, header } = reading;
  if (givenNames === 1 || (givenNames < 0 && lines[header.index]?.cells.length === 1)) reading.dialect.delimiter = '';
  return reading;
}

/** The names, less those of empty columns at the end, which are what a spreadsheet pads its lines with. */
function namesAndWidth(
  first: string[],
  sample: string[][],
  settings: CsvReaderSettings,
): Pick<Layout, 'names' | 'width'> {
  const given = settings.columns?.split(',') ?? (hasHeader(settings) ? first : first.map((_, at) => `column${at + 1}`));
  let count = given.length;
  while (count > 1 && !given[count - 1].trim() && sample.every((cells) => !cells[count - 1]?.trim())) count--;
  // One longer row may have a stray separator. It takes all rows to show that each ends in one.
  const padded =
    sample.length > 1 && sample.every((cells) => cells.length === sample[0].length && isBlank(cells.slice(count)));
  return { names: columnNames(given.slice(0, count)), width: Math.max(given.length, padded ? sample[0].length : 0) };
}

/** The first rows and their spelling. All of the head is looked at only if these leave something open. */
function sampleOf(body: Head, dialect: Dialect, file: InputFile): { sample: string[][]; spelling: Spelling } {
  for (let most = FIRST_SAMPLE; ; most = Infinity) {
    const sample = scanLines(body, dialect, most)
      .map(({ cells }) => cells)
      .filter((cells) => !isBlank(cells));
    const shown = file.shownSpelling(sample, dialect.delimiter);
    const datesSettled = (): boolean => Boolean(shown.dateOrder) || !YEAR_LAST.test(body.bytes.toString('latin1'));
    if (sample.length < most || (shown.decimalMark && datesSettled())) {
      return { sample, spelling: file.spelling(sample, dialect.delimiter) };
    }
  }
}

function layoutOf(
  head: Head,
  { dialect, lines, header }: Reading,
  file: InputFile,
  settings: CsvReaderSettings,
): Layout {
  const lineAt = (index: number): number => 1 + countLineBreaks(head.bytes, 0, lines[index].start);
  if (header.rival !== undefined) {
    const skip = (index: number): number => countLineBreaks(head.bytes, head.start, lines[index].start);
    const remedy = `Set the reader's skipLines to ${skip(header.index)} if it is the header, or to ${skip(header.rival)} if not.`;
    throw unclearHeader(file.path, lineAt(header.index), lineAt(header.rival), remedy);
  }
  const first = lines[header.index];
  const place = { file: file.path, line: lineAt(header.index) };
  if (first.cells.length > MAX_COLUMNS) {
    const message = `This line has more than ${MAX_COLUMNS} columns. Check the file's separator and line ends.`;
    throw new StepwellError('too-many-columns', message, { place });
  }
  if (first.flawed && hasHeader(settings)) {
    const message = "The header has text after a closing quote. Correct it, or set the reader's delimiter or quote.";
    throw new StepwellError('bad-header', message, { place });
  }
  dialect.spaced &&= first.spaced && first.cells.slice(1).some(Boolean);
  const bodyStart = hasHeader(settings) ? first.next : head.start;
  const { sample, spelling } = sampleOf({ ...head, start: bodyStart }, dialect, file);
  const kinds = lines
    .slice(0, hasHeader(settings) ? header.index : 0)
    .map(({ cells }) => (cells.length === 0 ? 'comment' : isBlank(cells) ? 'blank' : 'title'));
  return {
    dialect,
    ...namesAndWidth(first.cells, sample, settings),
    spelling,
    bodyStart,
    above: [
      ...head.above,
      ...[...new Set(kinds)].map((kind): [string, number] => [kind, kinds.filter((other) => other === kind).length]),
    ],
  };
}

function refuseOtherFormat({ bytes, start }: Head, file: string): void {
  const text = bytes.toString('latin1', start, start + 1000);
  const message = OTHER_FORMATS.find(([opening]) => opening.test(text))?.[1];
  if (message) throw new StepwellError('wrong-format', message, { place: { file } });
}

function isEmpty({ bytes, start }: Head, { lines }: Reading): boolean {
  return (lines.at(-1)?.next ?? start) === bytes.length;
}

/** Settles a file's separator, header and spelling, once, from its head. */
export async function settleLayout(file: InputFile, settings: CsvReaderSettings): Promise<Layout> {
  for (let size = HEAD_SIZE; ; size *= 4) {
    const head = await readHead(file, size, settings);
    if (hasHeader(settings)) refuseOtherFormat(head, file.path);
    const reading = bestReading(head, file, settings);
    const final = head.whole || size >= RECORD_LIMIT;
    if (reading.header.index >= 0 && (final || reading.lines.length > reading.header.index + 1)) {
      return layoutOf(head, reading, file, settings);
    }
    if (!final) continue;
    if (!head.whole && head.start === head.bytes.length) {
      const message = `skipLines covers more than ${RECORD_LIMIT >> 20} MB. To start far into a file, set firstItem.`;
      throw new StepwellError('bad-property', message);
    }
    // Among the files of a pattern, an empty one has no rows. Alone, it would replace a good output with nothing.
    file.lacksHeader = hasHeader(settings) && settings.path === file.path && isEmpty(head, reading);
    if (file.expectedColumns.length > 0) file.requireHeader();
    // The file is blank, or its first record has no end, which reading it will report.
    const names = settings.columns === undefined ? [] : columnNames(settings.columns.split(','));
    return {
      dialect: reading.dialect,
      names,
      width: names.length,
      spelling: {},
      bodyStart: head.start,
      above: head.above,
    };
  }
}
