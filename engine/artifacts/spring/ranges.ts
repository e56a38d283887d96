/** From `start` up to `end`, counted from 0. The last column may be open. */
export type Range = [start: number, end: number];

const RANGE = /^\s*([1-9]\d*)\s*(?:-\s*([1-9]\d*)\s*)?$/;

export function rangesProblem(written: readonly string[]): string | undefined {
  const bad = written.find((text) => {
    const [, first, last = Infinity] = RANGE.exec(text) ?? [];
    return !(Number(first) <= Number(last));
  });
  return bad === undefined ? undefined : `"${bad}" is not a range of characters such as 1-12.`;
}

/** A column that gives only its start runs up to the next one. */
export function parseRanges(written: readonly string[]): Range[] {
  const bounds = written.map((text) => text.split('-').map(Number));
  return bounds.map(([first, last]) => [
    first - 1,
    last ?? Math.min(...bounds.map(([other]) => (other > first ? other - 1 : Infinity))),
  ]);
}
