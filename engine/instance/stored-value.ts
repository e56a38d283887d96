import { parse, stringify } from 'devalue';
import { StepwellError } from '../errors.ts';
import { MASK } from '../secrets.ts';

const LONGEST = 16 * 1024 * 1024;

/** A shorter secret may be part of other text by chance, so only a text that equals it is taken for it. */
const DISTINCT_LENGTH = 8;
const STAND_IN = /\uE000secret:(.*?)\uE000/gs;

let secrets = new Map<string, string>();

/** From now on this thread stores these parameters' names in place of their values, and gives the values back. */
export function withholdSecrets(values: Record<string, string>): void {
  secrets = new Map(Object.entries(values).filter(([, value]) => value));
}

/** The encoded form is a flat list, in which each text of the value is an entry. */
function mapTexts(encoded: string, change: (text: string) => string): string {
  const entries: unknown = JSON.parse(encoded);
  if (!Array.isArray(entries)) return encoded;
  return JSON.stringify(entries.map((entry) => (typeof entry === 'string' ? change(entry) : entry)));
}

function withoutSecrets(text: string): string {
  for (const [name, value] of secrets) {
    if (value.length >= DISTINCT_LENGTH || text === value) text = text.split(value).join(`\uE000secret:${name}\uE000`);
  }
  return text;
}

function withSecrets(text: string): string {
  return text.replace(STAND_IN, (_, name: string) => secrets.get(name) ?? MASK);
}

/** Copies a user's value into text. `what` names it in an error: `The checkpoint of reader "Numbers"`. */
export function encodeValue(value: unknown, what: string): string | null {
  if (value === null || value === undefined) return null;
  let text: string;
  try {
    text = stringify(value);
  } catch (error) {
    const { path, message } = error as { path?: string; message: string };
    throw new StepwellError(
      'unstorable-value',
      `${what} cannot be stored${path ? ` (at ${path})` : ''}: ${message}. ` +
        'Use plain objects, arrays, Maps, Sets, Dates, numbers and text; no functions or class instances.',
      { cause: error },
    );
  }
  if (text.length > LONGEST) {
    throw new StepwellError('unstorable-value', `${what} is larger than 16 MB. Keep a position in it, not the data.`);
  }
  return secrets.size > 0 ? mapTexts(text, withoutSecrets) : text;
}

export function decodeValue(text: string | null | undefined): unknown {
  if (text === null || text === undefined) return null;
  return parse(text.includes('\uE000') ? mapTexts(text, withSecrets) : text);
}

/** JSON for people and SQL queries to read; it does not decode back. */
export function readableJson(value: unknown): string {
  try {
    return JSON.stringify(value, (_, part: unknown) => {
      if (part instanceof Map) return Object.fromEntries(part);
      if (part instanceof Set) return [...part];
      return typeof part === 'bigint' ? String(part) : part;
    });
  } catch {
    return '"(a value that refers to itself)"';
  }
}
