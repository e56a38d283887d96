// A workbook spells a character that XML cannot hold as `_x0001_` (ECMA-376 part 1, 22.9.2.19).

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

/** `_x0001_` for one UTF-16 code unit. */
export function codeOf(unit: string): string {
  return `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;
}

/** Any text as XML content or an attribute's value. The result holds no control character. */
export function escapeText(text: string): string {
  return text.replace(SPECIAL, (character) => ENTITIES[character] ?? codeOf(character));
}

const CHARACTERS = Object.fromEntries(Object.entries(ENTITIES).map(([character, entity]) => [entity, character]));

/** Undoes `escapeText`. */
export function unescapeText(text: string): string {
  return decodeCodes(text.replace(/&[^;]+;/g, (entity) => CHARACTERS[entity]));
}

/** Turns each `_x0001_` back into its character. */
export function decodeCodes(text: string): string {
  if (!text.includes('_x')) return text;
  return text.replace(/_x([\da-fA-F]{4})_/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}
