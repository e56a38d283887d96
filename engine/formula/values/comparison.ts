import { dateReadings } from '../../rows/dates.ts';
import { numberReadings } from '../../rows/numbers.ts';
import { compareDecimals, type Decimal, decimalOf, decimalText, isDecimal } from './decimal.ts';
import { Moment, momentText } from './moment.ts';
import { type Cell, cellOf, isBlank, type TextReader, toBoolean, toDate, toNumber, type Value } from './value.ts';

// An order is negative, zero or positive; or NaN where one side is blank, so that `<`, `>` and `=` are all false.

const MAY_COMPOSE = /[\u0300-\uffff]/;
/** Leading zeros, or a letter among digits, make a code: `007` is not `7`, nor `12E3` `12000`, nor `KR5` `5`. */
const CODE = /^\s*(?:0\d+|\d+e\d+|[a-z]+[-_]?\d+)\s*$/i;

/** Text as it is compared: without letter case, outer spaces or differences of Unicode form. */
export function fold(text: string): string {
  const trimmed = text.trim();
  return (MAY_COMPOSE.test(trimmed) ? trimmed.normalize('NFC') : trimmed).toLowerCase();
}

export function orderTexts(a: string, b: string): number {
  const left = fold(a);
  const right = fold(b);
  if (left === '' || right === '') return Number.NaN;
  return left < right ? -1 : left > right ? 1 : 0;
}

export function orderNumbers(a: Decimal | null, b: Decimal | null): number {
  return a === null || b === null ? Number.NaN : compareDecimals(a, b);
}

export function orderDates(a: Moment | null, b: Moment | null): number {
  return a === null || b === null ? Number.NaN : a.compare(b);
}

export const equalTexts = (a: string, b: string): boolean => a === b || fold(a) === fold(b);
export const equalNumbers = (a: Decimal | null, b: Decimal | null): boolean => a === b || orderNumbers(a, b) === 0;
export const equalDates = (a: Moment | null, b: Moment | null): boolean => a === b || orderDates(a, b) === 0;

export type Meaning = Decimal | Moment;

/** The number or date that a cell holds: none for other text, and several where its spelling is ambiguous. */
export function meaningsOf({ text, reader }: Cell): Meaning[] {
  if (!/\d/.test(text)) return [];
  const sure = reader.tryNumber(text) ?? reader.tryDate(text);
  if (sure != null) return [sure];
  const numbers = Object.values(numberReadings(text)).filter(Boolean);
  const dates = [...new Set(Object.values(dateReadings(text)).filter(Boolean))];
  if (numbers.length > 1) return numbers.map(decimalOf);
  return dates.length > 1 ? dates.map(Moment.fromText) : [];
}

/** One text for each meaning that `=` goes by. */
export function keysOf(cell: Cell): string[] {
  if (CODE.test(cell.text)) return [];
  return meaningsOf(cell).map((meaning) =>
    meaning instanceof Moment ? momentText(meaning.at(meaning.time, meaning.nanoseconds)) : decimalText(meaning),
  );
}

/** Throws the error that names the property which would settle an ambiguous cell. */
function refuseAmbiguous(cell: Cell): void {
  const meanings = meaningsOf(cell);
  if (meanings.length > 1) cell.reader[meanings[0] instanceof Moment ? 'date' : 'number'](cell.text);
}

function sameMeaning(a: Meaning, b: Meaning): boolean {
  if (a instanceof Moment) return b instanceof Moment && a.compare(b) === 0;
  return !(b instanceof Moment) && compareDecimals(a, b) === 0;
}

function equalCells(a: Cell, b: Cell): boolean {
  if (a.text === b.text) return true;
  const first = CODE.test(a.text) ? [] : meaningsOf(a);
  const second = first.length > 0 ? meaningsOf(b) : first;
  if (second.length === 0) return fold(a.text) === fold(b.text);
  if (first.length === 1 && second.length === 1 && !sameMeaning(first[0], second[0])) return false;
  if (fold(a.text) === fold(b.text)) return true;
  const left = keysOf(a);
  const right = keysOf(b);
  if (!left.some((key) => right.includes(key))) return false;
  // Two ambiguous spellings of one file are read the same way, whichever that is.
  if (left.length > 1 && right.length > 1 && a.reader.spelling === b.reader.spelling && left[0] !== right[0])
    return false;
  refuseAmbiguous(a);
  refuseAmbiguous(b);
  return true;
}

/** The order of two values of which one is known to be a date, a number or a truth; else undefined. */
function orderTyped(a: Value, b: Value, reader: TextReader): number | undefined {
  if (a instanceof Moment || b instanceof Moment) return orderDates(toDate(a, reader), toDate(b, reader));
  if (isDecimal(a) || isDecimal(b)) return orderNumbers(toNumber(a, reader), toNumber(b, reader));
  if (typeof a !== 'boolean' && typeof b !== 'boolean') return undefined;
  return Number(toBoolean(a, reader)) - Number(toBoolean(b, reader));
}

export function equalValues(a: Value, b: Value, reader: TextReader): boolean {
  if (isBlank(a) || isBlank(b)) return isBlank(a) && isBlank(b);
  const order = orderTyped(a, b, reader);
  return order === undefined ? equalCells(cellOf(a, reader), cellOf(b, reader)) : order === 0;
}

/** Two texts are in the order of their dates, or numbers, if either holds one: the other must then hold one too. */
export function orderValues(a: Value, b: Value, reader: TextReader): number {
  if (typeof a === 'number' && typeof b === 'number') return compareDecimals(a, b);
  if (isBlank(a) || isBlank(b)) return Number.NaN;
  const order = orderTyped(a, b, reader);
  if (order !== undefined) return order;
  const left = cellOf(a, reader);
  const right = cellOf(b, reader);
  const first = meaningsOf(left);
  const second = meaningsOf(right);
  if (first.length + second.length === 0) return orderTexts(left.text, right.text);
  const dates = first[0] instanceof Moment || second[0] instanceof Moment;
  if (dates) return orderDates(toDate(left, reader), toDate(right, reader));
  return orderNumbers(toNumber(left, reader), toNumber(right, reader));
}
