import type { Spelling } from './columns.ts';
import { lazyRegExp } from './lazy-regexp.ts';
import {
  type DateField,
  dateFormatProblem,
  isSerialFormat,
  MONTHS,
  orderOfPattern,
  parseDatePattern,
  type PatternPart,
} from './date-patterns.ts';
import { tidied } from './numbers.ts';

type Order = NonNullable<Spelling['dateOrder']>;
type Fields = Partial<Record<DateField, string>>;

const MAX_LENGTH = 100;
const ZONE = 'Z|UTC|GMT|(?:UTC|GMT)?[-+]\\d\\d(?::?\\d\\d)?';
const TIME =
  '(?:(?:T|,? |:| at )(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?' +
  `(?: ?(?<meridiem>[ap])\\.?m\\.?)?(?: ?(?<zone>${ZONE}))?)?`;
const WEEKDAY = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? )?';
const DAY = '(?<day>\\d\\d?)(?:st|nd|rd|th)?';
const NAME = '(?<month>\\p{L}{3,10})\\.?';

const spelled = (date: string): Pick<RegExp, 'exec'> => lazyRegExp(`^${WEEKDAY}${date}${TIME}$`, 'iu');

/** The commonest spelling, on any day that every year has. */
const SURELY_CANONICAL =
  /^[12]\d{3}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30))(?:T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)?$/;
const CLEAR_SPELLINGS = [
  spelled('(?<year>\\d{4})([-/.])(?<month>\\d\\d?|\\p{L}{3,10})\\2(?<day>\\d\\d?)'),
  spelled(`${DAY}(?:\\.? | of | de |[-/.])?${NAME}(?:,? | de |[-/.])?(?<year>\\d{4}|\\d\\d)`),
  spelled(`${NAME}[-/ ]${DAY}(?:, ?|[-/ ])(?<year>\\d{4}|\\d\\d)`),
  spelled('(?<year>\\d{4}) ?[年년] ?(?<month>\\d\\d?) ?[月월] ?(?<day>\\d\\d?) ?[日일]'),
  /^(?<year>(?:19|20)\d\d)(?<month>\d\d)(?<day>\d\d)(?:T?(?<hour>\d\d)(?<minute>\d\d)(?<second>\d\d)(?<zone>Z)?)?$/,
];
const SERIAL = /^\d{1,7}(?:[.,]\d+)?$/;
const NUMERIC = spelled('(?<a>\\d\\d?)(?<separator>[-/.]) ?(?<b>\\d\\d?)\\k<separator> ?(?<c>\\d{4}|\\d\\d?)');

let monthNames: [string, number][] | undefined;

/** A month's number, from its name or the start of it, in English or else in another western European language. */
function monthNumber(name: string): number {
  const start = name.toLowerCase();
  const english = MONTHS.findIndex((month) => month.toLowerCase().startsWith(start));
  if (english >= 0) return english + 1;
  monthNames ??= ['de', 'fr', 'es', 'it', 'nl', 'pt'].flatMap((language) => {
    const format = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' });
    return MONTHS.map((_, month): [string, number] => [format.format(Date.UTC(2000, month)).toLowerCase(), month + 1]);
  });
  const found = new Set(monthNames.filter(([known]) => known.startsWith(start)).map(([, month]) => month));
  return found.size === 1 ? [...found][0] : 0;
}

export function daysInMonth(year: number, month: number): number {
  if (month !== 2) return 30 + ((month + (month >> 3)) & 1);
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
}

export const twoDigits = (value: number): string => (value < 10 ? `0${value}` : String(value));

function inUtc(moment: string, zone: string | undefined): string {
  const offset = zone && /([-+])(\d\d):?(\d\d)?/.exec(zone);
  if (!offset) return moment;
  return new Date(`${moment}${offset[1]}${offset[2]}:${offset[3] ?? '00'}`).toJSON()?.slice(0, -5) ?? '';
}

function canonical(
  fields: Fields,
  yearText = fields.year!,
  monthText = fields.month!,
  dayText = fields.day,
): string | undefined {
  let year = Number(yearText);
  if (yearText.length <= 2) year += year < 50 ? 2000 : 1900;
  const month = monthText.length <= 2 ? Number(monthText) : monthNumber(monthText);
  const day = Number(dayText ?? 1);
  if (year < 1 || month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) return undefined;
  const date = `${String(year).padStart(4, '0')}-${twoDigits(month)}-${twoDigits(day)}`;
  if (fields.hour === undefined) return date;
  const { meridiem } = fields;
  let hour = Number(fields.hour);
  const minute = Number(fields.minute ?? 0);
  const second = Number(fields.second ?? 0);
  if (hour > (meridiem ? 12 : 23) || minute > 59 || second > 59) return undefined;
  if (meridiem) hour = (hour % 12) + (/^p/i.test(meridiem) ? 12 : 0);
  const moment = inUtc(`${date}T${twoDigits(hour)}:${twoDigits(minute)}:${twoDigits(second)}`, fields.zone);
  const fraction = fields.fraction?.replace(/0+$/, '');
  if (moment.length !== 19) return undefined;
  return fraction ? `${moment}.${fraction.padEnd(3, '0')}` : moment;
}

