import { ConversionError } from '../../errors.ts';
import { fold } from './comparison.ts';

export const MAX_PATTERN_LENGTH = 2000;
const PIECES = /\\[%_\\]|./gsu;

function sourceOf(piece: string): string {
  return piece === '_' ? '.' : `\\u{${piece.codePointAt(piece[0] === '\\' ? piece.length - 1 : 0)!.toString(16)}}`;
}

/**
 * The test for a pattern of `like`. Each run between two `%` is matched at its first place and never tried again, so no
 * pattern can take long.
 */
export function likeTest(pattern: string): (text: string) => boolean {
  if (pattern.length > MAX_PATTERN_LENGTH) {
    throw new ConversionError(`A pattern may have ${MAX_PATTERN_LENGTH} characters.`);
  }
  const runs = [''];
  for (const piece of fold(pattern).match(PIECES) ?? []) {
    if (piece === '%') runs.push('');
    else runs[runs.length - 1] += sourceOf(piece);
  }
  runs[0] = `^${runs[0]}`;
  runs[runs.length - 1] += '$';
  const steps = runs.filter((run) => !['', '^', '$'].includes(run)).map((run) => new RegExp(run, 'gsu'));
  return (text) => {
    const folded = fold(text);
    let at = 0;
    for (const step of steps) {
      step.lastIndex = at;
      if (!step.test(folded)) return false;
      at = step.lastIndex;
    }
    return folded !== '';
  };
}
