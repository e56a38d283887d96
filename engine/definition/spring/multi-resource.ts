import type { Reading } from '../reading.ts';
import { type BeanDefinition, definitionOf, valueElement } from './bean-definition.ts';
import type { Container } from './container.ts';
import { STOCK, stockNameOf } from './stock.ts';

const OWN_PROPERTIES = ['delegate', 'resources', 'strict', 'name'];

/** Every file reader here takes a pattern, so a MultiResourceItemReader is its delegate, reading its `resources`. */
export function withoutMultiResource(multi: BeanDefinition, container: Container, reading: Reading): BeanDefinition {
  const { attributes, named, positional, place } = multi;
  if (!/^org\.springframework\.batch\..*\.MultiResourceItemReader$/.test(attributes.class)) return multi;
  const given = named.get('delegate') ?? positional[0];
  const element =
    given?.name === 'ref'
      ? container.definition('bean', given.attributes.bean ?? given.attributes.local ?? '', given.place, reading)
      : given;
  const delegate = element?.name === 'bean' ? definitionOf(element, container, reading) : undefined;
  const stock = stockNameOf(delegate?.attributes.class ?? '');
  if (!delegate || !stock || STOCK[stock].role !== 'reader') return multi;

  for (const [name, value] of named) {
    if (name === 'saveState') delegate.named.set(name, value);
    else if (!OWN_PROPERTIES.includes(name)) {
      const message = `The property "${name}" of MultiResourceItemReader is not supported. It takes ${OWN_PROPERTIES.join(', ')}, and reads files in the order of their paths.`;
      reading.error('bad-property', message, value.place);
    }
  }
  for (const name of ['maxItemCount', 'currentItemCount'].filter((counted) => delegate.named.has(counted))) {
    reading.error(
      'bad-property',
      `"${name}" is not supported in a delegate. Use linesToSkip, or a filter.`,
      delegate.place,
    );
  }
  delegate.named.set('resource', named.get('resources') ?? valueElement('', place));
  delegate.named.set('strict', named.get('strict') ?? valueElement('false', place));
  const scope = [attributes.scope, delegate.attributes.scope].find((name) => name === 'step' || name === 'job') ?? '';
  return { ...delegate, attributes: { ...delegate.attributes, scope }, place };
}
