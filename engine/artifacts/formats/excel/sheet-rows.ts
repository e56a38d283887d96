import { StepwellError } from '../../../errors.ts';
import type { CellKind } from '../../../rows/columns.ts';
import { type Attributes, MAX_TOKEN, type XmlHandler } from '../xml/parser.ts';
import { columnIndex, columnLetters, type Range, SHEET_COLUMNS } from './addresses.ts';
import { decodeCodes } from './escapes.ts';
import { GENERAL, type NumberFormat, numericCell } from './number-formats.ts';
import type { SharedStrings } from './shared-strings.ts';
import { damaged } from './workbook-zip.ts';

/** More than Excel allows, as LibreOffice can write. */
const MAX_ROWS = 1 << 24;

export interface SheetRow {
  /** As Excel shows it. */
  number: number;
  /** From the range's left edge to the last cell that holds something. */
  texts: string[];
  kinds: CellKind[];
  /** The address of a formula whose result the file does not hold. */
  uncalculated: string | null;
}

export interface SheetLookups {
  file: string;
  strings: SharedStrings;
  formats: readonly NumberFormat[];
  from1904: boolean;
}

/** Gathers the rows of a sheet from the events of its XML. */
export class SheetRows implements XmlHandler {
  /** Whether the list of rows is open. */
  inData = false;
  private readonly lookups: SheetLookups;
  private readonly range: Range;
  private finished: SheetRow[] = [];
  private row: SheetRow | null = null;
  private rowNumber = 0;
  private rowLength = 0;
  private column = -1;
  private cell: Attributes = {};
  private value = '';
  private inValue = false;
  private phonetic = false;
  private formula = false;

  constructor(lookups: SheetLookups, range: Range) {
    this.lookups = lookups;
    this.range = range;
  }

  take(): SheetRow[] {
    const rows = this.finished;
    this.finished = [];
    return rows;
  }

  open(name: string, attributes: Attributes): void {
    if (this.row === null) {
      if (name === 'sheetData') this.inData = true;
      else if (name === 'row' && this.inData) this.startRow(attributes.r);
    } else if (name === 'c') {
      this.cell = attributes;
      this.value = '';
      this.formula = false;
    } else if (name === 'v' || name === 't') this.inValue = !this.phonetic;
    else if (name === 'is') this.value = '';
    else if (name === 'f') this.formula = true;
    else if (name === 'rPh') this.phonetic = true;
  }

  text(text: string): void {
    if (!this.inValue) return;
    this.value += text;
    if ((this.rowLength += text.length) > MAX_TOKEN) {
      const place = { file: this.lookups.file, line: this.rowNumber };
      throw new StepwellError('limit', `A row holds more than ${MAX_TOKEN} characters.`, { place });
    }
  }

  close(name: string): void {
    this.inValue = false;
    if (this.row === null) this.inData &&= name !== 'sheetData';
    else if (name === 'c') this.addCell(this.cell.r, this.cell.s, this.cell.t, this.value, this.formula);
    else if (name === 'rPh') this.phonetic = false;
    else if (name === 'row') this.endRow();
  }

  startRow(stated: string | undefined): void {
    const number = stated === undefined ? this.rowNumber + 1 : Number(stated);
    if (!(number > this.rowNumber && number <= MAX_ROWS)) {
      throw damaged(this.lookups.file, `row ${stated} comes after row ${this.rowNumber}`);
    }
    this.rowNumber = number;
    this.rowLength = 0;
    this.column = -1;
    if (number >= this.range.top && number <= this.range.bottom) {
      this.row = { number, texts: [], kinds: [], uncalculated: null };
    }
  }

  addCell(address: string | undefined, style = '0', type = 'n', value: string, formula: boolean): void {
    const { row, range, lookups } = this;
    const column = (this.column = address === undefined ? this.column + 1 : columnIndex(address));
    if (column < 0 || column >= SHEET_COLUMNS) throw damaged(lookups.file, `there is no cell "${address}"`);
    if (row === null || column < range.left || column > range.right) return;
    if (type === 'inlineStr' || type === 'str' || type === 'e') return this.put(row, decodeCodes(value), 'text');
    if (value.trim() === '') {
      if (formula) row.uncalculated ??= columnLetters(column) + row.number;
    } else if (type === 's') {
      const text = lookups.strings.get(Number(value));
      if (text === undefined) throw damaged(lookups.file, `a text of row ${row.number} is missing`);
      this.put(row, text, 'text');
    } else if (type === 'b') {
      this.put(row, String(/1|true/i.test(value)), 'boolean');
    } else {
      const format = lookups.formats[Number(style)] ?? GENERAL;
      const cell = type === 'd' ? isoCell(value, format) : numericCell(value, format, lookups.from1904);
      this.put(row, cell[0], cell[1]);
    }
  }

  endRow(): void {
    const { row } = this;
    if (row && (row.texts.length > 0 || row.uncalculated)) this.finished.push(row);
    this.row = null;
  }

  private put({ texts, kinds }: SheetRow, text: string, kind: CellKind): void {
    if (text === '') return;
    const index = this.column - this.range.left;
    while (texts.length < index) {
      texts.push('');
      kinds.push('null');
    }
    texts[index] = text;
    kinds[index] = kind;
  }
}

/** A strict workbook spells its dates out. */
function isoCell(value: string, format: NumberFormat): [string, CellKind] {
  const [, day, time = 'T00:00:00', fraction] =
    /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d:\d\d)?(?:(\.\d*[1-9])0*|\.0+)?Z?$/.exec(value) ?? [];
  if (!day) return [value, 'text'];
  const dateOnly = format.type !== 'datetime' && time === 'T00:00:00' && !fraction;
  return dateOnly ? [day, 'date'] : [day + time + (fraction ?? ''), 'datetime'];
}
