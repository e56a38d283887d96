import { parse, stringify } from 'devalue';
import { StepwellError } from '../errors.ts';
import { StandIns } from '../secrets.ts';

const LONGEST = 16 * 1024 * 1024;

let standIns = new StandIns({});

/** From now on this thread stores these parameters' names in place of their values, and gives the values back. */
export function withholdSecrets(values: Record<string, string>): void {
  standIns = new StandIns(values);
}

/** The encoded form is a flat list, in which each text of the value is an entry, or a key of one. */
function mapTexts(encoded: string, change: (text: string) => string): string {
  const entries: unknown = JSON.parse(encoded);
  if (!Array.isArray(entries)) return encoded;
  const changed = entries.map((entry: unknown) => {
    if (typeof entry === 'string') return change(entry);
    if (entry === null || typeof entry !== 'object' || Array.isArray(entry)) return entry;
    return Object.fromEntries(Object.entries(entry).map(([key, index]) => [change(key), index]));
  });
  return JSON.stringify(changed);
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
  return standIns.isEmpty ? text : mapTexts(text, (part) => standIns.put(part));
}

export function decodeValue(text: string | null | undefined): unknown {
  if (text === null || text === undefined) return null;
  return parse(text.includes('\uE000') ? mapTexts(text, (part) => standIns.resolve(part)) : text);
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
