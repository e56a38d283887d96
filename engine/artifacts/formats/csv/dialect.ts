/** How cells are told apart. Plain JSON. */
export interface Dialect {
  /** Empty in a file of one column. */
  delimiter: string;
  /** Whether a space after the delimiter belongs to it. */
  spaced: boolean;
  /** One ASCII character, or empty. */
  quote: string;
  comment: string;
}

const NAMED = new Map(
  Object.entries({ tab: '\t', '\\t': '\t', space: ' ', comma: ',', semicolon: ';', pipe: '|', none: '' }),
);

/** The text that a `delimiter` or `quote` property stands for. */
export function spelledOut(value: string): string {
  return NAMED.get(value.toLowerCase()) ?? value;
}
