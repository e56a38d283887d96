import type { Spelling } from './columns.ts';
import { lazyRegExp } from './lazy-regexp.ts';

type Mark = '.' | ',';

/** The most digits that a number may have, written out in full. */
export const MAX_DIGITS = 1000;

const CANONICAL = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const CODES = 'USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD|kr\\.?|zł|Kč';
const CURRENCY = `(?:(?:US|AU|CA|NZ|HK|[RACS])?\\p{Sc}|${CODES})`;
const DRESSED = lazyRegExp(
  `^(?<before>[-+(]?) ?(?:${CURRENCY} ?)?(?<inside>[-+(]?) ?(?<body>[.,]?\\d(?:[\\d.,' ]*[\\d.])?)` +
    `(?:e(?<exponent>[-+]?\\d{1,4}))? ?(?<percent>%?)(?:${CURRENCY})? ?(?<after>[-+)]|CR|DR|)(?: ?${CURRENCY})?$`,
  'iu',
);
const SIGNS: Record<string, string> = { '': '', '+': '', CR: '', '-': '-', '()': '-', DR: '-' };

// Groups are of three digits, or of two and then three as in India.
function bodyPattern(mark: Mark): RegExp {
  const separator = mark === '.' ? "[,' ]" : "[.' ]";
  const grouped = `[1-9]\\d{0,2}(${separator})\\d{3}(?:\\2\\d{3})*|[1-9]\\d?(?:,\\d{2})+,\\d{3}`;
  return new RegExp(`^(\\d*|${mark === '.' ? grouped : grouped.split('|')[0]})(?:[${mark}](\\d*))?$`);
}

/** The commonest of those spellings, which are worth a short cut. */
const EVERYDAY = {
  '.': /^(-?)[$£€]?([1-9]\d{0,20}|[1-9]\d{0,2}(?:,\d{3}){1,6})(?:\.(\d{1,20}))?$/,
  ',': /^(-?)([1-9]\d{0,20}|[1-9]\d{0,2}(?:\.\d{3}){1,6})(?:,(\d{1,20}))?(?: ?€)?$/,
};

const BODIES = { '.': bodyPattern('.'), ',': bodyPattern(',') };

/** The canonical text of `digits`, with the point after the first `point` of them. */
function placePoint(sign: string, digits: string, point: number): string {
  const padded = '0'.repeat(Math.max(0, 1 - point)) + digits.padEnd(point, '0');
  const cut = Math.max(1, point);
  const whole = padded.slice(0, cut).replace(/^0+(?=\d)/, '');
  return (/[1-9]/.test(digits) ? sign : '') + whole + (cut < padded.length ? `.${padded.slice(cut)}` : '');
}

const LOOK_ALIKES: Record<string, string> = { '−': '-', '–': '-', '’': "'" };

/** Trimmed, with single spaces, and with ASCII for full-width digits and typographers' signs. */
export function tidied(text: string): string {
  if (!/[^!-~ ]| {2}/.test(text)) return text.trim();
  const narrow = text.replace(/[−–’\uff01-\uff5e]/g, (sign) => LOOK_ALIKES[sign] ?? sign.normalize('NFKC'));
  return narrow.trim().replace(/\s+/g, ' ');
}

/** What the text means under each decimal mark. */
export function numberReadings(text: string): Partial<Record<Mark, string>> {
  if (text.length > MAX_DIGITS || !/[\d０-９]/.test(text)) return {};
  const parts = DRESSED.exec(tidied(text))?.groups;
  const sign = parts && SIGNS[(parts.before + parts.inside + parts.after).toUpperCase()];
  if (!parts || sign === undefined) return {};
  const shift = Number(parts.exponent ?? 0) - (parts.percent ? 2 : 0);
  if (Math.abs(shift) + parts.body.length > MAX_DIGITS) return {};
  const under = (mark: Mark): string | undefined => {
    const match = BODIES[mark].exec(parts.body);
    if (!match || (parts.exponent && /\D/.test(match[1]))) return undefined;
    const whole = match[1].replace(/\D/g, '');
    return placePoint(sign, whole + (match[3] ?? ''), whole.length + shift);
  };
  return { '.': under('.'), ',': under(',') };
}

/** Digits with one point among them, which means something else where the decimal mark is a comma. */
export const POINTED = /^-?\d+\.\d+$/;

/** Whether `1.234` is one and a bit. */
export function readsPoint({ decimalMark, pointInDoubt }: Spelling): boolean {
  return decimalMark === '.' || (decimalMark === undefined && !pointInDoubt);
}

/** The canonical text (`-1200.50`) of a number as people write it; undefined if it is none, or is ambiguous. */
export function readNumber(text: string, spelling: Spelling): string | undefined {
  if (readsPoint(spelling) && text.length <= MAX_DIGITS && CANONICAL.test(text)) return text;
  const everyday = spelling.decimalMark && EVERYDAY[spelling.decimalMark].exec(text);
  if (everyday) {
    const [, sign, whole, fraction] = everyday;
    return sign + (whole.length > 3 ? whole.replace(/\D/g, '') : whole) + (fraction ? `.${fraction}` : '');
  }
  const readings = numberReadings(text);
  if (spelling.decimalMark) return readings[spelling.decimalMark];
  const { '.': withPoint, ',': withComma } = readings;
  if (withPoint === undefined || withComma === undefined || withPoint === withComma) return withPoint ?? withComma;
  return readsPoint(spelling) && !text.includes(',') ? withPoint : undefined;
}

/** Why `readNumber` gave nothing: the rest of a sentence that starts with the value. */
export function whyNotNumber(text: string, { decimalMark }: Spelling): string {
  const { '.': withPoint, ',': withComma } = numberReadings(text);
  if (withPoint === undefined && withComma === undefined) return 'is not a number.';
  if (decimalMark) {
    const other = decimalMark === '.' ? ',' : '.';
    return `is not a number in a file whose decimal mark is "${decimalMark}". Correct it, or set the reader's decimalMark to "${other}".`;
  }
  return `could be ${withPoint} or ${withComma}. Set the reader's decimalMark to "." or ",".`;
}

/** A double's shortest digits, never with an exponent. */
export function plainNumber(value: number): string {
  const text = String(value);
  if (!text.includes('e')) return text;
  const [mantissa, exponent] = text.split('e');
  return placePoint(value < 0 ? '-' : '', mantissa.replace(/\D/g, ''), 1 + Number(exponent));
}

/** A canonical number without the zeros that end its fraction. */
export function trimZeros(text: string): string {
  if (!text.includes('.')) return text;
  let end = text.length;
  while (text[end - 1] === '0') end--;
  return text.slice(0, text[end - 1] === '.' ? end - 1 : end);
}
