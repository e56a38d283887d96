import { codeOf } from './codes.ts';

// XML 1.0, productions 4 and 4a, without the colon and the characters past U+FFFF.
const START =
  'A-Z_a-z\\xc0-\\xd6\\xd8-\\xf6\\xf8-\\u02ff\\u0370-\\u037d\\u037f-\\u1fff\\u2070-\\u218f\\u2c00-\\u2fef\\u3001-\\ud7ff\\uf900-\\ufdcf\\ufdf0-\\ufffd';
const PART = `\\u0300-\\u036f${START}\\d.\\xb7\\u203f\\u2040-`;
const NAME = `[${START}][${PART}]*`;
const QUALIFIED = new RegExp(`^(?:${NAME}:)?${NAME}$`);
const NOT_ALLOWED = new RegExp(`^[^${START}]|[^${PART}]|_(?=x[\\da-fA-F]{4})`, 'g');

/** A column's name as an element's: `Unit Price` is `Unit_x0020_Price`, as in SQL/XML. Our reader turns it back. */
export function elementName(column: string): string {
  return column.replace(NOT_ALLOWED, codeOf) || '_';
}

export function nameProblem(name: string): string | undefined {
  return QUALIFIED.test(name)
    ? undefined
    : `"${name}" is not an XML name. Use letters and digits, as in "order" or "ns:order".`;
}
