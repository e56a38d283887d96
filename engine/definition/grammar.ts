import { didYouMean } from '../suggestion.ts';
import type { XmlElement } from './definition.ts';
import type { Reading } from './reading.ts';

export interface Shape {
  required?: readonly string[];
  optional?: readonly string[];
  /** Children of which there may be one at most. */
  single?: readonly string[];
  repeated?: readonly string[];
  text?: boolean;
}

export type Grammar = Record<string, Shape>;

// Both dialects have these.
export const ELEMENTS = ['step', 'flow', 'split', 'decision'];
export const TRANSITIONS = ['next', 'end', 'fail', 'stop'];
export const EXCEPTION_LISTS = ['skippable', 'retryable', 'no-rollback'].map((kind) => `${kind}-exception-classes`);

export function each<Entry>(names: readonly string[], entry: Entry): Record<string, Entry> {
  return Object.fromEntries(names.map((name) => [name, entry]));
}

export function childOf(element: XmlElement | undefined, name: string): XmlElement | undefined {
  return element?.children.find((child) => child.name === name);
}

export function childrenOf(element: XmlElement | undefined, ...names: string[]): XmlElement[] {
  return element?.children.filter((child) => names.includes(child.name)) ?? [];
}

function hint(name: string, known: readonly string[], verb: string): string {
  return didYouMean(name, known) || ` It ${verb} ${known.length > 0 ? known.join(', ') : 'none'}.`;
}

/** Checks one element's attributes and the names of its children. Gives the children that belong there. */
export function checkShape(element: XmlElement, shape: Shape, reading: Reading): XmlElement[] {
  const { required = [], optional = [], single = [], repeated = [] } = shape;
  const { name, attributes, place } = element;
  const known = [...required, ...optional];
  for (const attribute of Object.keys(attributes).filter((given) => !known.includes(given))) {
    const message = `<${name}> has no attribute "${attribute}".${hint(attribute, known, 'takes')}`;
    reading.error('unknown-attribute', message, place);
  }
  for (const attribute of required.filter((needed) => !Object.hasOwn(attributes, needed))) {
    reading.error('missing-attribute', `<${name}> needs the attribute "${attribute}".`, place);
  }
  if (!shape.text && element.text.trim() !== '') {
    const remedy = known.includes('value') ? 'Put it in value="...".' : 'Remove it, or make it a comment.';
    reading.error('stray-text', `<${name}> holds the text "${element.text.trim().slice(0, 40)}". ${remedy}`, place);
  }
  const allowed = [...single, ...repeated];
  const seen = new Set<string>();
  return element.children.filter((child) => {
    if (!allowed.includes(child.name)) {
      const message = `<${child.name}> does not belong in <${name}>.${hint(child.name, allowed, 'may hold')}`;
      reading.error('unknown-element', message, child.place);
      return false;
    }
    if (seen.has(child.name)) {
      reading.error('repeated-element', `<${name}> may hold only one <${child.name}>.`, child.place);
    }
    if (single.includes(child.name)) seen.add(child.name);
    return true;
  });
}
