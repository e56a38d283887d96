import { formulaError, type Source, type Span } from './tree.ts';

export interface Token extends Span {
  /** A `name` was in brackets or double quotes, and so is never a keyword. */
  kind: 'word' | 'name' | 'number' | 'text' | 'parameter' | 'symbol' | 'end';
  value: string;
}

const MAX_FORMULA_LENGTH = 100_000;

const WORD = '[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*(?:\\.[\\p{L}\\p{M}\\p{N}_]+)*';
const PLAIN: [Token['kind'], RegExp][] = [
  ['symbol', /<=|>=|<>|!=|==|\|\||&(?!&)|[-+*/%^=<>(),]/y],
  ['number', /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/iy],
  ['word', new RegExp(WORD, 'uy')],
  ['parameter', /\$[\p{L}_][\p{L}\p{N}_]*/uy],
];
const UNQUOTED_DATE = /(?:(?:19|20)\d\d([-/])\d\d\1\d\d|\d\d?([-/])\d\d?\2(?:19|20)\d\d)\b/y;
const CLOSERS: Record<string, string> = { "'": "'", '"': '"', '`': '`', '[': ']' };

const HINTS: [RegExp, string][] = [
  [/[‘’“”„]/, "Use straight single quotes around text: 'paid'."],
  [/&/, 'Write "and" for "&&".'],
  [/\|/, 'Write "or" for either, or "||" to join text.'],
  [/!/, 'Write "not", or "!=" for "differs from".'],
  [/;/, 'Separate arguments and columns with commas.'],
  [/[?:]/, 'For a choice, write if(condition, value, otherwise).'],
  [/\$/, 'A parameter is written $name, in letters, digits and underscores.'],
];

/** The text between quotes or brackets, in which a doubled closer stands for itself. */
function enclosed(source: Source, start: number): { value: string; end: number } {
  const { text } = source;
  const closer = CLOSERS[text[start]];
  let close = text.indexOf(closer, start + 1);
  while (close >= 0 && text[close + 1] === closer) close = text.indexOf(closer, close + 2);
  if (close < 0) {
    throw formulaError(`This ${text[start]} is never closed. Add a ${closer}.`, { source, start, end: start });
  }
  return { value: text.slice(start + 1, close).replaceAll(closer + closer, closer), end: close + 1 };
}

function tokenAt(source: Source, start: number): Token {
  const { text } = source;
  if (text[start] in CLOSERS) {
    return { kind: text[start] === "'" ? 'text' : 'name', source, start, ...enclosed(source, start) };
  }
  UNQUOTED_DATE.lastIndex = start;
  const date = UNQUOTED_DATE.exec(text)?.[0];
  if (date) {
    const message = `${date} would be arithmetic. For a date, write '${date}'; for a sum, put spaces around the signs.`;
    throw formulaError(message, { source, start, end: start });
  }
  for (const [kind, pattern] of PLAIN) {
    pattern.lastIndex = start;
    const found = pattern.exec(text)?.[0];
    if (found) return { kind, value: found.replace('$', ''), source, start, end: start + found.length };
  }
  const character = String.fromCodePoint(text.codePointAt(start)!);
  const hint =
    HINTS.find(([characters]) => characters.test(character))?.[1] ??
    "Put a column's name that holds it in brackets, or text in single quotes.";
  throw formulaError(`A formula cannot have "${character}" here. ${hint}`, { source, start, end: start });
}

export function tokenize(source: Source): Token[] {
  const { text } = source;
  if (text.length > MAX_FORMULA_LENGTH) {
    const message = `A formula may have ${MAX_FORMULA_LENGTH} characters. Move long lists to a file, and use lookup.`;
    throw formulaError(message, { source, start: MAX_FORMULA_LENGTH, end: text.length });
  }
  const tokens: Token[] = [];
  for (let at = 0; at < text.length;) {
    if (/\s/.test(text[at])) {
      at++;
    } else {
      const token = tokenAt(source, at);
      tokens.push(token);
      at = token.end;
    }
  }
  return [...tokens, { kind: 'end', value: '', source, start: text.length, end: text.length }];
}
