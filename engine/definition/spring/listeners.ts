import type { XmlElement } from '../definition.ts';
import type { ArtifactRef } from '../model.ts';
import { contentOf, stockElement, valueElement } from './bean-definition.ts';
import { LISTENER_METHODS, is } from './grammar.ts';
import type { Wiring } from './wiring.ts';

const FACTORIES = { 'job-listener': 'JobListenerFactoryBean', 'step-listener': 'StepListenerFactoryBean' };

/** A `<listener>` names a bean, or a `<job-listener>` or `<step-listener>` that does; either may name its methods. */
export function readListener(listener: XmlElement, role: keyof typeof FACTORIES, wiring: Wiring): ArtifactRef {
  const named = wiring.container.find(listener.attributes.ref ?? '');
  const holder = named && is(named, 'batch', role) ? named : listener;
  const delegate = contentOf(holder, wiring.reading);
  const { place } = listener;
  const entries = Object.entries({ ...holder.attributes, ...listener.attributes })
    .filter(([attribute]) => Object.hasOwn(LISTENER_METHODS, attribute))
    .map(([key, value]) => ({ ...valueElement('', place), name: 'entry', attributes: { key, value } }));
  const metaDataMap = { ...valueElement('', place), name: 'map', children: entries };
  const element = entries.length > 0 ? stockElement(FACTORIES[role], { delegate, metaDataMap }, place) : delegate;
  return wiring.bean(element, role).artifact;
}
