import { StepwellError } from '../../../errors.ts';
import type { CellKind } from '../../../rows/columns.ts';
import { decodeCodes } from '../xml/codes.ts';
import { type Attributes, MAX_TOKEN, type XmlHandler } from '../xml/parser.ts';
import { columnIndex, columnLetters, type Range, SHEET_COLUMNS } from './addresses.ts';
import { GENERAL, type NumberFormat, numericCell } from './number-formats.ts';
import type { SharedStrings } from './shared-strings.ts';
import { damaged } from './workbook-faults.ts';

/** More than Excel allows, as LibreOffice can write. */
const MAX_ROWS = 1 << 24;

/** A class, since V8 would see the first rows outlive a collection, and put every later literal among the old objects. */
export class SheetRow {
  constructor(
    /** As Excel shows it. */
    readonly number: number,
    /** From the range's left edge to the last cell that holds something. */
    readonly texts: string[],
    readonly kinds: CellKind[],
    /** The address of a formula whose result the file does not hold. */
    readonly uncalculated: string | null,
  ) {}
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
  /** Whether a row of the range is open. Its cells are the first `width` of these lists. */
  private inRow = false;
  private readonly texts: string[] = [];
  private readonly kinds: CellKind[] = [];
  private width = 0;
  private uncalculated: string | null = null;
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
    if (!this.inRow) {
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
    if (!this.inRow) this.inData &&= name !== 'sheetData';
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
    this.width = 0;
    this.uncalculated = null;
    this.inRow = number >= this.range.top && number <= this.range.bottom;
  }

  addCell(address: string | undefined, style = '0', type = 'n', value: string, formula: boolean): void {
    const { rowNumber, range, lookups } = this;
    const column = (this.column = address === undefined ? this.column + 1 : columnIndex(address));
    if (column < 0 || column >= SHEET_COLUMNS) throw damaged(lookups.file, `there is no cell "${address}"`);
    if (!this.inRow || column < range.left || column > range.right) return;
    if (type === 'inlineStr' || type === 'str' || type === 'e') return this.put(decodeCodes(value), 'text');
    if (value.trim() === '') {
      if (formula) this.uncalculated ??= columnLetters(column) + rowNumber;
    } else if (type === 's') {
      const text = lookups.strings.get(Number(value));
      if (text === undefined) throw damaged(lookups.file, `a text of row ${rowNumber} is missing`);
      this.put(text, 'text');
    } else if (type === 'b') {
      this.put(String(/1|true/i.test(value)), 'boolean');
    } else {
      const format = lookups.formats[Number(style)] ?? GENERAL;
      const cell = type === 'd' ? isoCell(value, format) : numericCell(value, format, lookups.from1904);
      this.put(cell[0], cell[1]);
    }
  }

  endRow(): void {
    const { rowNumber, texts, kinds, width, uncalculated } = this;
    this.inRow = false;
    if (width === 0 && !uncalculated) return;
    this.finished.push(new SheetRow(rowNumber, texts.slice(0, width), kinds.slice(0, width), uncalculated));
  }

  private put(text: string, kind: CellKind): void {
    if (text === '') return;
    const { texts, kinds } = this;
    const index = this.column - this.range.left;
    for (; this.width <= index; this.width++) {
      texts[this.width] = '';
      kinds[this.width] = 'null';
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
