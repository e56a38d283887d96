import DecimalJs from 'decimal.js';
import Fraction from 'fraction.js';
import { ConversionError } from '../../errors.ts';
import { MAX_DIGITS } from '../../rows/numbers.ts';
import {
  type Decimal,
  decimalOf,
  decimalText,
  divide,
  fractionOf,
  fromWhole,
  limited,
  tooManyDigits,
} from '../values/decimal.ts';
import type { Library } from './library.ts';

const PRECISION = 50;
/** The last digits of an approximation may be wrong, so it is trusted, and printed, only this far. */
const TRUSTED = 40;
const Real = DecimalJs.clone({ precision: PRECISION });
/** A prime in the denominator gives decimals no end, so that an approximation is printed as a third is. */
const PRIME = 2n ** 61n - 1n;
const ENDLESS = new Fraction(1n, PRIME * 10n ** BigInt(PRECISION)).add(1);

function realOf(number: Decimal): DecimalJs {
  const { s, n, d } = fractionOf(number);
  return new Real(String(s * n)).div(String(d));
}

function approximately(name: string, inputs: Decimal[], compute: (...reals: DecimalJs[]) => DecimalJs): Decimal {
  const reals = inputs.map(realOf);
  const result = compute(...reals);
  const call = (): string => `${name}(${inputs.map(decimalText).join(', ')})`;
  if (result.isNaN() || (!result.isFinite() && reals.some((real) => real.isZero()))) {
    throw new ConversionError(`${call()} has no value.`);
  }
  const vanished = name === 'power' && result.isZero() && !reals[0].isZero();
  if (vanished || !result.isFinite() || Math.abs(result.e) > MAX_DIGITS) throw tooManyDigits();
  if (result.e >= TRUSTED - 2) throw new ConversionError(`${call()} is too large to be worked out to its last digit.`);
  const number = decimalOf(result.toFixed());
  return result.precision() <= TRUSTED ? number : limited(fractionOf(number).mul(ENDLESS));
}

function power(number: Decimal, exponent: Decimal): Decimal {
  const { s, n, d } = fractionOf(number);
  const times = fractionOf(exponent);
  const digits = Math.log10(Number(n > d ? n : d)) * Number(times.n);
  if (times.d !== 1n || !(digits <= MAX_DIGITS) || times.n > 10_000n) {
    return approximately('power', [number, exponent], (base, real) => base.pow(real));
  }
  const raised = new Fraction((s * n) ** times.n, d ** times.n);
  return times.s < 0n ? divide(fromWhole(1), raised)! : raised;
}

export const library: Library = {
  power,
  sqrt: (number: Decimal) => approximately('sqrt', [number], (real) => real.sqrt()),
  exp(number: Decimal) {
    if (
      realOf(number)
        .abs()
        .gt(MAX_DIGITS * Math.LN10)
    )
      throw tooManyDigits();
    return approximately('exp', [number], (real) => real.exp());
  },
  ln: (number: Decimal) => approximately('ln', [number], (real) => real.ln()),
  log: (number: Decimal, base = fromWhole(10)) => approximately('log', [number, base], (real, of) => real.log(of)),
};
