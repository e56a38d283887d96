import { ConversionError } from '../../errors.ts';
import { dateFormatProblem, MONTHS, parseDatePattern, type PatternPart, WEEKDAYS } from '../../rows/date-patterns.ts';
import { daysInMonth } from '../../rows/dates.ts';
import { didYouMean } from '../../suggestion.ts';
import { Moment, rememberingDays, SECONDS_IN_DAY } from '../values/moment.ts';
import { TextReader } from '../values/value.ts';
import { checking, type Library, remembering } from './library.ts';

/** A unit is so many months, or else so many seconds. */
interface Unit {
  months: number;
  seconds: number;
}

const UNITS: Record<string, Unit> = {
  year: { months: 12, seconds: 0 },
  quarter: { months: 3, seconds: 0 },
  month: { months: 1, seconds: 0 },
  week: { months: 0, seconds: 7 * SECONDS_IN_DAY },
  day: { months: 0, seconds: SECONDS_IN_DAY },
  hour: { months: 0, seconds: 3600 },
  minute: { months: 0, seconds: 60 },
  second: { months: 0, seconds: 1 },
};

const unitOf = remembering((name) => {
  const singular = name.trim().toLowerCase().replace(/s$/, '');
  if (Object.hasOwn(UNITS, singular)) return UNITS[singular];
  const names = Object.keys(UNITS);
  throw new ConversionError(
    `"${name}" is not a unit of time.${didYouMean(name, names) || ` Use ${names.join(', ')}.`}`,
  );
});

const hour = (date: Moment): number => (date.time / 3600) | 0;
const minute = (date: Moment): number => ((date.time / 60) | 0) % 60;
const second = (date: Moment): number => date.time % 60;

function spellPart(part: PatternPart, date: Moment, twelveHours: boolean): string {
  if (typeof part === 'string') return part;
  const { field, width } = part;
  const number = (value: number): string => String(value).padStart(width, '0');
  const name = (full: string): string => (width > 3 ? full : full.slice(0, 3));
  switch (field) {
    case 'year':
      return number(width === 2 ? date.year % 100 : date.year);
    case 'month':
      return width > 2 ? name(MONTHS[date.month - 1]) : number(date.month);
    case 'day':
      return number(date.day);
    case 'weekday':
      return name(WEEKDAYS[date.weekday - 1]);
    case 'hour':
      return number(twelveHours ? hour(date) % 12 || 12 : hour(date));
    case 'minute':
      return number(minute(date));
    case 'second':
      return number(second(date));
    case 'fraction':
      return String(date.nanoseconds).padStart(9, '0').slice(0, width);
    case 'meridiem':
      return hour(date) < 12 ? 'AM' : 'PM';
    case 'zone':
      return 'Z';
  }
}

const formatterOf = remembering((pattern) => {
  const parts = parseDatePattern(pattern);
  if (!parts) {
    const remedy = "Write one such as dd/MM/yyyy HH:mm, with other letters in quotes: ''at''.";
    throw new ConversionError(`"${pattern}" is not a date format. ${remedy}`);
  }
  const fields = parts.flatMap((part) => (typeof part === 'string' ? [] : [part.field]));
  const twelveHours = fields.includes('meridiem');
  const spell = (date: Moment): string => parts.map((part) => spellPart(part, date, twelveHours)).join('');
  return fields.every((field) => ['year', 'month', 'day', 'weekday'].includes(field)) ? rememberingDays(spell) : spell;
});

const readerOf = remembering((dateFormat) => {
  const problem = dateFormatProblem(dateFormat);
  if (problem) throw new ConversionError(problem);
  return new TextReader({ dateFormat });
});

function dateAdd(unit: string, count: number, date: Moment): Moment {
  const { months, seconds } = unitOf(unit);
  if (months > 0) return date.plusMonths(count * months);
  return seconds < SECONDS_IN_DAY
    ? date.plusSeconds(count * seconds)
    : date.plusDays((count * seconds) / SECONDS_IN_DAY);
}

function dateDiff(unit: string, start: Moment, end: Moment): number {
  if (start.compare(end) > 0) return 0 - dateDiff(unit, end, start);
  const { months, seconds } = unitOf(unit);
  if (months > 0) {
    const apart = (end.year - start.year) * 12 + end.month - start.month;
    return Math.floor((start.plusMonths(apart).compare(end) > 0 ? apart - 1 : apart) / months);
  }
  const apart = (end.serial - start.serial) * SECONDS_IN_DAY + end.time - start.time;
  return Math.floor((end.nanoseconds < start.nanoseconds ? apart - 1 : apart) / seconds);
}

function dateTrunc(unit: string, date: Moment): Moment {
  const { months, seconds } = unitOf(unit);
  if (months > 0) return new Moment(date.year, date.month - ((date.month - 1) % months), 1);
  if (seconds < SECONDS_IN_DAY) return date.at(date.time - (date.time % seconds));
  return Moment.fromSerial(date.serial - (date.serial % (seconds / SECONDS_IN_DAY)));
}

export const library: Library = {
  date: (date: Moment) => (date.timed ? date.at(-1) : date),
  datetime: (date: Moment) => (date.timed ? date : date.at(0)),
  parse_date: checking(1, readerOf, (text: string, format: string) => readerOf(format).date(text)),
  format_date: checking(1, formatterOf, (date: Moment, format: string) => formatterOf(format)(date)),
  make_date(year: number, month: number, day: number) {
    const date = Moment.ofDay(year, month, day);
    if (!date) throw new ConversionError(`There is no day ${day} in month ${month} of the year ${year}.`);
    return date;
  },
  year: (date: Moment) => date.year,
  quarter: (date: Moment) => Math.ceil(date.month / 3),
  month: (date: Moment) => date.month,
  week(date: Moment) {
    // A week belongs to the year of its Thursday.
    const thursday = date.plusDays(4 - date.weekday);
    return Math.floor((thursday.serial - new Moment(thursday.year, 1, 1).serial) / 7) + 1;
  },
  day: (date: Moment) => date.day,
  weekday: (date: Moment) => date.weekday,
  hour,
  minute,
  second,
  add_days: (date: Moment, days: number) => date.plusDays(days),
  add_months: (date: Moment, months: number) => date.plusMonths(months),
  date_add: checking(0, unitOf, dateAdd),
  date_diff: checking(0, unitOf, dateDiff),
  days_between: (start: Moment, end: Moment) => end.serial - start.serial,
  date_trunc: checking(0, unitOf, dateTrunc),
  end_of_month(date: Moment, months = 0) {
    const { year, month } = date.plusMonths(months);
    return new Moment(year, month, daysInMonth(year, month));
  },
};
