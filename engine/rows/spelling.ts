import type { Spelling } from './columns.ts';
import { dateReadings } from './dates.ts';
import { numberReadings, readsPoint } from './numbers.ts';

export interface SpellingHints {
  /** The reader's properties, which settle the matter. */
  decimalMark?: '.' | ',';
  dateFormat?: string;
  /** The file's separator. Semicolons are what spreadsheets use where the decimal mark is a comma. */
  delimiter?: string;
}

/** Of a cell that has a kind, and of a number that a formula prints. */
export const CANONICAL: Spelling = { decimalMark: '.' };

type Sample = readonly (readonly string[])[];

/** `192.168.100.200` could be read as a number with points between its thousands. */
const NETWORK_ADDRESS = /^\s*(?:[12]?\d?\d\.){3}[12]?\d?\d\s*$/;

function settleMark(sample: Sample, delimiter: string | undefined): Spelling {
  // The columns that hold a number which only a point explains, only a comma, or either (`1.234`).
  const points = new Set<number>();
  const commas = new Set<number>();
  const doubtful = new Set<number>();
  for (const cells of sample) {
    cells.forEach((cell, column) => {
      if (points.has(column) || !/\d[.,]\d/.test(cell) || NETWORK_ADDRESS.test(cell)) return;
      const { '.': withPoint, ',': withComma } = numberReadings(cell);
      if (withPoint && !withComma) points.add(column);
      else if (withComma && !withPoint) commas.add(column);
      else if (withPoint && cell.includes('.')) doubtful.add(column);
    });
  }
  const semicolons = delimiter?.trim() === ';';
  if (commas.size === 0) return points.size > 0 ? { decimalMark: '.' } : semicolons ? { pointInDoubt: true } : {};
  // Elsewhere than between semicolons, a `1,2` may be a list, and says nothing of another column's `1.005`.
  const explained = (columns: Set<number>): boolean => [...doubtful].every((column) => columns.has(column));
  if (points.size === 0) return semicolons || explained(commas) ? { decimalMark: ',' } : { pointInDoubt: true };
  return delimiter?.trim() === ',' && explained(points) ? {} : { pointInDoubt: true };
}

function settleOrder(sample: Sample, continental: boolean): Spelling {
  const shown = new Set<string>();
  let onlyDotted: boolean | undefined;
  for (const cells of sample) {
    for (const cell of cells) {
      // A sort code or a version, such as 20-11-05 or 1.13.10, looks like a date with a short year.
      if (!/^\s*\d\d?(?:\/\d\d?\/\d\d|[-.] ?\d\d?[-.] ?\d{4}|\.\d\d\.\d\d\b)/.test(cell)) continue;
      const { dmy, mdy } = dateReadings(cell);
      if (!dmy && !mdy) continue;
      onlyDotted = (onlyDotted ?? true) && /^\s*\d+\./.test(cell);
      if (!mdy) shown.add('dmy');
      else if (!dmy && !/^\s*\d+\.\d+\.\d\d\b/.test(cell)) shown.add('mdy');
    }
  }
  if (shown.size === 1) return { dateOrder: shown.has('dmy') ? 'dmy' : 'mdy' };
  return shown.size === 0 && onlyDotted && continental ? { dateOrder: 'dmy' } : {};
}

/** How a file spells numbers and dates, as far as its first rows show beyond doubt. The result is plain JSON. */
export function settleSpelling(sample: Sample, { decimalMark, dateFormat, delimiter }: SpellingHints = {}): Spelling {
  const numbers = decimalMark ? { decimalMark } : settleMark(sample, delimiter);
  const continental = numbers.decimalMark === ',' || delimiter?.trim() === ';';
  return { ...numbers, ...(dateFormat ? { dateFormat } : settleOrder(sample, continental)) };
}

/** For text that may come from any of these. What they disagree on is left open. */
export function commonSpelling(spellings: readonly Spelling[]): Spelling {
  const isShared = spellings.every((spelling) => spelling.decimalMark === spellings[0].decimalMark);
  const decimalMark = isShared ? spellings[0]?.decimalMark : undefined;
  const dated = spellings.filter(({ dateOrder, dateFormat }) => dateOrder ?? dateFormat);
  const datesAgree = new Set(dated.map(({ dateOrder, dateFormat }) => dateFormat ?? dateOrder)).size === 1;
  return {
    ...(decimalMark ? { decimalMark } : !spellings.every(readsPoint) && { pointInDoubt: true }),
    ...(datesAgree && { dateOrder: dated[0].dateOrder, dateFormat: dated[0].dateFormat }),
  };
}
