import { ConversionError } from '../../errors.ts';
import { MAX_DIGITS } from '../../rows/numbers.ts';
import {
  AWAY,
  type Decimal,
  decimalText,
  DOWN,
  fractionOf,
  HALF_AWAY,
  negate,
  remainder,
  round,
  signOf,
  TOWARD_ZERO,
  UP,
} from '../values/decimal.ts';
import { Cell, limitedText, TextReader } from '../values/value.ts';
import type { Library } from './library.ts';

const CANONICAL = new TextReader({ decimalMark: '.' });

function fixed(number: Decimal, places: number): string {
  if (places > MAX_DIGITS) throw new ConversionError(`A number cannot be written with ${places} places.`);
  const text = decimalText(round(number, places, HALF_AWAY));
  if (places <= 0) return text;
  const point = text.indexOf('.');
  return point < 0 ? `${text}.${'0'.repeat(places)}` : text.padEnd(point + 1 + places, '0');
}

export const library: Library = {
  round: (number: Decimal, places = 0) => round(number, places, HALF_AWAY),
  round_up: (number: Decimal, places = 0) => round(number, places, AWAY),
  trunc: (number: Decimal, places = 0) => round(number, places, TOWARD_ZERO),
  floor: (number: Decimal) => round(number, 0, DOWN),
  ceil: (number: Decimal) => round(number, 0, UP),
  abs: (number: Decimal) => (signOf(number) < 0 ? negate(number) : number),
  sign: signOf,
  mod: remainder,
  fixed: (number: Decimal, places: number) => new Cell(fixed(number, places), 'number', CANONICAL),
  format_number(number: Decimal, places: number, thousands = ',', mark = thousands === '.' ? ',' : '.') {
    const [whole, fraction] = fixed(number, places).split('.');
    return limitedText(
      whole.replace(/\B(?=(?:\d{3})+$)/g, () => thousands.slice(0, 10)) + (fraction ? mark + fraction : ''),
    );
  },
  number: (number: Decimal) => number,
  integer(number: Decimal) {
    if (fractionOf(number).d !== 1n) throw new ConversionError(`${decimalText(number)} is not a whole number.`);
    return number;
  },
};
