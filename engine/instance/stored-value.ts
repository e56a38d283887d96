import { parse, stringify } from 'devalue';
import { StepwellError } from '../errors.ts';

const LONGEST = 16 * 1024 * 1024;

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
  return text;
}

export function decodeValue(text: string | null | undefined): unknown {
  return text === null || text === undefined ? null : parse(text);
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
