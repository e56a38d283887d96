import { ConversionError, StepwellError } from '../../errors.ts';
import { finishesWithin } from '../../time-limit.ts';
import { MAX_PATTERN_LENGTH } from '../values/like.ts';
import { limitedText, limitLength, MAX_TEXT_LENGTH } from '../values/value.ts';
import { type Implementation, type Library, remembering } from './library.ts';
import { safeLength } from './regex-cost.ts';

const TIME_LIMIT_SECONDS = 2;

interface Pattern {
  regex: RegExp;
  safeLength: number;
}

function compile(source: string, flags: string): Pattern {
  if (!/^[gims]*$/.test(flags)) throw new ConversionError(`"${flags}" are not flags of a regex. Use i, m or s.`);
  if (source.length > MAX_PATTERN_LENGTH)
    throw new ConversionError(`A regex may have ${MAX_PATTERN_LENGTH} characters.`);
  // Other tools let any sign be escaped, and take flags at the start.
  const [, inline = '', rest] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(source)!;
  const portable = rest.replace(/\\([^])/g, (escape, sign: string) =>
    /[ -/:-@_`~]/.test(sign) ? `\\x${sign.charCodeAt(0).toString(16)}` : escape,
  );
  try {
    const regex = new RegExp(portable, [...new Set(`gu${flags}${inline}`)].join(''));
    return { regex, safeLength: safeLength(regex) };
  } catch (error) {
    const reason = (error as Error).message.split(': ').at(-1);
    throw new ConversionError(`"${source}" is not a regular expression: ${reason}.`);
  }
}

const patternsOf = remembering((flags) => remembering((source) => compile(source, flags)));

/** A watched match can be ended, but takes a thousand times as long to start, so most are shown to need no watch. */
function watched<Result>(source: string, text: string, match: () => Result): Result {
  let result!: Result;
  if (!finishesWithin(TIME_LIMIT_SECONDS, () => (result = match()))) {
    // Not a DataError: whether a row is rejected must never depend on the speed of the machine.
    throw new StepwellError(
      'slow-regex',
      `The regex "${source}" did not finish in ${TIME_LIMIT_SECONDS} seconds on "${text.slice(0, 80)}". ` +
        'Rewrite it so that no repeated part, as in (a+)+, can match the same text in several ways.',
    );
  }
  return result;
}

function exec(text: string, source: string, flags: string): RegExpExecArray | null {
  const { regex, safeLength } = patternsOf(flags)(source);
  regex.lastIndex = 0;
  return text.length <= safeLength ? regex.exec(text) : watched(source, text, () => regex.exec(text));
}

const templateOf = remembering((replacement) =>
  // Only groups are special: `$&` and the like, which JavaScript would expand, stay text.
  replacement.replace(/[\\$](\d)|\\\\|\$(?!<\w+>)/g, (found, group?: string) => {
    if (group === undefined) return found === '$' ? '$$' : '\\';
    return group === '0' ? '$&' : `$0${group}`;
  }),
);

function checked(flagsAt: number, implementation: Implementation): Implementation {
  implementation.check = (...values) => {
    patternsOf(values[flagsAt] ?? '')(values[1] ?? '');
  };
  return implementation;
}

export const library: Library = {
  regex_match: checked(2, (text: string, source: string, flags = '') => {
    const { regex, safeLength } = patternsOf(flags)(source);
    regex.lastIndex = 0;
    return text.length <= safeLength ? regex.test(text) : watched(source, text, () => regex.test(text));
  }),
  regex_extract: checked(3, (text: string, source: string, group?: number, flags = '') => {
    const match = exec(text, source, flags);
    if (!match) return '';
    if (group !== undefined && (group < 0 || group >= match.length)) {
      throw new ConversionError(`The regex "${source}" has no group ${group}.`);
    }
    return match[group ?? Math.min(1, match.length - 1)] ?? '';
  }),
  regex_replace: checked(3, (text: string, source: string, replacement: string, flags = '') => {
    const { regex, safeLength } = patternsOf(flags)(source);
    const replace = (): string => {
      // Only what could grow past the limit is counted first.
      if (text.length * replacement.length > MAX_TEXT_LENGTH) {
        const groups = replacement.match(/[$\\][\d<]/g)?.length ?? 0;
        limitLength(Math.max((text.match(regex)?.length ?? 0) * replacement.length, groups * text.length));
      }
      return text.replace(regex, templateOf(replacement));
    };
    return limitedText(text.length <= safeLength ? replace() : watched(source, text, replace));
  }),
};
