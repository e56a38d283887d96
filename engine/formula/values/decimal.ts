import Fraction from 'fraction.js';
import { ConversionError } from '../../errors.ts';
import { numberText } from '../../rows/computed-row.ts';
import { MAX_DIGITS, trimZeros } from '../../rows/numbers.ts';

/**
 * An exact number. One of up to 14 digits is packed in a double as `units * 16 + scale`, meaning
 * `units / 10 ** scale`, so that everyday arithmetic allocates nothing. Any other, such as a third, is a Fraction.
 */
export type Decimal = number | Fraction;

/** Whether a magnitude is raised, from twice what was cut off, in parts of `whole`. */
export type Rounding = (twiceRest: number, whole: number, negative: boolean) => boolean;

export const HALF_AWAY: Rounding = (twiceRest, whole) => twiceRest >= whole;
export const AWAY: Rounding = (twiceRest) => twiceRest > 0;
export const TOWARD_ZERO: Rounding = () => false;
export const DOWN: Rounding = (twiceRest, _, negative) => negative && twiceRest > 0;
export const UP: Rounding = (twiceRest, _, negative) => !negative && twiceRest > 0;

/** The significant digits that are printed of a number whose decimals never end. */
const PRINTED_DIGITS = 15;
const MAX_UNITS = 2 ** 49;
const MAX_SCALE = 15;
export const MAX_PACKED_DIGITS = 14;
const POWERS = Array.from({ length: 2 * MAX_SCALE + 1 }, (_, exponent) => Number(`1e${exponent}`));
const TOO_BIG = 10n ** BigInt(MAX_DIGITS);

export const pack = (units: number, scale: number): number => units * 16 + scale;
export const scaleOf = (packed: number): number => packed & 15;
export const unitsOf = (packed: number): number => (packed - (packed & 15)) / 16;
const fits = (units: number): boolean => units < MAX_UNITS && units > -MAX_UNITS;
const tenTo = (exponent: number): bigint => 10n ** BigInt(exponent);

export function isDecimal(value: unknown): value is Decimal {
  return typeof value === 'number' || value instanceof Fraction;
}

export function fractionOf(value: Decimal): Fraction {
  return typeof value === 'number' ? new Fraction(BigInt(unitsOf(value)), tenTo(scaleOf(value))) : value;
}

export function tooManyDigits(): ConversionError {
  return new ConversionError(`The result needs more than ${MAX_DIGITS} digits. Round a part of the formula.`);
}

export function limited(value: Fraction): Fraction {
  if (value.n > TOO_BIG || value.d > TOO_BIG) throw tooManyDigits();
  return value;
}

function fromUnits(units: bigint, scale: number): Decimal {
  if (scale < 0) return fromUnits(units * tenTo(-scale), 0);
  if (scale <= MAX_SCALE && fits(Number(units))) return pack(Number(units), scale);
  return limited(new Fraction(units, tenTo(scale)));
}

/** From canonical text, such as `-1200.50`. */
export function decimalOf(text: string): Decimal {
  const [whole, fraction = ''] = text.split('.');
  return fromUnits(BigInt(whole + fraction), fraction.length);
}

export function fromWhole(whole: number): Decimal {
  return fits(whole) ? pack(whole, 0) : new Fraction(BigInt(whole));
}

/** As a plain JavaScript number, for a count or a position. */
export function toWhole(value: Decimal | null): number | null {
  if (value === null) return null;
  if (typeof value === 'number' && scaleOf(value) === 0) return unitsOf(value);
  const { s, n, d } = fractionOf(value);
  if (d !== 1n) throw new ConversionError(`${decimalText(value)} is not a whole number. Round it first.`);
  if (!fits(Number(n))) throw new ConversionError(`${decimalText(value)} is too large to be a count or a position.`);
  return Number(s * n);
}

export function signOf(value: Decimal): number {
  return typeof value === 'number' ? Math.sign(unitsOf(value)) : value.n === 0n ? 0 : Number(value.s);
}

export function negate(value: Decimal | null): Decimal | null {
  if (typeof value === 'number') return pack(0 - unitsOf(value), scaleOf(value));
  return value && value.neg();
}

/** The units of `a` at the finer of the two scales. Past 2 ** 53 they are inexact, but then outweigh any packed number. */
function aligned(a: number, b: number): number {
  const finer = scaleOf(b) - scaleOf(a);
  return finer > 0 ? unitsOf(a) * POWERS[finer] : unitsOf(a);
}

export function add(a: Decimal, b: Decimal): Decimal {
  if (typeof a === 'number' && typeof b === 'number') {
    const units = aligned(a, b) + aligned(b, a);
    if (fits(units)) return pack(units, Math.max(scaleOf(a), scaleOf(b)));
  }
  return limited(fractionOf(a).add(fractionOf(b)));
}

/** Negative, zero or positive. */
export function compareDecimals(a: Decimal, b: Decimal): number {
  if (typeof a === 'number' && typeof b === 'number') return aligned(a, b) - aligned(b, a);
  return fractionOf(a).compare(fractionOf(b));
}

