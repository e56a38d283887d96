import type { XmlElement } from '../definition.ts';
import { checkShape, each, ELEMENTS, EXCEPTION_LISTS, type Grammar, TRANSITIONS } from '../grammar.ts';
import type { Reading } from '../reading.ts';

export const JSL_NAMESPACES = ['https://jakarta.ee/xml/ns/jakartaee', 'http://xmlns.jcp.org/xml/ns/javaee', ''];

const PARTITION_ARTIFACTS = ['collector', 'analyzer', 'reducer'];
const ARTIFACTS = ['listener', 'batchlet', 'reader', 'processor', 'writer', 'checkpoint-algorithm', 'mapper'];

/** The standard's schema, widened by rules D2 to D6 and D8: children may stand in any order. */
export const JSL_GRAMMAR: Grammar = {
  job: {
    required: ['id'],
    optional: ['version', 'restartable'],
    single: ['properties', 'listeners'],
    repeated: [...ELEMENTS, 'listener'],
  },
  step: {
    required: ['id'],
    optional: ['next', 'start-limit', 'allow-start-if-complete'],
    single: ['properties', 'listeners', 'chunk', 'batchlet', 'partition', ...PARTITION_ARTIFACTS],
    repeated: [...TRANSITIONS, 'listener'],
  },
  flow: { required: ['id'], optional: ['next'], repeated: [...ELEMENTS, ...TRANSITIONS] },
  split: { required: ['id'], optional: ['next'], repeated: ['flow'] },
  decision: { required: ['id', 'ref'], optional: ['next'], single: ['properties'], repeated: TRANSITIONS },
  chunk: {
    optional: ['checkpoint-policy', 'item-count', 'time-limit', 'buffer-items', 'skip-limit', 'retry-limit'],
    single: ['reader', 'processor', 'writer', 'checkpoint-algorithm', ...EXCEPTION_LISTS],
  },
  partition: { single: ['plan', 'mapper', ...PARTITION_ARTIFACTS] },
  plan: { optional: ['partitions', 'threads'], repeated: ['properties'] },
  properties: { optional: ['partition'], repeated: ['property'] },
  property: { required: ['name', 'value'] },
  listeners: { repeated: ['listener'] },
  next: { required: ['on', 'to'] },
  stop: { required: ['on'], optional: ['exit-status', 'restart'] },
  ...each(['end', 'fail'], { required: ['on'], optional: ['exit-status'] }),
  ...each([...ARTIFACTS, ...PARTITION_ARTIFACTS], { required: ['ref'], single: ['properties'] }),
  ...each(EXCEPTION_LISTS, { repeated: ['include', 'exclude'] }),
  ...each(['include', 'exclude'], { required: ['class'] }),
};

export function checkGrammar(element: XmlElement, reading: Reading): void {
  for (const child of checkShape(element, JSL_GRAMMAR[element.name], reading)) checkGrammar(child, reading);
}
