import type { CellKind } from '../../../rows/columns.ts';
import { FIXED_TAGS, MOST_DECIMALS, TAGS } from './cell-styles.ts';
import { escapeText } from './escapes.ts';
import { serialOf } from './serials.ts';

// A staged row is one line. Each cell is a style's tag, its content escaped for XML, and a tab; a blank cell is only the
// tab. It holds no address, so staged rows can be cut back and joined, and it is far smaller than a sheet's XML.

export const CELL_LENGTH = 32_767;

/** The digits that Excel keeps. */
const PRECISION = 15;
/** General shows a longer number rounded, or with an exponent. */
const GENERAL_WIDTH = 11;

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.\d{1,3}0*)?)?$/;
/** Most text needs neither escapes nor a style. */
const PLAIN = /^[A-Za-z\xc0-\ud7ff][ !#-%'-;=?-^`-\ud7ff]*$/;

/** A cell that stays text, whatever it looks like. */
export function textCell(text: string): string {
  if (text === '') return '\t';
  if (PLAIN.test(text)) return `${TAGS.text}${text}\t`;
  const tag = text.includes('\n') ? TAGS.lines : /^[=+\-@\d]/.test(text) ? TAGS.literal : TAGS.text;
  return `${tag}${escapeText(text)}\t`;
}

/** A cell that is a number, a date or a truth value wherever that loses nothing, and otherwise text. */
export function typedCell(text: string, kind: CellKind): string {
  if (text === '') return '\t';
  if (kind === 'boolean') return `${TAGS.boolean}${text === 'true' ? 1 : 0}\t`;
  if (text.charCodeAt(0) > 0x39) return textCell(text);
  return numberCell(text, kind) ?? dateCell(text) ?? textCell(text);
}

function numberCell(text: string, kind: CellKind): string | null {
  if (!NUMBER.test(text)) {
    const exponent = kind === 'number' && /^-?\d(\.\d{1,14})?e[+-]?[12]?\d{1,2}$/i.test(text);
    return exponent ? `${TAGS.number}${text}\t` : null;
  }
  if (text.startsWith('-0') && Number(text) === 0) return null;
  const point = text.indexOf('.');
  const decimals = point < 0 ? 0 : text.length - point - 1;
  if (decimals > MOST_DECIMALS || (text.length > PRECISION && significantDigits(text) > PRECISION)) {
    // A measured or computed fraction is a double, which is just what the file holds.
    return kind === 'number' && point >= 0 && String(Number(text)) === text ? `${TAGS.number}${text}\t` : null;
  }
  const showsAsItIs = text.length <= GENERAL_WIDTH && (point < 0 || !text.endsWith('0'));
  return `${showsAsItIs ? TAGS.number : FIXED_TAGS[decimals]}${text}\t`;
}

function significantDigits(number: string): number {
  const digits = number.includes('.') ? number.replace(/0+$/, '').replace('.', '') : number;
  return digits.replace(/^-?0*/, '').length;
}

function dateCell(text: string): string | null {
  const serial = DATE.test(text) ? serialOf(text) : null;
  if (serial === null) return null;
  return `${text.length === 10 ? TAGS.date : text.length === 19 ? TAGS.seconds : TAGS.milliseconds}${serial}\t`;
}

export function headerLine(names: readonly string[]): string {
  return `${names.map((name) => `${TAGS.header}${escapeText(name)}\t`).join('')}\n`;
}

/** Regroups staged rows so that each piece ends with a row. */
export async function* wholeRows(pieces: Iterable<Buffer> | AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const rest: Buffer[] = [];
  for await (const piece of pieces) {
    const end = piece.lastIndexOf(10) + 1;
    if (end > 0) yield Buffer.concat([...rest.splice(0), piece.subarray(0, end)]);
    if (end < piece.length) rest.push(piece.subarray(end));
  }
}
