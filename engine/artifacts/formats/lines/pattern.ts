import { StepwellError } from '../../../errors.ts';

const QUOTED = String.raw`[^"\\]*(?:\\.[^"\\]*)*`;
// A server logs whatever a client sent, so a request that is not `GET /path HTTP/1.1` is kept whole, as the path.
const REQUEST = String.raw`(?:(?<method>[A-Z]+) )?(?<path>(?:[^"\\]|\\.)*?)(?: (?<protocol>HTTP/[\d.]+))?`;
const COMMON =
  String.raw`^(?<host>\S+) (?:-|(?<identity>\S+)) (?:-|(?<user>[^[]+)) \[(?<time>[^\]]+)\] ` +
  String.raw`"${REQUEST}" (?<status>\d{3}) (?:-|(?<bytes>\d+))`;

export const PRESETS = {
  common: String.raw`${COMMON}(?:\s|$)`,
  combined: String.raw`${COMMON} "(?:-|(?<referrer>${QUOTED}))" "(?:-|(?<agent>${QUOTED}))"`,
};

export interface LinePattern {
  regex: RegExp;
  names: string[];
  /** The number of each name's group. */
  groups: number[];
}

const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?P?<([^=!>][^>]*)>|(?!\?))/gs;

/** Compiles a JavaScript regular expression. Python's `(?P<name>` and a leading `(?i)` are understood too. */
export function compilePattern(pattern: string): LinePattern {
  const [, lead = '', source] = /^(\(\?i\))?(.*)$/s.exec(pattern)!;
  const flags = `s${lead ? 'i' : ''}${/\\p\{/i.test(source) ? 'u' : ''}`;
  const names: string[] = [];
  const groups: number[] = [];
  let count = 0;
  // A match with names takes longer to build, so they stay only where the pattern refers back to one.
  const keepNames = source.includes('\\k<');
  const plain = source.replace(TOKEN, (token, name: string | undefined) => {
    if (token[0] === '(') count++;
    if (name === undefined) return token;
    if (names.includes(name)) throw new StepwellError('bad-property', `The group "${name}" is named twice.`);
    names.push(name);
    groups.push(count);
    return keepNames ? `(?<${name}>` : '(';
  });
  let regex: RegExp;
  try {
    regex = new RegExp(plain, flags);
  } catch (error) {
    const why = (error as Error).message.split(': ').at(-1)!.toLowerCase();
    throw new StepwellError('bad-property', `This is not a valid regular expression: ${why}.`, { cause: error });
  }
  if (names.length > 0) return { regex, names, groups };
  throw new StepwellError('bad-property', 'The pattern needs a named group for each column, as in (?<status>\\d+).');
}
