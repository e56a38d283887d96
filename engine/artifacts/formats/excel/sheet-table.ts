import { ParseError } from '../../../errors.ts';
import { Columns } from '../../../rows/columns.ts';
import type { Origin } from '../../../rows/row.ts';
import { ValueRow } from '../../../rows/value-row.ts';
import { chooseHeader, columnNames, isBlank, unclearHeader } from '../../files/header.ts';
import type { InputFile } from '../../files/input-file.ts';
import type { Entry } from '../../files/input-format.ts';
import { columnLetters, type Range } from './addresses.ts';
import type { ExcelReaderSettings } from './declarations.ts';
import type { SheetRow } from './sheet-rows.ts';

/** How many rows settle where a table is. */
export const HEAD_ROWS = 300;

/** The table on one sheet, as its first rows show it. */
export class SheetTable {
  /** Undefined for an empty sheet. */
  readonly columns: Columns | undefined;
  /** The number of the last row that was turned into entries. */
  private lastRow: number;
  private readonly label: string;
  private readonly range: Range;
  private readonly headerRow: number;
  /** The empty columns before the table. */
  private readonly margin: number;

  /** `label` is what messages call the sheet. */
  constructor(head: SheetRow[], range: Range, label: string, file: InputFile, settings: ExcelReaderSettings) {
    this.label = label;
    this.range = range;
    this.lastRow = range.top - 1;
    const filled = head.filter(({ texts }) => !isBlank(texts));
    const given = settings.columns?.split(',');
    const expected = given ? [] : file.expectedColumns;
    const hasHeader = settings.header ?? !given;
    const stated = /^[\s$]*[a-z]*\$?\d/i.test(settings.range ?? '');
    const header = !hasHeader ? undefined : stated ? filled[0] : headerAmong(filled, expected, label);
    this.headerRow = header?.number ?? 0;
    const table = filled.filter(({ number }) => number >= this.headerRow);
    const starts = table.map(({ texts }) => texts.findIndex((text) => text.trim() !== ''));
    this.margin = table.length === 0 || /^[\s$]*[a-z]/i.test(settings.range ?? '') ? 0 : Math.min(...starts);
    const width = Math.max(0, ...table.map(({ texts }) => texts.findLastIndex((text) => text.trim() !== '') + 1));
    const cells =
      given ?? Array.from({ length: width - this.margin }, (_, at) => header?.texts[this.margin + at] ?? '');
    // Only text has a spelling of its own.
    const sample = table.map(({ texts, kinds }) => texts.map((text, at) => (kinds[at] === 'text' ? text : '')));
    this.columns = cells.length > 0 ? new Columns(columnNames(cells), file.spelling(sample)) : undefined;
  }

  entriesOf(rows: SheetRow[]): Entry[] {
    const entries: Entry[] = [];
    for (const row of rows) {
      while (++this.lastRow < row.number) entries.push('blank');
      if (row.number === this.headerRow) continue;
      if (!row.uncalculated && row.texts.every((text) => text.trim() === '')) entries.push('blank');
      else entries.push(row.number < this.headerRow ? 'title' : this.entryOf(row));
    }
    return entries;
  }

  private entryOf({ number, texts, kinds, uncalculated }: SheetRow): Entry {
    const { margin, columns } = this;
    const end = margin + (columns?.names.length ?? 0);
    const origin = (): Origin => ({ file: this.label, line: number, raw: rawOf(texts.slice(margin)) });
    const isStray = (text: string, at: number): boolean => (at < margin || at >= end) && text.trim() !== '';
    const stray = margin > 0 || texts.length > end ? texts.findIndex(isStray) : -1;
    if (uncalculated || stray >= 0) {
      const message = uncalculated
        ? `Cell ${uncalculated} holds a formula that has never been calculated. Open the workbook in Excel and save it.`
        : `Cell ${columnLetters(this.range.left + stray)}${number} is outside the table's columns. Give its column a name, or set "range" to leave it out.`;
      return new ParseError(message, { place: { file: this.label, line: number }, raw: rawOf(texts) });
    }
    while (kinds.length < end) kinds.push('null');
    return new ValueRow(
      columns!,
      margin > 0 ? texts.slice(margin) : texts,
      origin,
      margin > 0 ? kinds.slice(margin) : kinds,
    );
  }
}

/** A row as it would stand in a CSV file. */
function rawOf(texts: string[]): string {
  return texts.map((text) => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join(',');
}

function headerAmong(filled: SheetRow[], expected: readonly string[], label: string): SheetRow | undefined {
  const width = Math.max(0, ...filled.map(({ texts }) => texts.length));
  const rows = filled.flatMap((row, at) =>
    at > 0 && row.number > filled[at - 1].number + 1 ? [undefined, row] : [row],
  );
  const lines = rows.map((row) => Array.from({ length: width }, (_, at) => row?.texts[at] ?? ''));
  const { index, rival } = chooseHeader(lines, expected);
  if (rival === undefined) return rows[index];
  const [line, rivalLine] = [rows[index]!.number, rows[rival]!.number];
  throw unclearHeader(label, line, rivalLine, `Set the reader's range to A${line} or A${rivalLine}.`);
}
