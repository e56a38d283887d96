import type { XmlElement } from '../definition.ts';
import { checkShape, each, ELEMENTS, EXCEPTION_LISTS, type Grammar, TRANSITIONS } from '../grammar.ts';
import type { Reading } from '../reading.ts';

const SCHEMA = 'http://www.springframework.org/schema/';

/** `batch`, `beans`, `util`... for one of Spring's namespaces. Old files with a DTD have none, and hold beans. */
export function schemaOf({ namespace }: XmlElement): string {
  return namespace === '' ? 'beans' : namespace.replace(SCHEMA, '');
}

export function is(element: XmlElement, schema: string, ...names: string[]): boolean {
  return names.includes(element.name) && schemaOf(element) === schema;
}

/** What a `p:` or `c:` attribute names, if this is one. */
export function shortcutOf(attribute: string, prefix: 'p' | 'c'): string | undefined {
  const start = `{${SCHEMA}${prefix}}`;
  return attribute.startsWith(start) ? attribute.slice(start.length) : undefined;
}

export function isSpring(root: XmlElement): boolean {
  return is(root, 'beans', 'beans') || is(root, 'batch', 'job');
}

export function isAbstract({ attributes }: XmlElement): boolean {
  return attributes.abstract?.trim() === 'true';
}

/** No profile is ever active, so `<beans profile>` counts only for `default`, or for the absence of another. */
export function isActive({ attributes: { profile } }: XmlElement): boolean {
  return !profile?.trim() || profile.split(/[\s,;]+/).some((name) => name === 'default' || name.startsWith('!'));
}

/** All that stands in a `<beans>`, through nested and imported ones. */
export function topLevel(beans: XmlElement): XmlElement[] {
  return beans.children.flatMap((child) => (is(child, 'beans', 'beans') && isActive(child) ? topLevel(child) : child));
}

export function jobsIn(root: XmlElement): XmlElement[] {
  return topLevel(root).filter((element) => is(element, 'batch', 'job') && !isAbstract(element));
}

/** The names of the jobs that steps run. */
export function innerJobsIn(root: XmlElement): Set<string> {
  const all = [root];
  for (const element of all) for (const child of element.children) all.push(child);
  return new Set(all.flatMap(({ name, attributes }) => (name === 'job' && attributes.ref?.trim()) || []));
}

export const COLLECTIONS = ['list', 'set', 'array'];
export const VALUES = [
  'bean',
  'ref',
  'idref',
  'value',
  'null',
  ...COLLECTIONS,
  'map',
  'props',
  'properties',
  'constant',
];

/** Spring's attributes for a listener's methods, and the method that each stands for here. */
export const LISTENER_METHODS: Record<string, string> = {
  'before-job-method': 'beforeJob',
  'after-job-method': 'afterJob',
  'before-step-method': 'beforeStep',
  'after-step-method': 'afterStep',
  'before-chunk-method': 'beforeChunk',
  'after-chunk-method': 'afterChunk',
  'after-chunk-error-method': 'onError',
  'before-read-method': 'beforeRead',
  'after-read-method': 'afterRead',
  'on-read-error-method': 'onReadError',
  'before-process-method': 'beforeProcess',
  'after-process-method': 'afterProcess',
  'on-process-error-method': 'onProcessError',
  'before-write-method': 'beforeWrite',
  'after-write-method': 'afterWrite',
  'on-write-error-method': 'onWriteError',
  'on-skip-in-read-method': 'onSkipReadItem',
  'on-skip-in-process-method': 'onSkipProcessItem',
  'on-skip-in-write-method': 'onSkipWriteItem',
};

export const CHUNK_BEANS = ['reader', 'processor', 'writer', 'skip-policy', 'retry-policy'];

const BEAN = ['bean', 'ref'];
const STEP_CONTENT = ['description', 'tasklet', 'partition', 'job', 'flow', 'listeners'];

