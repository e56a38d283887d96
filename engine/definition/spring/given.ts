import { createHash } from 'node:crypto';
import type { Place } from '../../errors.ts';
import type { XmlElement } from '../definition.ts';
import type { ArtifactRef, Injected } from '../model.ts';
import type { ArtifactRole, Reading } from '../reading.ts';
import { type Value, literal } from '../value.ts';
import type { Container } from './container.ts';
import type { BeanScope } from './expressions.ts';

export interface GivenValue {
  kind: 'value';
  value: Value;
  place: Place;
}

export interface GivenBean {
  kind: 'bean';
  artifact: ArtifactRef;
  values: Record<string, Given>;
  /** Equal for beans of equal classes and values. */
  digest: string;
  place: Place;
}

/** What a bean is given, with all that validation needs to know about it. */
export type Given =
  | GivenValue
  | GivenBean
  | { kind: 'list'; items: Given[]; place: Place }
  | { kind: 'map'; entries: Record<string, Given>; place: Place };

export type WantedRole = ArtifactRole | 'setting';

/** Where a value is read: within a bean of this scope, for this role. */
export interface Wanted {
  scope: BeanScope;
  role: WantedRole;
  /** A bean that is nested in another belongs to it alone. */
  shared?: true;
}

export interface ValueReader {
  readonly container: Container;
  readonly reading: Reading;
  /** Reads any of the elements that give a value. */
  given(element: XmlElement, wanted: Wanted): Given;
  /** Reports an error, and gives a value that is not judged any further. */
  refuse(code: string, message: string, place: Place): Given;
}

export function givenText(text: string, place: Place): GivenValue {
  return { kind: 'value', value: literal(text), place };
}

export function mapValues<From, To>(entries: Record<string, From>, map: (from: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(entries).map(([name, from]) => [name, map(from)]));
}

export function injectedOf(given: Given): Injected {
  switch (given.kind) {
    case 'value':
      return { kind: 'value', value: given.value.typed === undefined ? given.value.text : given.value.typed };
    case 'list':
      return { kind: 'list', items: given.items.map(injectedOf) };
    case 'map':
      return { kind: 'map', entries: mapValues(given.entries, injectedOf) };
    case 'bean':
      return { kind: 'bean', artifact: given.artifact };
  }
}

/** A value, or the values of a list or map, as plain data. A bean stands for itself by its digest. */
export function plainOf(given: Given | undefined): unknown {
  if (given?.kind === 'value') return given.value.typed === undefined ? given.value.text : given.value.typed;
  if (given?.kind === 'list') return given.items.map(plainOf);
  return given?.kind === 'map' ? mapValues(given.entries, plainOf) : given?.digest;
}

export function digestOf(className: string, values: Record<string, Given>): string {
  const described = JSON.stringify([className, mapValues(values, plainOf)], (_, value) =>
    typeof value === 'bigint' ? String(value) : value,
  );
  return createHash('sha256').update(described).digest('hex').slice(0, 16);
}

export function stockOf(given: Given | undefined): string | undefined {
  return given?.kind === 'bean' ? given.artifact.bean?.stock : undefined;
}

export function isOpen(given: Given): boolean {
  if (given.kind === 'value') return given.value.open;
  if (given.kind === 'list') return given.items.some(isOpen);
  return given.kind === 'map' && Object.values(given.entries).some(isOpen);
}
