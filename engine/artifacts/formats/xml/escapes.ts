import { ConversionError } from '../../../errors.ts';

const FORBIDDEN = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
// A parser would turn a CR into LF, and in an attribute any of the three into a space.
export const IN_TEXT = /[&<>\r]/g;
export const IN_ATTRIBUTE = /[&<>"\t\n\r]/g;

export function escape(text: string, special: RegExp, column: string): string {
  const forbidden = FORBIDDEN.exec(text)?.[0];
  if (forbidden) {
    const code = forbidden.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    throw new ConversionError(
      `The value in column "${column}" holds the character U+${code}, which XML does not allow. Remove it in a transform.`,
    );
  }
  return text.replace(special, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
}

export function textElement(tag: string, text: string, column: string): string {
  return `<${tag}${looksIndented(text) ? ' xml:space="preserve"' : ''}>${escape(text, IN_TEXT, column)}</${tag}>`;
}

/** Text that a program has put on lines of its own, to indent it. */
export function looksIndented(text: string): boolean {
  return text[0] === '\n' && /\n[ \t]*$/.test(text);
}
