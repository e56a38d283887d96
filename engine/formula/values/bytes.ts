import { MAX_PACKED_DIGITS, pack } from './decimal.ts';
import { Moment, SECONDS_IN_DAY } from './moment.ts';

// Reads the commonest spellings straight from a cell's bytes. Each gives up on anything else, which is then read as text.

const SPACE = 0x20;
const MINUS = 0x2d;
const ZERO = 0x30;
const COLON = 0x3a;

/** The packed number in bytes such as `-12.50`, where `mark` is the byte of the decimal mark. */
export function numberInBytes(bytes: Uint8Array, start: number, end: number, mark: number): number | undefined {
  if (start === end) return undefined;
  const negative = bytes[start] === MINUS;
  const first = negative ? start + 1 : start;
  if (first === end || end - first > MAX_PACKED_DIGITS) return undefined;
  let units = 0;
  let scale = 0;
  for (let at = first; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >= 0 && digit <= 9) units = units * 10 + digit;
    else if (bytes[at] === mark && scale === 0 && at > first && at < end - 1) scale = end - at - 1;
    else return undefined;
  }
  return pack(negative ? 0 - units : units, scale);
}

/** Two digits, or a number so far below zero that no sum of them is a date's part. */
function pair(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] - ZERO;
  const ones = bytes[at + 1] - ZERO;
  return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? tens * 10 + ones : -100_000;
}

function timeInBytes(date: Moment, bytes: Uint8Array, at: number): Moment | undefined {
  if ((bytes[at] !== 0x54 && bytes[at] !== SPACE) || bytes[at + 3] !== COLON || bytes[at + 6] !== COLON)
    return undefined;
  const minute = pair(bytes, at + 4);
  const second = pair(bytes, at + 7);
  const seconds = pair(bytes, at + 1) * 3600 + minute * 60 + second;
  return minute < 60 && second < 60 && seconds >= 0 && seconds < SECONDS_IN_DAY ? date.at(seconds) : undefined;
}

/** The date in bytes such as `2024-01-31` or `2024-01-31 09:30:00`. */
export function dateInBytes(bytes: Uint8Array, start: number, end: number): Moment | undefined {
  const length = end - start;
  if ((length !== 10 && length !== 19) || bytes[start + 4] !== MINUS || bytes[start + 7] !== MINUS) return undefined;
  const year = pair(bytes, start) * 100 + pair(bytes, start + 2);
  const date = Moment.ofDay(year, pair(bytes, start + 5), pair(bytes, start + 8));
  if (date === null) return undefined;
  return length === 10 ? date : timeInBytes(date, bytes, start + 10);
}

const isVisibleAscii = (byte: number): boolean => byte > SPACE && byte < 0x80;

/** Whether the bytes are `key`, which is folded ASCII; undefined if spaces or other letters may matter. */
export function bytesAreKey(bytes: Uint8Array, start: number, end: number, key: Uint8Array): boolean | undefined {
  for (let at = start, index = 0; at < end; at++, index++) {
    const byte = bytes[at];
    if (index === key.length || key[index] !== (byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte)) {
      return isVisibleAscii(byte) ? false : undefined;
    }
  }
  return end - start === key.length;
}
