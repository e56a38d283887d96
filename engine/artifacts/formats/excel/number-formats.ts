import { getFormatFromId, getFormatInfo } from 'numfmt';
import type { CellKind } from '../../../rows/columns.ts';
import { plainNumber } from '../../../rows/numbers.ts';
import { durationOf, momentOf } from './serials.ts';

/** What a cell's format says about its number. Anything else in a format is only for show. */
export type NumberFormat =
  | { type: 'number'; decimals: number }
  | { type: 'code'; digits: number }
  | { type: 'date' | 'datetime' | 'time' | 'duration' };

export const GENERAL: NumberFormat = { type: 'number', decimals: 0 };

/** `pattern` is the workbook's own for this id, if it has one. */
export function numberFormatOf(id: number, pattern = getFormatFromId(id)): NumberFormat {
  if (/^00+$/.test(pattern)) return { type: 'code', digits: pattern.length };
  if (/^0\.0+$/.test(pattern)) return { type: 'number', decimals: pattern.length - 2 };
  const { type } = getFormatInfo(pattern);
  if (type === 'time') return { type: /\[(h+|m+|s+)\]/i.test(pattern) ? 'duration' : 'time' };
  return type === 'date' || type === 'datetime' ? { type } : GENERAL;
}

const SHORT_NUMBER = /^(?:-?[1-9]\d*|-?(?:0|[1-9]\d*)\.\d*[1-9]|0)$/;

/** The canonical text of a stored number, without binary noise; null if it is none. */
function numberText(stored: string): string | null {
  if (stored.length <= 15 ? SHORT_NUMBER.test(stored) : /^-?[1-9]\d*$/.test(stored)) return stored;
  const value = Number(stored);
  if (!Number.isFinite(value)) return null;
  // 0.30000000000000004 is a sum that Excel shows as 0.3, but 0.3333333333333333 is as near as it gets to a third.
  const shown = Number(value.toPrecision(15));
  return plainNumber(shown === Number(value.toPrecision(12)) && !Number.isInteger(value) ? shown : value);
}

/** A stored number as the text and kind that its format gives it. */
export function numericCell(stored: string, format: NumberFormat, from1904: boolean): [string, CellKind] {
  if (format.type !== 'number' && format.type !== 'code') {
    const cell = momentCell(Number(stored), format.type, from1904);
    if (cell) return cell;
  }
  const text = numberText(stored);
  if (text === null) return [stored, 'text'];
  if (format.type === 'code' && /^\d+$/.test(text)) return [text.padStart(format.digits, '0'), 'text'];
  if (format.type !== 'number' || format.decimals === 0) return [text, 'number'];
  const [whole, fraction = ''] = text.split('.');
  return [`${whole}.${fraction.padEnd(format.decimals, '0')}`, 'number'];
}

function momentCell(serial: number, type: NumberFormat['type'], from1904: boolean): [string, CellKind] | null {
  if (!Number.isFinite(serial)) return null;
  const timeOnly = serial < 1 && (type === 'time' || (serial >= 0 && !from1904));
  if (type === 'duration' || timeOnly) return Math.abs(serial) < 1e7 ? [durationOf(serial), 'text'] : null;
  const moment = momentOf(serial, from1904, type !== 'date');
  return moment === null ? null : [moment, moment.length > 10 ? 'datetime' : 'date'];
}
