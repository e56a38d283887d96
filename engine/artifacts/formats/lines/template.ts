import { StepwellError } from '../../../errors.ts';

/** A place in a line for one cell. */
export interface Slot {
  /** A name, or a position from 0 among the writer's columns. */
  column: string | number;
  conversion: 's' | 'S' | 'd' | 'f';
  flags: string;
  width: number;
  precision: number | undefined;
}

export type Template = (string | Slot)[];

const SPECIFIER = /^%?([-+ 0,(]*)(\d{0,6})(?:\.(\d{1,3}))?([sSdf])$/;

function slotOf(column: Slot['column'], specifier: string): Slot {
  const [, flags, width, precision, conversion] = SPECIFIER.exec(specifier) ?? [];
  if (!conversion) {
    throw new StepwellError(
      'bad-property',
      `"${specifier}" is not a supported format. Use %s, %S, %d or %f, as in %-9s, %05d or %,12.2f.`,
    );
  }
  return {
    column,
    conversion: conversion as Slot['conversion'],
    flags,
    width: Number(width),
    precision: precision === undefined ? undefined : Number(precision),
  };
}

/** Reads `{name} owes {amount:%.2f}`. A doubled brace stands for itself. */
export function parseTemplate(text: string): Template {
  return [...text.matchAll(/\{\{|\}\}|\{([^{}]+?)(?::(%[^{}]*))?\}|[^{}]+|./gs)].map(([token, column, specifier]) => {
    if (column !== undefined) return slotOf(column, specifier ?? '%s');
    if (token !== '{' && token !== '}') return token === '{{' || token === '}}' ? token[0] : token;
    throw new StepwellError(
      'bad-property',
      `A "${token}" stands alone. Write {column}, or double the brace to print it.`,
    );
  });
}

/** Reads a format as Java's `String.format` takes it: `%-9s%2$8.2f`. */
export function parsePrintf(text: string): Template {
  let next = 0;
  return [...text.matchAll(/%(?:([1-9]\d*)\$)?([^a-zA-Z%]*[a-zA-Z%]?)|[^%]+/g)].map(([token, position, specifier]) => {
    if (specifier === undefined) return token;
    if (specifier === '%' || specifier === 'n') return specifier === 'n' ? '\n' : '%';
    return slotOf(position ? Number(position) - 1 : next++, `%${specifier}`);
  });
}

/** The digits of a canonical number without its sign, rounded half away from zero. */
function rounded(number: string, places: number): [whole: string, fraction: string] {
  const [whole, fraction = ''] = number.replace('-', '').split('.');
  if (fraction.length <= places) return [whole, fraction.padEnd(places, '0')];
  const units = BigInt(whole + fraction.slice(0, places)) + (fraction[places] >= '5' ? 1n : 0n);
  const digits = String(units).padStart(places + 1, '0');
  return [digits.slice(0, digits.length - places), digits.slice(digits.length - places)];
}

/** Lays out a cell. For `%d` and `%f`, `text` is a canonical number, or empty. */
export function formatSlot({ conversion, flags, width, precision }: Slot, text: string): string {
  let shown = text;
  if (conversion === 's' || conversion === 'S') {
    if (precision !== undefined) shown = [...text].slice(0, precision).join('');
    if (conversion === 'S') shown = shown.toUpperCase();
  } else if (text !== '') {
    const [whole, fraction] = rounded(text, conversion === 'd' ? 0 : (precision ?? 6));
    const body = (flags.includes(',') ? whole.replace(/\B(?=(\d{3})+$)/g, ',') : whole) + (fraction && `.${fraction}`);
    const positive = flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
    const [before, after = ''] = text[0] !== '-' ? [positive] : flags.includes('(') ? ['(', ')'] : ['-'];
    shown = before + body.padStart(flags.includes('0') ? width - before.length - after.length : 0, '0') + after;
  }
  return flags.includes('-') ? shown.padEnd(width) : shown.padStart(width);
}
