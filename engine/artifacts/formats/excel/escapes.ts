import { codeOf, decodeCodes } from '../xml/codes.ts';

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\t': '&#9;',
  '\n': '&#10;',
  '\r': '&#13;',
};

// oxlint-disable-next-line no-control-regex
const SPECIAL = /[&<>"\0-\x1f\ufffe\uffff\p{Surrogate}]|_(?=x[\da-fA-F]{4})/gu;

/** Any text as XML content or an attribute's value. The result holds no control character. */
export function escapeText(text: string): string {
  return text.replace(SPECIAL, (character) => ENTITIES[character] ?? codeOf(character));
}

const CHARACTERS = Object.fromEntries(Object.entries(ENTITIES).map(([character, entity]) => [entity, character]));

/** Undoes `escapeText`. */
export function unescapeText(text: string): string {
  return decodeCodes(text.replace(/&[^;]+;/g, (entity) => CHARACTERS[entity]));
}
