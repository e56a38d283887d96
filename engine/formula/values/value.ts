import { ConversionError, StepwellError } from '../../errors.ts';
import type { CellKind, Spelling } from '../../rows/columns.ts';
import { readDate, whyNotDate } from '../../rows/dates.ts';
import { readNumber, readsPoint, whyNotNumber } from '../../rows/numbers.ts';
import { CANONICAL } from '../../rows/spelling.ts';
import { readBoolean, unreadable } from '../../rows/types.ts';
import { dateInBytes, numberInBytes } from './bytes.ts';
import { type Decimal, decimalOf, decimalText, isDecimal } from './decimal.ts';
import { Moment, momentText } from './moment.ts';

/** Null, and text that is empty or only spaces, are blank. */
export type Value = Decimal | Moment | Cell | string | boolean | null;

/** What `+` and `-` work on. */
export type Amount = Decimal | Moment | null;

/** Text as it stands in a file, a parameter or a formula. It is read as a number or a date only when it must be one. */
export class Cell {
  declare readonly text: string;
  declare readonly kind: CellKind;
  declare readonly reader: TextReader;

  constructor(text: string, kind: CellKind, reader: TextReader) {
    this.text = text;
    this.kind = kind;
    // A cell that has a kind is spelled the canonical way, whatever its file's way is.
    this.reader = kind === 'text' ? reader : reader.canonical;
  }
}

const MAX_REMEMBERED_DATES = 20_000;
const scratch = new Uint8Array(19);

/** Copies short ASCII text to `scratch`, for the readers of bytes. */
function copied(text: string): boolean {
  if (text.length > scratch.length) return false;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 0x7f) return false;
    scratch[index] = code;
  }
  return true;
}

/** Reads the texts of one column, or of one other source, in its spelling. */
export class TextReader {
  readonly spelling: Spelling;
  /** The byte that is surely a decimal mark here, or -1. */
  readonly mark: number;
  private readonly column: string | undefined;
  private dates: Map<string, Moment> | undefined;
  private forTypedCells: TextReader | undefined;

  constructor(spelling: Spelling, column?: string) {
    this.spelling = spelling;
    this.column = column;
    this.mark = readsPoint(spelling) ? 0x2e : spelling.decimalMark === ',' ? 0x2c : -1;
  }

  get canonical(): TextReader {
    return (this.forTypedCells ??= new TextReader(CANONICAL, this.column));
  }

  /** The number, if the text is one in the plainest spelling. */
  plainNumber(text: string): number | undefined {
    return copied(text) ? numberInBytes(scratch, 0, text.length, this.mark) : undefined;
  }

  /** Null for a blank; undefined for text that is no number, or is ambiguous. */
  tryNumber(text: string): Decimal | null | undefined {
    const plain = this.plainNumber(text);
    if (plain !== undefined) return plain;
    if (text.trim() === '') return null;
    const canonical = /^\d+[-/]\d/.test(text) ? undefined : readNumber(text, this.spelling);
    return canonical === undefined ? undefined : decimalOf(canonical);
  }

  tryDate(text: string): Moment | null | undefined {
    const known = (copied(text) ? dateInBytes(scratch, 0, text.length) : undefined) ?? this.dates?.get(text);
    if (known) return known;
    if (text.trim() === '') return null;
    const canonical = readDate(text, this.spelling);
    if (canonical === undefined) return undefined;
    const moment = Moment.fromText(canonical);
    // V8 copies a short substring, but a longer one would keep its whole block in memory.
    if (text.length < 13) {
      if (!this.dates || this.dates.size >= MAX_REMEMBERED_DATES) this.dates = new Map();
      this.dates.set(text, moment);
    }
    return moment;
  }

  number(text: string): Decimal | null {
    const number = this.tryNumber(text);
    if (number === undefined) throw this.unreadable(text, whyNotNumber(text, this.spelling));
    return number;
  }

  date(text: string): Moment | null {
    const date = this.tryDate(text);
    if (date === undefined) throw this.unreadable(text, whyNotDate(text, this.spelling));
    return date;
  }

