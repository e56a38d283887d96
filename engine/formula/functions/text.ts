import { ConversionError } from '../../errors.ts';
import { fold } from '../values/comparison.ts';
import { limitLength } from '../values/value.ts';
import type { Library } from './library.ts';

const SURROGATE = /[\ud800-\udfff]/;

/** The position `count` characters after `from`. Characters are code points, so that an emoji is never cut in two. */
function advance(text: string, from: number, count: number): number {
  let at = from;
  for (let left = count; left > 0 && at < text.length; left--) at += (text.charCodeAt(at) & 0xfc00) === 0xd800 ? 2 : 1;
  return at;
}

function length(text: string): number {
  return SURROGATE.test(text) ? [...text].length : text.length;
}

function counted(count: number): number {
  if (count < 0) throw new ConversionError(`A count of characters cannot be ${count}.`);
  return count;
}

function substr(text: string, start: number, count = text.length): string {
  if (start === 0) throw new ConversionError('Characters are counted from 1, so substr cannot start at 0.');
  const from = advance(text, 0, start > 0 ? start - 1 : length(text) + start);
  return text.slice(from, advance(text, from, counted(count)));
}

function ltrim(text: string, characters?: string): string {
  if (characters === undefined) return text.trimStart();
  let at = 0;
  for (const character of text) {
    if (!characters.includes(character)) break;
    at += character.length;
  }
  return text.slice(at);
}

const reverse = (text: string): string => [...text].reverse().join('');

function rtrim(text: string, characters?: string): string {
  return characters === undefined ? text.trimEnd() : text.slice(0, ltrim(reverse(text), characters).length);
}

function repeat(text: string, count: number): string {
  limitLength(text.length * counted(count));
  return text.repeat(count);
}

function filling(text: string, wanted: number, filler: string): string {
  const missing = wanted - length(text);
  if (missing <= 0 || text === '' || filler === '') return '';
  return substr(repeat(filler, Math.ceil(missing / length(filler))), 1, missing);
}

/** Like `fold`, but a part's own spaces count. */
const foldPart = (text: string): string => fold(`.${text}.`).slice(1, -1);

function holds(text: string, part: string, test: 'includes' | 'startsWith' | 'endsWith'): boolean {
  if (part === '') return false;
  const key = fold(part);
  return key.length === part.length ? fold(text)[test](key) : foldPart(text)[test](foldPart(part));
}

function splitPart(text: string, separator: string, number: number): string {
  if (number === 0) throw new ConversionError('Parts are counted from 1, so split_part has no part 0.');
  if (separator === '') return Math.abs(number) === 1 ? text : '';
  if (number < 0) return text.split(separator).at(number) ?? '';
  let start = 0;
  for (let part = 1; part < number; part++) {
    const found = text.indexOf(separator, start);
    if (found < 0) return '';
    start = found + separator.length;
  }
  const end = text.indexOf(separator, start);
  return text.slice(start, end < 0 ? text.length : end);
}

function replace(text: string, old: string, replacement: string): string {
  if (old === '') return text;
  let result = '';
  let from = 0;
  for (let at = text.indexOf(old); at >= 0; at = text.indexOf(old, from)) {
    result += text.slice(from, at) + replacement;
    limitLength(result.length);
    from = at + old.length;
  }
  return result + text.slice(from);
}

export const library: Library = {
  upper: (text: string) => text.toUpperCase(),
  lower: (text: string) => text.toLowerCase(),
  // After an apostrophe, only a name such as O'Neil starts a new word.
  proper: (text: string) =>
    text.toLowerCase().replace(/(?<![\p{L}\p{M}\d]['’]?)\p{L}|(?<=\b[odl]['’])\p{L}/gu, (first) => first.toUpperCase()),
  trim: (text: string, characters?: string) =>
    characters === undefined ? text.trim() : rtrim(ltrim(text, characters), characters),
  ltrim,
  rtrim,
  squeeze: (text: string) => text.trim().replace(/\s+/g, ' '),
  unaccent: (text: string) =>
    text
      .normalize('NFD')
      .replace(/[\u0300-\u036f]/g, '')
      .normalize('NFC'),
  length,
  left: (text: string, count = 1) => text.slice(0, advance(text, 0, counted(count))),
  right: (text: string, count = 1) => text.slice(advance(text, 0, length(text) - counted(count))),
  substr,
  find(part: string, text: string) {
    // The dotted capital I is the one letter that grows when it is made small.
    const small = (written: string): string => written.replaceAll('İ', 'i').toLowerCase();
    const at = part === '' ? -1 : small(text).indexOf(small(part));
    return at < 0 ? 0 : length(text.slice(0, at)) + 1;
  },
  contains: (text: string, part: string) => holds(text, part, 'includes'),
  starts_with: (text: string, part: string) => holds(text, part, 'startsWith'),
  ends_with: (text: string, part: string) => holds(text, part, 'endsWith'),
  exact: (a: string, b: string) => a === b,
  replace,
  split_part: splitPart,
  lpad: (text: string, wanted: number, filler = ' ') => filling(text, wanted, filler) + text,
  rpad: (text: string, wanted: number, filler = ' ') => text + filling(text, wanted, filler),
  repeat,
  reverse,
  concat_ws(separator: string, ...texts: string[]) {
    limitLength(texts.reduce((total, text) => total + text.length + separator.length, 0));
    return texts.filter((text) => text.trim() !== '').join(separator);
  },
  char(code: number) {
    if (code < 1 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
      throw new ConversionError(`No character has the number ${code}.`);
    }
    return String.fromCodePoint(code);
  },
};
