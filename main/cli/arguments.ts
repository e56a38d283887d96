import { InvalidArgumentError, Option } from 'commander';
import { Refusal } from '../../engine/errors.ts';
import { isImpossibleDay, resolveDay } from '../../engine/operator/typed-values.ts';

const HOUR = 3_600_000;
const UNITS: Record<string, number> = { h: HOUR, d: 24 * HOUR, w: 7 * 24 * HOUR, y: 365 * 24 * HOUR };

export function executionIdOf(word: string): number {
  if (/^\d{1,15}$/.test(word)) return Number(word);
  throw new Refusal('usage', `An execution is named by its number, not "${word}". "stepwell history" lists them.`);
}

/** `name=value` words. A word is never quoted back whole, because it may be part of a secret. */
export function assignments(words: string[]): Record<string, string> {
  const values = new Map<string, string>();
  for (const [index, word] of words.entries()) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    if (name === undefined) {
      const which = index === 0 ? 'The first value' : `The word after "${[...values.keys()].at(-1)}=..."`;
      throw new Refusal('usage', `${which} is not name=value. Put a value that holds spaces or * in quotes.`);
    }
    if (values.has(name))
      throw new Refusal(
        'usage',
        `"${name}" is given twice. Give it once, and put a pattern such as in/{a,b}.csv in quotes.`,
      );
    values.set(name, value);
  }
  return Object.fromEntries(values);
}

export function countOption(flags: string, description: string, largest = Number.MAX_SAFE_INTEGER): Option {
  return new Option(flags, description).argParser((word) => {
    if (/^\d+$/.test(word) && Number(word) <= largest) return Number(word);
    const range = largest === Number.MAX_SAFE_INTEGER ? '' : ` up to ${largest}`;
    throw new InvalidArgumentError(`It takes a whole number${range}.`);
  });
}

/** Takes a local day, a moment, or an age in days or with a unit. A day gives its start, or else its `end`. */
export function timeOption(flags: string, description: string, edge: 'start' | 'end' = 'start'): Option {
  return new Option(flags, description).argParser((word) => {
    const [, amount, unit] = /^(\d{1,5}) ?([hdwy]?)$/i.exec(word) ?? [];
    if (amount) return Math.max(0, Date.now() - Number(amount) * UNITS[unit.toLowerCase() || 'd']);
    const [, day, clock] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d.*))?$/.exec(resolveDay(word)) ?? [];
    const time = new Date(`${day}T${clock ?? (edge === 'end' ? '24:00' : '00:00')}`).getTime();
    if (!Number.isNaN(time) && !isImpossibleDay(day)) return time;
    throw new InvalidArgumentError(
      'It takes a date such as 2026-01-31, today, yesterday, or an age: 12h, 30d, 8w, 1y.',
    );
  });
}

export function setOption(): Option {
  return new Option('--set <property=value>', 'replace a job-level property; may be repeated').argParser(
    (word, earlier: string[] = []) => [...earlier, word],
  );
}
