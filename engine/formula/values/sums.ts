import { ConversionError } from '../../errors.ts';
import { add, type Decimal, divide, fromWhole, HALF_AWAY, multiply, negate, pack, round, toWhole } from './decimal.ts';
import { Moment, momentText, SECONDS_IN_DAY } from './moment.ts';
import type { Amount } from './value.ts';

// As in a spreadsheet: a blank counts as zero, and a date counts in days.

const DAY = fromWhole(SECONDS_IN_DAY);

function shifted(date: Moment, days: Decimal): Moment {
  const seconds = toWhole(round(multiply(days, DAY)!, 0, HALF_AWAY))!;
  return seconds % SECONDS_IN_DAY === 0 ? date.plusDays(seconds / SECONDS_IN_DAY) : date.plusSeconds(seconds);
}

function daysApart(a: Moment, b: Moment): Decimal {
  const days = fromWhole(a.serial - b.serial);
  if (!a.timed && !b.timed) return days;
  return add(days, divide(add(fromWhole(a.time - b.time), pack(a.nanoseconds - b.nanoseconds, 9)), DAY)!);
}

export function plus(a: Amount, b: Amount): Amount {
  if (typeof a === 'number' && typeof b === 'number') return add(a, b);
  if (!(a instanceof Moment)) return b instanceof Moment ? plus(b, a) : add(a ?? 0, b ?? 0);
  if (b instanceof Moment)
    throw new ConversionError(`Two dates, ${momentText(a)} and ${momentText(b)}, cannot be added.`);
  return shifted(a, b ?? 0);
}

export function minus(a: Amount, b: Amount): Amount {
  // A blank that is taken from a date is most likely a date too.
  if (b === null && a instanceof Moment) return null;
  if (!(b instanceof Moment)) return plus(a, negate(b));
  if (a instanceof Moment) return daysApart(a, b);
  if (a === null) return null;
  throw new ConversionError(`The date ${momentText(b)} cannot be taken from a number.`);
}
