// Spring's `value,type,identifying`.

export const STRING = 'java.lang.String';
export const LOCAL_DATE = 'java.time.LocalDate';

const DAY = String.raw`\d{4}-\d\d-\d\d`;
const TIME = String.raw`\d\d:\d\d(:\d\d(\.\d+)?)?`;
const WHOLE = { pattern: /^[-+]?\d+$/, wanted: 'a whole number' };
const DECIMAL = { pattern: /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i, wanted: 'a number such as 12.5' };

const TYPES: Record<string, { pattern: RegExp; wanted: string }> = {
  [STRING]: { pattern: /^/, wanted: 'text' },
  'java.lang.Long': WHOLE,
  'java.lang.Integer': WHOLE,
  'java.lang.Short': WHOLE,
  'java.math.BigInteger': WHOLE,
  'java.lang.Double': DECIMAL,
  'java.lang.Float': DECIMAL,
  'java.math.BigDecimal': DECIMAL,
  'java.lang.Boolean': { pattern: /^(true|false)$/i, wanted: 'true or false' },
  [LOCAL_DATE]: { pattern: new RegExp(`^${DAY}$`), wanted: 'a date such as 2026-01-31, today or yesterday' },
  'java.time.LocalTime': { pattern: new RegExp(`^${TIME}$`), wanted: 'a time such as 21:00:00' },
  'java.time.LocalDateTime': { pattern: new RegExp(`^${DAY}T${TIME}$`), wanted: 'a time such as 2026-01-31T21:00:00' },
  'java.util.Date': { pattern: new RegExp(`^${DAY}(T${TIME}Z?)?$`), wanted: 'a time such as 2026-01-31T21:00:00Z' },
};

export interface TypedValue {
  value: string;
  type?: string;
  identifying?: boolean;
}

/** Only a Java class's full name counts as a type, so `id,name,date` and `Smith, John` stay whole. */
export function splitTypedValue(text: string): TypedValue {
  const suffix = /, ?(java\.[a-z]+\.[A-Z]\w*)(?:, ?(true|false|TRUE|FALSE))?$/.exec(text);
  if (!suffix) return { value: text };
  const [, type, flag] = suffix;
  return { value: text.slice(0, suffix.index), type, identifying: flag ? flag.toLowerCase() === 'true' : undefined };
}

/** What the value should have been, if it is not of the type. */
export function typeMismatch(value: string, type: string): string | undefined {
  if (!Object.hasOwn(TYPES, type)) return `of a type that Stepwell knows (${Object.keys(TYPES).join(', ')})`;
  return TYPES[type].pattern.test(value) && (type === STRING || !isImpossibleDay(value))
    ? undefined
    : TYPES[type].wanted;
}

/** Written as a year, month and day that do not exist together. */
export function isImpossibleDay(value: string): boolean {
  const [day] = new RegExp(`^${DAY}`).exec(value) ?? [];
  return day !== undefined && new Date(day).toJSON()?.slice(0, 10) !== day;
}

/** `today` and `yesterday` by the local calendar; any other text as it is. */
export function resolveDay(value: string, now = new Date()): string {
  const daysAgo = ['today', 'yesterday'].indexOf(value.trim().toLowerCase());
  if (daysAgo < 0) return value;
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo)).toISOString().slice(0, 10);
}
