import { shortPath } from './paths.ts';

/** What stands for an unknown value, which is never shown as 0. */
export const UNKNOWN = '–';

type Maybe<Value> = Value | null | undefined;

const whole = new Intl.NumberFormat(undefined, { maximumFractionDigits: 0 });
const compact = new Intl.NumberFormat(undefined, { notation: 'compact', maximumSignificantDigits: 3 });
const tenths = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const exactClock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const dayAndClock = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});
const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const withZone = new Intl.DateTimeFormat(undefined, { dateStyle: 'full', timeStyle: 'long' });

export const formatCount = (count: Maybe<number>): string => (count == null ? UNKNOWN : whole.format(count));
export const formatCompact = (count: number): string => compact.format(count);
export const formatClock = (time: number): string => exactClock.format(time);
export const formatFullTime = (time: number): string => withZone.format(time);

/** `1 row`, `1,200 rows`. */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** `a, b and 3 more`. */
export function firstFew(names: string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${formatCount(names.length - most)} more` : '');
}

/** As much of a text as a grid's cell could show. */
export function oneLine(text: string): string {
  return text.slice(0, 500).replace(/\r?\n/g, '↵');
}

/** Rounds down, so that 100% means done. */
export function formatPercent(fraction: number): string {
  return `${Math.floor(fraction * 100)}%`;
}

export function formatDuration(milliseconds: Maybe<number>): string {
  if (milliseconds == null) return UNKNOWN;
  if (milliseconds < 1000) return `${Math.max(0, Math.floor(milliseconds))} ms`;
  if (milliseconds < 10_000) return `${tenths.format(Math.floor(milliseconds / 100) / 10)} s`;
  const seconds = Math.floor(milliseconds / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${formatCount(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

export function formatBytes(bytes: Maybe<number>): string {
  if (bytes == null) return UNKNOWN;
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${tenths.format(bytes / 1000 ** power)} ${units[power]}`;
}

/** A local time, as short as its distance from now allows. */
export function formatTime(time: number, now: number = Date.now()): string {
  const then = new Date(time);
  const today = new Date(now);
  if (then.toDateString() === today.toDateString()) return `Today ${clock.format(then)}`;
  return (then.getFullYear() === today.getFullYear() ? dayAndClock : day).format(then);
}

/** Parameters on one line, with files by name alone. */
export function formatParameters(parameters: Record<string, string>): string {
  return Object.entries(parameters)
    .map(([name, value]) => `${name}=${shortPath(value)}`)
    .join('  ');
}

export const DIALECTS = { jsl: 'JSL', spring: 'Spring' };