export function multiply(a: Decimal | null, b: Decimal | null): Decimal | null {
  if (typeof a === 'number' && typeof b === 'number') {
    const units = unitsOf(a) * unitsOf(b);
    const scale = scaleOf(a) + scaleOf(b);
    if (fits(units) && scale <= MAX_SCALE) return pack(units, scale);
  }
  return a === null || b === null ? null : limited(fractionOf(a).mul(fractionOf(b)));
}

function refuseZero(divisor: Decimal): void {
  if (signOf(divisor) !== 0) return;
  throw new ConversionError('A number is divided by zero. To get a blank instead, divide by nullif(divisor, 0).');
}

export function divide(a: Decimal | null, b: Decimal | null): Decimal | null {
  if (a === null || b === null) return null;
  refuseZero(b);
  if (typeof a !== 'number' || typeof b !== 'number') return limited(fractionOf(a).div(fractionOf(b)));
  const divisor = unitsOf(b);
  let units = unitsOf(a);
  for (let scale = scaleOf(a) - scaleOf(b); fits(units) && scale <= MAX_SCALE; scale++, units *= 10) {
    if (scale >= 0 && Number.isInteger(units / divisor)) return pack(units / divisor, scale);
  }
  return new Fraction(BigInt(unitsOf(a)) * tenTo(scaleOf(b)), BigInt(divisor) * tenTo(scaleOf(a)));
}

export function remainder(a: Decimal, b: Decimal): Decimal {
  refuseZero(b);
  if (typeof a === 'number' && typeof b === 'number' && fits(aligned(a, b)) && fits(aligned(b, a))) {
    return pack(aligned(a, b) % aligned(b, a), Math.max(scaleOf(a), scaleOf(b)));
  }
  return limited(fractionOf(a).mod(fractionOf(b).abs()));
}

/** Exact for whole numbers that fit, as their quotient is never within a rounding error of the next whole number. */
function roundedRatio(units: number, divisor: number, rounding: Rounding): number {
  const size = Math.abs(units);
  const whole = Math.floor(size / divisor);
  const rounded = rounding(2 * (size - whole * divisor), divisor, units < 0) ? whole + 1 : whole;
  return units < 0 ? 0 - rounded : rounded;
}

function roundedUnits({ s, n, d }: Fraction, places: number, rounding: Rounding): bigint {
  const size = places > 0 ? n * tenTo(places) : n;
  const divisor = places < 0 ? d * tenTo(-places) : d;
  const rest = size % divisor;
  const twiceRest = rest === 0n ? 0 : 2n * rest < divisor ? 1 : 2;
  return s * (size / divisor + (rounding(twiceRest, 2, s < 0n) ? 1n : 0n));
}

function roundFraction(value: Decimal, places: number, rounding: Rounding): Decimal {
  if (Math.abs(places) > MAX_DIGITS) throw new ConversionError(`A number cannot be rounded to ${places} places.`);
  return fromUnits(roundedUnits(fractionOf(value), places, rounding), places);
}

export function round(value: Decimal, places: number, rounding: Rounding): Decimal {
  if (typeof value !== 'number' || places < 0) return roundFraction(value, places, rounding);
  const cut = scaleOf(value) - places;
  return cut > 0 ? pack(roundedRatio(unitsOf(value), POWERS[cut], rounding), places) : value;
}

/** `round(a / b, places)` without the Fraction in between. */
export function roundQuotient(a: Decimal | null, b: Decimal | null, places: number | null): Decimal | null {
  if (typeof a === 'number' && typeof b === 'number' && places !== null && places >= 0 && places <= MAX_SCALE) {
    const units = unitsOf(a) * POWERS[scaleOf(b) + places];
    const divisor = unitsOf(b) * POWERS[scaleOf(a)];
    if (divisor > 0 && fits(units) && fits(divisor)) return pack(roundedRatio(units, divisor, HALF_AWAY), places);
  }
  const quotient = divide(a, b);
  return quotient === null || places === null ? null : round(quotient, places, HALF_AWAY);
}

/** All the decimal places of a number that has an end; else enough for its significant digits, and at least two. */
function printedPlaces({ n, d }: Fraction): number {
  let [rest, twos, fives] = [d, 0, 0];
  for (; (rest & 1n) === 0n; rest >>= 1n) twos++;
  for (; rest % 5n === 0n; rest /= 5n) fives++;
  if (rest === 1n) return Math.max(twos, fives);
  const wholeDigits = n >= d ? String(n / d).length : 1 - String(d / n).length;
  return Math.max(2, PRINTED_DIGITS - wholeDigits);
}

/** Canonical text, with no trailing zeros. */
export function decimalText(value: Decimal): string {
  if (typeof value === 'number') return numberText(unitsOf(value), scaleOf(value));
  const places = printedPlaces(value);
  const units = roundedUnits(value, places, HALF_AWAY);
  if (places === 0) return String(units);
  const digits = String(units < 0n ? -units : units).padStart(places + 1, '0');
  return trimZeros(`${units < 0n ? '-' : ''}${digits.slice(0, -places)}.${digits.slice(-places)}`);
}