/** The batch namespace. A key such as `step>job` gives an element's shape within that parent. */
const BATCH: Grammar = {
  job: {
    required: ['id'],
    optional: ['job-repository', 'incrementer', 'restartable', 'parent', 'abstract'],
    single: ['description', 'listeners', 'validator'],
    repeated: ELEMENTS,
  },
  'beans>step': { required: ['id'], optional: ['parent', 'abstract', 'job-repository'], single: STEP_CONTENT },
  'partition>step': { optional: ['parent'], single: STEP_CONTENT },
  step: {
    required: ['id'],
    optional: ['parent', 'next', 'allow-start-if-complete'],
    single: STEP_CONTENT,
    repeated: TRANSITIONS,
  },
  'step>job': { required: ['ref'], optional: ['job-launcher', 'job-parameters-extractor'] },
  'beans>flow': { required: ['id'], optional: ['abstract'], single: ['description'], repeated: ELEMENTS },
  'step>flow': { required: ['parent'] },
  'split>flow': { optional: ['parent'], repeated: ELEMENTS },
  flow: { required: ['id', 'parent'], optional: ['next'], repeated: TRANSITIONS },
  split: { required: ['id'], optional: ['next', 'task-executor'], repeated: ['flow', ...TRANSITIONS] },
  decision: { required: ['id', 'decider'], repeated: TRANSITIONS },
  tasklet: {
    optional: [
      ...'ref method start-limit allow-start-if-complete'.split(' '),
      ...'transaction-manager task-executor throttle-limit'.split(' '),
    ],
    single: ['chunk', 'transaction-attributes', 'no-rollback-exception-classes', 'listeners', ...BEAN],
  },
  chunk: {
    optional: [
      ...CHUNK_BEANS,
      ...'commit-interval chunk-completion-policy skip-limit retry-limit cache-capacity'.split(' '),
      ...'reader-transactional-queue processor-transactional'.split(' '),
    ],
    single: [...CHUNK_BEANS, ...EXCEPTION_LISTS.slice(0, 2), 'streams', 'listeners', 'retry-listeners'],
  },
  partition: { optional: ['step', 'partitioner', 'handler', 'aggregator'], single: ['step', 'handler'] },
  handler: { optional: ['task-executor', 'grid-size'] },
  'transaction-attributes': { optional: ['propagation', 'isolation', 'timeout'] },
  validator: { optional: ['ref'], single: BEAN },
  streams: { optional: ['merge'], repeated: ['stream'] },
  stream: { required: ['ref'] },
  next: { required: ['on', 'to'] },
  stop: { required: ['on', 'restart'], optional: ['exit-code'] },
  description: { text: true },
  'job-repository': {
    optional: [
      ...'id data-source jdbc-operations transaction-manager isolation-level-for-create'.split(' '),
      ...'max-varchar-length table-prefix serializer lob-handler'.split(' '),
    ],
  },
  ...each(['end', 'fail'], { required: ['on'], optional: ['exit-code'] }),
  ...each(CHUNK_BEANS, { optional: ['adapter-method'], single: BEAN }),
  ...each(['listeners', 'retry-listeners'], { optional: ['merge'], repeated: ['listener'] }),
  ...each(['listener', 'job-listener', 'step-listener'], {
    optional: ['id', 'ref', ...Object.keys(LISTENER_METHODS)],
    single: BEAN,
  }),
  ...each(EXCEPTION_LISTS, { optional: ['merge'], repeated: ['include', 'exclude'] }),
  ...each(['include', 'exclude'], { required: ['class'] }),
};

/** The beans namespace, and what `util` adds to it. */
const BEANS: Grammar = {
  bean: {
    optional: [
      ...'id name class parent abstract scope init-method destroy-method factory-method factory-bean'.split(' '),
      ...'lazy-init depends-on autowire autowire-candidate primary'.split(' '),
    ],
    single: ['description', 'scoped-proxy'],
    repeated: ['property', 'constructor-arg'],
  },
  property: { required: ['name'], optional: ['value', 'ref'], single: ['description', ...VALUES] },
  'constructor-arg': { optional: ['name', 'index', 'type', 'value', 'ref'], single: ['description', ...VALUES] },
  value: { optional: ['type'], text: true },
  map: { optional: ['id', 'merge', 'key-type', 'value-type', 'map-class'], repeated: ['entry'] },
  entry: { required: ['key'], optional: ['value', 'value-ref', 'value-type'], single: VALUES },
  prop: { required: ['key'], text: true },
  constant: { required: ['static-field'], optional: ['id'] },
  alias: { required: ['name', 'alias'] },
  null: {},
  description: { text: true },
  'scoped-proxy': { optional: ['proxy-target-class'] },
  ...each(['ref', 'idref'], { optional: ['bean', 'local'] }),
  ...each(['props', 'properties'], { optional: ['id', 'merge'], repeated: ['prop'] }),
  ...each(COLLECTIONS, { optional: ['id', 'merge', 'value-type', 'list-class', 'set-class'], repeated: VALUES }),
};

/** Checks an element and all that it holds. A bean's content is read by the rules of beans, whatever holds the bean. */
export function checkGrammar(element: XmlElement, parent: string, reading: Reading): void {
  const { name, attributes } = element;
  const grammar = schemaOf(element) === 'batch' && !VALUES.includes(name) ? BATCH : BEANS;
  const shape = grammar[`${parent}>${name}`] ?? grammar[name];
  if (!shape) {
    const message = `<${name}> is in the namespace "${element.namespace}", which has no such element. Check its prefix.`;
    return reading.error('unknown-element', message, element.place);
  }
  const plain = Object.entries(attributes).filter(
    ([attribute]) => name !== 'bean' || !(shortcutOf(attribute, 'p') ?? shortcutOf(attribute, 'c')),
  );
  const children = checkShape({ ...element, attributes: Object.fromEntries(plain) }, shape, reading);
  for (const child of children) checkGrammar(child, name, reading);
}
