/** A job parameter's share in a value. */
interface Mention {
  parameter: string;
  /** The parameter is all of the value, so the value's type is the parameter's. */
  whole: boolean;
  /** It has a default, or is itself another's default. */
  optional: boolean;
  /** The default's text, where that is known before a run. */
  fallback?: string;
}

/** An attribute's value after substitution. */
export interface Value {
  /** Whatever is still open counts as empty here. */
  text: string;
  /** It depends on something that is not known yet, so it cannot be judged. */
  open: boolean;
  mentions: readonly Mention[];
  /** In a Spring job, what an expression gave, where that is not text. */
  typed?: unknown;
}

export const MAX_VALUE_LENGTH = 2 ** 20;
export const EMPTY: Value = { text: '', open: false, mentions: [] };
export const OPEN: Value = { ...EMPTY, open: true };

export function literal(text: string): Value {
  return { ...EMPTY, text };
}

export function entryOf(table: Readonly<Record<string, string>>, name: string): Value {
  return Object.hasOwn(table, name) ? literal(table[name]) : EMPTY;
}

/** Properties built from one another would otherwise double their mentions at each turn. */
function distinct(mentions: Mention[]): Mention[] {
  return [...new Map(mentions.map((mention) => [JSON.stringify(mention), mention])).values()];
}

export function joined(parts: readonly Value[]): Value {
  const filled = parts.filter(({ text, open }) => open || text !== '');
  if (filled.length <= 1) return filled[0] ?? EMPTY;
  return {
    text: filled.map(({ text }) => text).join(''),
    open: filled.some(({ open }) => open),
    mentions: distinct(filled.flatMap(({ mentions }) => mentions.map((mention) => ({ ...mention, whole: false })))),
  };
}

/** The value, or the fallback where the value comes out empty. */
export function withFallback(value: Value, fallback: Value): Value {
  if (value.text !== '') return value;
  if (!value.open) return fallback;
  const mentions = distinct([
    ...value.mentions.map((mention) => ({
      ...mention,
      optional: true,
      fallback: mention.whole && !fallback.open ? fallback.text : undefined,
    })),
    ...fallback.mentions.map((mention) => ({ ...mention, optional: true })),
  ]);
  return { text: fallback.text, open: true, mentions };
}
