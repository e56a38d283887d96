import type { Reading } from '../reading.ts';
import { type BeanDefinition, definitionOf, valueElement } from './bean-definition.ts';
import type { Container } from './container.ts';
import { stockNameOf } from './stock.ts';

interface Multi {
  delegates: readonly string[];
  /** Each of its properties, and the delegate's that it becomes. */
  properties: Record<string, string>;
  defaults: Record<string, string>;
  /** What a delegate would apply to each file, and here could only apply to all. */
  perFile: readonly string[];
}

const MULTIS: Record<string, Multi> = {
  MultiResourceItemReader: {
    delegates: ['FlatFileItemReader', 'JsonItemReader', 'StaxEventItemReader'],
    properties: { resources: 'resource', strict: 'strict', name: 'name', saveState: 'saveState' },
    defaults: { resource: '', strict: 'false' },
    perFile: ['maxItemCount', 'currentItemCount'],
  },
  MultiResourceItemWriter: {
    delegates: ['FlatFileItemWriter'],
    properties: {
      resource: 'resource',
      itemCountLimitPerResource: 'itemCountLimitPerResource',
      name: 'name',
      saveState: 'saveState',
    },
    defaults: { resource: '', itemCountLimitPerResource: String(2 ** 31 - 1) },
    perFile: ['appendAllowed', 'shouldDeleteIfExists'],
  },
};

/** The file readers here take a pattern, and the writer can number its files, so a MultiResource bean is its delegate. */
export function withoutMultiResource(multi: BeanDefinition, container: Container, reading: Reading): BeanDefinition {
  const { attributes, named, positional, place } = multi;
  const name = /^org\.springframework\.batch\..*\.(MultiResourceItem(?:Reader|Writer))$/.exec(attributes.class)?.[1];
  if (!name) return multi;
  const { delegates, properties, defaults, perFile } = MULTIS[name];
  const given = named.get('delegate') ?? positional[0];
  const ref = given?.attributes.bean ?? given?.attributes.local;
  const element = ref === undefined ? given : container.definition('bean', ref, given.place, reading);
  const delegate = element?.name === 'bean' ? definitionOf(element, container, reading) : undefined;
  if (!delegate || !delegates.includes(stockNameOf(delegate.attributes.class ?? '') ?? '')) return multi;

  for (const property of perFile.filter((counted) => delegate.named.has(counted))) {
    reading.error(
      'bad-property',
      `"${property}" is not supported in the delegate of a ${name}. Remove it.`,
      delegate.place,
    );
  }
  for (const [property, text] of Object.entries(defaults)) delegate.named.set(property, valueElement(text, place));
  for (const [property, value] of named) {
    if (Object.hasOwn(properties, property)) delegate.named.set(properties[property], value);
    else if (property !== 'delegate') {
      const message = `The property "${property}" of ${name} is not supported. It takes delegate, ${Object.keys(properties).join(', ')}.`;
      reading.error('bad-property', message, value.place);
    }
  }
  const scope = [attributes.scope, delegate.attributes.scope].find((late) => late === 'step' || late === 'job') ?? '';
  return { ...delegate, attributes: { ...delegate.attributes, scope }, place };
}