  amount(text: string): Amount {
    const number = this.tryNumber(text);
    if (number !== undefined) return number;
    return this.tryDate(text) ?? (/^\s*\d+([-/.])\d+\1\d+/.test(text) ? this.date(text) : this.number(text));
  }

  boolean(text: string): boolean {
    const truth = text.trim() === '' ? false : readBoolean(text);
    if (truth === undefined) throw this.unreadable(text, 'is not true or false.');
    return truth;
  }

  unreadable(text: string, why: string): StepwellError {
    return unreadable(text, this.column, why);
  }
}

/** Reads text that is written in a formula or given as a parameter, to which no reader's property applies. */
export class GivenTextReader extends TextReader {
  private readonly parameter: string | undefined;

  constructor(parameter?: string) {
    super({});
    this.parameter = parameter;
  }

  /** A bad parameter is no fault of a row, so it cannot be skipped. */
  override unreadable(text: string, why: string): StepwellError {
    const remedy = why.includes('date') ? 'Write it as 2026-12-31.' : 'Write it as 1234.56.';
    const reason = why.replace(/ (Correct it|Set the reader|If it counts).*/, ` ${remedy}`);
    if (this.parameter === undefined) return super.unreadable(text, `in quotes ${reason}`);
    const { message } = super.unreadable(text, `in the parameter "${this.parameter}" ${reason}`);
    return new StepwellError('bad-parameter', message);
  }
}

/** Reads text that a formula has made. Where its spelling is open, no property of a reader may be able to settle it. */
export class MadeTextReader extends TextReader {
  override unreadable(text: string, why: string): StepwellError {
    const other = why.includes('decimalMark') ? 'use number() on the cell itself' : 'read it with parse_date';
    return super.unreadable(text, why.includes("the reader's") ? `${why.slice(0, -1)}; or ${other}.` : why);
  }
}

export function toText(value: Value): string {
  if (typeof value === 'string') return value;
  if (value instanceof Cell) return value.text;
  if (value instanceof Moment) return momentText(value);
  if (value === null) return '';
  return typeof value === 'boolean' ? String(value) : decimalText(value);
}

export function kindOf(value: Value): CellKind {
  if (typeof value === 'string') return 'text';
  if (value instanceof Cell) return value.kind;
  if (value instanceof Moment) return value.timed ? 'datetime' : 'date';
  if (value === null) return 'null';
  return typeof value === 'boolean' ? 'boolean' : 'number';
}

export function isBlank(value: Value): boolean {
  if (typeof value === 'string') return value.trim() === '';
  return value === null || (value instanceof Cell && value.text.trim() === '');
}

/** `reader` is for text that a formula made. */
export function cellOf(value: Value, reader: TextReader): Cell {
  return value instanceof Cell ? value : new Cell(toText(value), kindOf(value), reader);
}

function read<As extends 'number' | 'date' | 'amount' | 'boolean'>(
  as: As,
  value: Value,
  reader: TextReader,
): ReturnType<TextReader[As]> {
  const cell = cellOf(value, reader);
  return cell.reader[as](cell.text) as ReturnType<TextReader[As]>;
}

export function toNumber(value: Value, reader: TextReader): Decimal | null {
  return isDecimal(value) ? value : read('number', value, reader);
}

export function toDate(value: Value, reader: TextReader): Moment | null {
  return value instanceof Moment ? value : read('date', value, reader);
}

export function toAmount(value: Value, reader: TextReader): Amount {
  return isDecimal(value) || value instanceof Moment ? value : read('amount', value, reader);
}

export function toBoolean(value: Value, reader: TextReader): boolean {
  return typeof value === 'boolean' ? value : read('boolean', value, reader);
}

/** The longest text that a formula may make. */
export const MAX_TEXT_LENGTH = 16 * 2 ** 20;

export function limitLength(length: number): void {
  if (length <= MAX_TEXT_LENGTH) return;
  throw new ConversionError(`The text would be longer than the ${MAX_TEXT_LENGTH} characters that a formula may make.`);
}

export function limitedText(text: string): string {
  limitLength(text.length);
  return text;
}
