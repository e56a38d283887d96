import type { Spelling } from './columns.ts';

export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

export type DateField =
  | 'year'
  | 'month'
  | 'day'
  | 'weekday'
  | 'hour'
  | 'minute'
  | 'second'
  | 'fraction'
  | 'meridiem'
  | 'zone';

/** A field and how many letters stood for it, or text that stands for itself. */
export type PatternPart = { field: DateField; width: number } | string;

const LETTERS: Record<string, DateField> = {
  y: 'year',
  Y: 'year',
  M: 'month',
  m: 'minute',
  d: 'day',
  D: 'day',
  E: 'weekday',
  H: 'hour',
  h: 'hour',
  s: 'second',
  S: 'fraction',
  a: 'meridiem',
  X: 'zone',
  Z: 'zone',
};

const STRFTIME: Record<string, string> = {
  Y: 'yyyy',
  y: 'yy',
  m: 'MM',
  b: 'MMM',
  B: 'MMMM',
  d: 'dd',
  a: 'EEE',
  A: 'EEEE',
  H: 'HH',
  I: 'hh',
  M: 'mm',
  S: 'ss',
  f: 'SSSSSS',
  p: 'a',
  z: 'Z',
};

const ORDERS: Record<string, string> = { dmy: 'd/M/y', mdy: 'M/d/y', ymd: 'y/M/d' };
const MAX_PATTERN = 100;

function partOf(token: string): PatternPart | undefined {
  if (token[0] === "'") return token.slice(1, -1) || "'";
  if (/^am\/pm$/i.test(token)) return { field: 'meridiem', width: 1 };
  const letters = token[0] === '%' ? STRFTIME[token[1]] : token;
  if (letters === undefined) return undefined;
  if (!/^[a-z]/i.test(letters) || letters === 'T') return letters;
  const field = LETTERS[letters[0]];
  return field && { field: field === 'day' && letters.length > 2 ? 'weekday' : field, width: letters.length };
}

/** Reads a pattern as Java, Excel or strftime would have it: `dd/MM/yyyy`, `DD/MM/YYYY`, `dd/mm/yyyy`, `%d/%m/%Y`. */
export function parseDatePattern(pattern: string): PatternPart[] | undefined {
  if (pattern.length > MAX_PATTERN) return undefined;
  const order = pattern.trim().toLowerCase();
  const tokens = (Object.hasOwn(ORDERS, order) ? ORDERS[order] : pattern).match(
    /'[^']*'|%.|AM\/PM|am\/pm|([a-zA-Z])\1*|[^a-zA-Z'%]+|./g,
  );
  const parts = (tokens ?? []).map(partOf);
  if (!parts.every((part) => part !== undefined)) return undefined;
  const fields = parts.filter((part) => typeof part !== 'string');
  // As in Excel, M is the minute after an hour or before a second, and otherwise the month.
  fields.forEach((part, index) => {
    const before = fields[index - 1]?.field;
    if (part.field === 'fraction' && before === 'minute') part.field = 'second';
    if (part.field !== 'month' && part.field !== 'minute') return;
    part.field = before === 'hour' || fields[index + 1]?.field === 'second' ? 'minute' : 'month';
  });
  return fields.length > 0 ? parts : undefined;
}

/** The order in which a pattern has its day, month and year. */
export function orderOfPattern(parts: readonly PatternPart[]): Spelling['dateOrder'] {
  const order = parts
    .map((part) => (typeof part !== 'string' && ['day', 'month', 'year'].includes(part.field) ? part.field[0] : ''))
    .join('');
  return order === 'dmy' || order === 'mdy' || order === 'ymd' ? order : undefined;
}

/** A `dateFormat` of `excel` says that dates are a spreadsheet's counts of days, such as 45322. */
export function isSerialFormat(pattern: string): boolean {
  return pattern.trim().toLowerCase() === 'excel';
}

/** What is wrong with a pattern for reading dates, if anything: the `check` of a reader's `dateFormat`. */
export function dateFormatProblem(pattern: string): string | undefined {
  if (isSerialFormat(pattern)) return undefined;
  const fields = parseDatePattern(pattern)?.flatMap((part) => (typeof part === 'string' ? [] : [part.field])) ?? [];
  if (fields.includes('year') && fields.includes('month') && new Set(fields).size === fields.length) return undefined;
  return `"${pattern}" is not a date format. Write one such as dd/MM/yyyy, MM/dd/yy or yyyyMMdd HH:mm:ss.`;
}
