import type { Place } from '../../errors.ts';
import type { XmlElement } from '../definition.ts';
import { childrenOf } from '../grammar.ts';
import type { Reading } from '../reading.ts';
import type { Container } from './container.ts';
import { VALUES, shortcutOf } from './grammar.ts';

/** A `<bean>` with what it inherits. Each value is one of the elements that can give one, such as `<ref>`. */
export interface BeanDefinition {
  attributes: Record<string, string>;
  /** Properties, and constructor arguments that have names. */
  named: Map<string, XmlElement>;
  positional: XmlElement[];
  place: Required<Place>;
}

const INHERITED = ['class', 'scope', 'init-method', 'destroy-method', 'factory-method', 'factory-bean'];

export function valueElement(text: string, place: Required<Place>, type?: string): XmlElement {
  return { name: 'value', namespace: '', attributes: type ? { type } : {}, children: [], text, place };
}

export function refElement(bean: string, place: Required<Place>): XmlElement {
  return { ...valueElement('', place), name: 'ref', attributes: { bean } };
}

/** One of Spring's own classes, for the attributes that are short for one. */
export function stockElement(stock: string, values: Record<string, XmlElement>, place: Required<Place>): XmlElement {
  const blank = valueElement('', place);
  const children = Object.entries(values).map(([name, value]) => ({
    ...blank,
    name: 'property',
    attributes: { name },
    children: [value],
  }));
  return {
    ...blank,
    name: 'bean',
    attributes: { class: `org.springframework.batch.${stock}`, scope: 'prototype' },
    children,
  };
}

/** What a `<property>`, `<constructor-arg>`, `<entry>` or holder of a bean gives, however it is written. */
export function contentOf(holder: XmlElement, reading: Reading): XmlElement {
  const { attributes, place } = holder;
  const ref = attributes.ref ?? attributes['value-ref'];
  const given = [
    ...(ref === undefined ? [] : [refElement(ref, place)]),
    ...(attributes.value === undefined
      ? []
      : [valueElement(attributes.value, place, attributes.type ?? attributes['value-type'])]),
    ...childrenOf(holder, ...VALUES),
  ];
  if (given.length !== 1) {
    reading.error('conflict', `<${holder.name}> needs exactly one value, reference or nested element.`, place);
  }
  return given[0] ?? { ...valueElement('', place), name: 'null' };
}

function shortcuts({ attributes, place }: XmlElement, prefix: 'p' | 'c'): [name: string, XmlElement][] {
  return Object.entries(attributes).flatMap(([attribute, value]) => {
    const written = shortcutOf(attribute, prefix);
    if (written === undefined) return [];
    const name = written.replace(/-ref$/, '').replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    return [[name, written.endsWith('-ref') ? refElement(value, place) : valueElement(value, place)]];
  });
}

export function definitionOf(element: XmlElement, container: Container, reading: Reading): BeanDefinition {
  const attributes = { ...element.attributes };
  const named = new Map<string, XmlElement>();
  const indexed = new Map<number, XmlElement>();
  const unindexed: XmlElement[] = [];

  function set(name: string, value: XmlElement): void {
    const inherited = value.attributes.merge === 'true' ? (named.get(name)?.children ?? []) : [];
    named.set(name, inherited.length > 0 ? { ...value, children: [...inherited, ...value.children] } : value);
  }

  for (const level of container.lineage(element, reading)) {
    for (const name of INHERITED) if (level.attributes[name]) attributes[name] = level.attributes[name];
    for (const [name, value] of shortcuts(level, 'c')) {
      if (/^_\d+$/.test(name)) indexed.set(Number(name.slice(1)), value);
      else set(name, value);
    }
    for (const argument of childrenOf(level, 'constructor-arg')) {
      const { name, index } = argument.attributes;
      const value = contentOf(argument, reading);
      if (name) set(name, value);
      else if (index) indexed.set(Number(index), value);
      else unindexed.push(value);
    }
    for (const [name, value] of shortcuts(level, 'p')) set(name, value);
    for (const property of childrenOf(level, 'property'))
      set(property.attributes.name ?? '', contentOf(property, reading));
  }
  const positional = unindexed;
  for (const [index, value] of [...indexed].sort(([a], [b]) => a - b)) positional.splice(index, 0, value);
  return { attributes, named, positional, place: element.place };
}