const tidy = (text: string): string => (text.length > MAX_LENGTH ? '' : tidied(text));

function inOrder(fields: Record<string, string>, order: Order, settled: Order | undefined): string | undefined {
  const { a, b, c, separator } = fields;
  if (order !== 'ymd') {
    if (c.length === 1) return undefined;
    return order === 'dmy' ? canonical(fields, c, b, a) : canonical(fields, c, a, b);
  }
  const yearFirst = a.length === 2 && c.length <= 2 && (separator === '-' || settled === 'ymd');
  return yearFirst ? canonical(fields, a, b, c) : undefined;
}

/** What a date such as `03/04/26` means in each order that people would write it in. Empty for any other text. */
export function dateReadings(text: string): Partial<Record<Order, string>> {
  const fields = NUMERIC.exec(tidy(text))?.groups;
  if (!fields) return {};
  const [dmy, mdy, ymd] = (['dmy', 'mdy', 'ymd'] as const).map((order) => inOrder(fields, order, undefined));
  return { dmy, mdy, ymd };
}

/** Days since 1899-12-30, which holds from March 1900. */
function fromSerial(text: string): string | undefined {
  const days = Number(text.replace(',', '.'));
  if (days < 61 || days >= 2_958_465) return undefined;
  const moment = new Date(Date.UTC(1899, 11, 30) + Math.round(days * 86_400) * 1000).toISOString();
  return moment.slice(0, Number.isInteger(days) ? 10 : 19);
}

function sourceOf(part: PatternPart, index: number, parts: readonly PatternPart[]): string {
  if (typeof part === 'string') return part.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const packed = typeof parts[index - 1] === 'object' || typeof parts[index + 1] === 'object';
  const number = packed && part.width > 1 ? '\\d\\d' : '\\d\\d?';
  const sources: Partial<Record<DateField, string>> = {
    year: part.width === 1 ? '\\d{4}|\\d\\d' : part.width === 2 ? '\\d\\d' : '\\d{4}',
    month: part.width > 2 ? '\\p{L}{3,10}' : number,
    weekday: '\\p{L}+',
    fraction: '\\d{1,9}',
    meridiem: '[ap]m',
    zone: ZONE,
  };
  return `(?<${part.field}>${sources[part.field] ?? number})`;
}

const formats = new Map<string, { regex: RegExp; order: Order | undefined } | null>();

function formatOf(pattern: string): { regex: RegExp; order: Order | undefined } | null {
  let format = formats.get(pattern);
  if (format === undefined) {
    const parts = dateFormatProblem(pattern) ? undefined : parseDatePattern(pattern);
    format = parts
      ? { regex: new RegExp(`^${parts.map(sourceOf).join('')}$`, 'iu'), order: orderOfPattern(parts) }
      : null;
    if (formats.size >= 100) formats.clear();
    formats.set(pattern, format);
  }
  return format;
}

const meanings = (readings: object): string[] => [...new Set(Object.values(readings).filter(Boolean))];

/**
 * The canonical text (`2024-01-31`, or `2024-01-31T09:30:00` if a time is given) of a date as people write it;
 * undefined if it is none, or is ambiguous. A time with an offset is moved to UTC.
 */
export function readDate(text: string, { dateFormat, dateOrder }: Spelling): string | undefined {
  if (!dateFormat && SURELY_CANONICAL.test(text)) return text;
  const plain = tidy(text);
  if (dateFormat && SERIAL.test(plain) && isSerialFormat(dateFormat)) return fromSerial(plain);
  const format = dateFormat ? formatOf(dateFormat) : null;
  const order = format?.order ?? dateOrder;
  const formatted = format?.regex.exec(plain)?.groups;
  if (formatted) return canonical(formatted);
  const numeric = NUMERIC.exec(plain)?.groups;
  if (numeric && order) return inOrder(numeric, order, order);
  for (const regex of numeric ? [] : CLEAR_SPELLINGS) {
    const fields = regex.exec(plain)?.groups;
    if (fields) return canonical(fields);
  }
  const possible = numeric ? meanings(dateReadings(plain)) : [];
  return possible.length === 1 ? possible[0] : undefined;
}

/** Why `readDate` gave nothing: the rest of a sentence that starts with the value. */
export function whyNotDate(text: string, { dateFormat, dateOrder }: Spelling): string {
  if (dateFormat) return `is not a date in the dateFormat ${dateFormat}.`;
  if (/^\s*\d{5}(?:[.,]\d+)?\s*$/.test(text)) {
    return `is not a date. If it counts days as Excel does, set the reader's dateFormat to "excel".`;
  }
  const possible = meanings(dateReadings(text));
  if (possible.length === 0) return "is not a date. Correct it, or set the reader's dateFormat to its spelling.";
  const remedy = "the reader's dateFormat, such as dd/MM/yyyy or MM/dd/yyyy.";
  if (!dateOrder) return `could be ${possible.join(' or ')}. Set ${remedy}`;
  const first = { dmy: 'day', mdy: 'month', ymd: 'year' }[dateOrder];
  return `is not a date in a file that puts the ${first} first. Correct it, or set ${remedy}`;
}
