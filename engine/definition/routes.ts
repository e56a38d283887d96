import type { Place } from '../errors.ts';
import type { XmlElement } from './definition.ts';
import { type Element, allElements } from './model.ts';
import type { Reading } from './reading.ts';

/** A transition whose target is known. `from` is the id of the element that it leaves. */
export interface Route {
  from: string;
  to: string;
  kind: 'attribute' | 'element' | 'restart';
  place: Place;
}

export function idOf({ attributes, place }: XmlElement, reading: Reading): string {
  const id = attributes.id?.trim();
  if (id !== undefined && !/^[\p{L}_][\p{L}\p{M}\p{N}_.-]*$/u.test(id)) {
    const message = `"${id}" cannot be an id. Start with a letter, and use only letters, digits, "_", "-" and ".".`;
    reading.error('bad-value', message, place);
  }
  return id ?? '';
}

export function checkIds(elements: readonly Element[], reading: Reading): void {
  const first = new Map<string, Place>();
  for (const { id, place } of allElements(elements)) {
    const earlier = first.get(id);
    if (!earlier) first.set(id, place);
    else if (id) reading.error('duplicate-id', `The id "${id}" is already used on line ${earlier.line}.`, place);
  }
}

/** For each element's id, the ids of the elements that stand beside it. */
function siblingsIn(elements: readonly Element[]): Map<string, Set<string>> {
  const groups = allElements(elements).flatMap((element) =>
    element.kind === 'flow' ? [element.elements] : element.kind === 'split' ? [element.flows] : [],
  );
  return new Map(
    [elements, ...groups].flatMap((group) => {
      const ids = new Set(group.map(({ id }) => id));
      return group.map(({ id }) => [id, ids] as const);
    }),
  );
}

/** Rule V5: a transition leads to a sibling, and a restart begins at an element of the job itself. */
export function checkTargets(elements: readonly Element[], routes: readonly Route[], reading: Reading): void {
  const siblings = siblingsIn(elements);
  const topLevel = new Set(elements.map(({ id }) => id));
  for (const { from, to, kind, place } of routes) {
    const allowed = (kind === 'restart' ? topLevel : siblings.get(from)) ?? topLevel;
    if (allowed.has(to)) continue;
    if (!siblings.has(to)) {
      const hint = reading.suggest(to, () => allowed);
      reading.error('unknown-target', `There is no step, flow, split or decision "${to}".${hint}`, place);
    } else if (kind === 'restart') {
      reading.error('unknown-target', `A restart cannot begin at "${to}", inside a flow. Name the flow.`, place);
    } else {
      const message = `"${from}" cannot lead to "${to}": a transition stays within its own job or flow.`;
      reading.error('unknown-target', message, place);
    }
  }
}
