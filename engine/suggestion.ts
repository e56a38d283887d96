import { closest, distance } from 'fastest-levenshtein';

/** ` Did you mean "x"?` when a known name is a near miss of the given one, else nothing. */
export function didYouMean(name: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const lowered = known.map((candidate) => candidate.toLowerCase());
  const nearest = closest(name.toLowerCase(), lowered);
  const near = distance(name.toLowerCase(), nearest) <= Math.max(2, Math.floor(name.length / 3));
  return near ? ` Did you mean "${known[lowered.indexOf(nearest)]}"?` : '';
}
