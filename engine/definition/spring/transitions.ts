import type { Element, Transition } from '../model.ts';
import type { Reading } from '../reading.ts';

const count = (pattern: string, sign: string): number => pattern.split(sign).length - 1;

/** Rule G10: the most specific first. */
export function bySpecificity({ on: a }: Transition, { on: b }: Transition): number {
  const [starsA, starsB] = [count(a, '*'), count(b, '*')];
  return (
    Math.sign(starsA) - Math.sign(starsB) ||
    starsB - starsA ||
    count(a, '?') - count(b, '?') ||
    b.length - a.length ||
    (a < b ? -1 : 1)
  );
}

/** Rule G11. */
export function checkReachable(elements: readonly Element[], reading: Reading): void {
  const byId = new Map(elements.map((element) => [element.id, element]));
  const reached = new Set(elements.slice(0, 1));
  for (const { next, transitions } of reached) {
    for (const id of [next, ...transitions.map((way) => (way.kind === 'next' ? way.to : way.restart))]) {
      const target = id === undefined ? undefined : byId.get(id);
      if (target) reached.add(target);
    }
  }
  for (const { id, place } of elements.filter((element) => !reached.has(byId.get(element.id)!))) {
    reading.error('unreachable', `Nothing leads to "${id}". Name it in a "next", or remove it.`, place);
  }
}
