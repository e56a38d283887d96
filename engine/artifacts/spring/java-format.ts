import { EOL } from 'node:os';
import { ConversionError } from '../../errors.ts';
import { readDate, whyNotDate } from '../../rows/dates.ts';
import { readNumber, whyNotNumber } from '../../rows/numbers.ts';

// Java's String.format, for values that may still be the text they were read as.

const SPECIFIER = /%(?:([1-9]\d{0,3})\$)?([-+ 0,(<]*)(\d{0,5})(?:\.(\d{1,2}))?(t[YymdHMSFT]|[sSdfn%])/;
const PIECES = new RegExp(`${SPECIFIER.source}|%[^a-zA-Z%]{0,9}[a-zA-Z]{0,2}|[^%]+`, 'g');

/** Where each part of a date stands in `2024-01-31T09:30:00`. */
const DATE_PARTS: Record<string, [number, number]> = {
  Y: [0, 4],
  y: [2, 4],
  m: [5, 7],
  d: [8, 10],
  F: [0, 10],
  H: [11, 13],
  M: [14, 16],
  S: [17, 19],
  T: [11, 19],
};

export function formatProblem(format: string): string | undefined {
  const unknown = [...format.matchAll(PIECES)].find((piece) => piece[0][0] === '%' && !piece[5])?.[0];
  return (
    unknown &&
    `"${unknown}" is not supported. Use %s, %d, %f, %tF and its parts, %n and %%, or write the aggregator as an artifact.`
  );
}

function numberWriter(
  flags: string,
  width: number,
  digits: number,
  locale: string,
  whole: boolean,
): (text: string) => string {
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, useGrouping: flags.includes(',') };
  const { format } = new Intl.NumberFormat(locale, options);
  return (text) => {
    const number = readNumber(text, { decimalMark: '.' });
    if (number === undefined) throw new ConversionError(`"${text}" ${whyNotNumber(text, { decimalMark: '.' })}`);
    if (whole && /\.\d*[1-9]/.test(number))
      throw new ConversionError(`"${text}" is not a whole number, which %d needs.`);
    const negative = number.startsWith('-');
    const [before, after] = negative
      ? flags.includes('(')
        ? ['(', ')']
        : ['-', '']
      : [/[+ ]/.exec(flags)?.[0] ?? '', ''];
    // Given as text, a number is rounded on its decimal digits, half away from zero.
    const size = format(number.replace('-', '') as `${number}`);
    return before + size.padStart(flags.includes('0') ? width - before.length - after.length : 0, '0') + after;
  };
}

function dateWriter(part: string): (text: string) => string {
  return (text) => {
    const date = readDate(text, {});
    if (date === undefined) throw new ConversionError(`"${text}" ${whyNotDate(text, {})}`);
    return `${date}T00:00:00`.slice(...DATE_PARTS[part]);
  };
}

export function compileFormat(format: string, locale = 'en'): (values: readonly string[]) => string {
  let [ordinary, last] = [0, 0];
  const pieces = [...format.matchAll(PIECES)].map(([text, position, flags, size, precision, conversion]) => {
    if (conversion === undefined) return text;
    if (conversion === 'n' || conversion === '%') return conversion === 'n' ? EOL : '%';
    const index = (last = position ? Number(position) - 1 : flags.includes('<') ? last : ordinary++);
    const width = Number(size);
    const whole = conversion === 'd';
    const convert = conversion.startsWith('t')
      ? dateWriter(conversion[1])
      : whole || conversion === 'f'
        ? numberWriter(flags, width, whole ? 0 : Number(precision ?? 6), locale.replace('_', '-'), whole)
        : (value: string) => (conversion === 'S' ? value.toUpperCase() : value).slice(0, Number(precision ?? Infinity));
    return (values: readonly string[]): string => {
      if (index >= values.length)
        throw new ConversionError(`The format needs a value number ${index + 1}, and the item has ${values.length}.`);
      const written = convert(values[index]);
      return flags.includes('-') ? written.padEnd(width) : written.padStart(width);
    };
  });
  return (values) =>
    pieces.reduce<string>((line, piece) => line + (typeof piece === 'string' ? piece : piece(values)), '');
}
