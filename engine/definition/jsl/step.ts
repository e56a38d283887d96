import type { XmlElement } from '../definition.ts';
import { childOf, childrenOf } from '../grammar.ts';
import type { ArtifactRef, Chunk, ExceptionClasses, Partitioning, Properties, StepWork } from '../model.ts';
import { type ArtifactRole, MAX_PARTITIONS, filled } from '../reading.ts';
import { OPEN } from '../value.ts';
import type { Substitution } from './substitution.ts';

export function readArtifact(element: XmlElement, role: ArtifactRole, at: Substitution): ArtifactRef {
  const ref = at.required(element, 'ref');
  const { properties } = at.inside(childOf(element, 'properties'));
  return at.reading.artifact({ ref, role, properties, place: element.place });
}

function optionalArtifact(parent: XmlElement, role: ArtifactRole, at: Substitution): ArtifactRef | undefined {
  const element = childOf(parent, role);
  return element && readArtifact(element, role, at);
}

/** After an error, a stand-in lets the reading go on to find the others. */
function neededArtifact(parent: XmlElement, role: ArtifactRole, at: Substitution): ArtifactRef {
  const artifact = optionalArtifact(parent, role, at);
  if (artifact) return artifact;
  at.reading.error('missing-element', `<${parent.name}> needs a <${role} ref="..."/>.`, parent.place);
  return at.reading.artifact({ ref: OPEN, role, properties: new Map(), place: parent.place });
}

/** A `<listener>` counts with or without `<listeners>` around it (rule D3). */
export function readListeners(parent: XmlElement, role: ArtifactRole, at: Substitution): ArtifactRef[] {
  return childrenOf(parent, 'listener', 'listeners')
    .flatMap((child) => (child.name === 'listener' ? [child] : childrenOf(child, 'listener')))
    .map((listener) => readArtifact(listener, role, at))
    .filter(({ ref }) => ref !== '');
}

function readExceptions(chunk: XmlElement, kind: string, at: Substitution): ExceptionClasses {
  const classes = (name: string): string[] =>
    childrenOf(childOf(chunk, `${kind}-exception-classes`), name)
      .map((entry) => at.text(entry, 'class').trim())
      .filter(Boolean);
  return { include: classes('include'), exclude: classes('exclude') };
}

function readAlgorithm(chunk: XmlElement, at: Substitution): ArtifactRef | undefined {
  const policy = at.field(chunk, 'checkpoint-policy');
  const custom = at.reading.choice(policy, ['item', 'custom']) === 'custom';
  if (policy.value.open) return optionalArtifact(chunk, 'checkpoint-algorithm', at);
  return custom ? neededArtifact(chunk, 'checkpoint-algorithm', at) : undefined;
}

function readChunk(element: XmlElement, at: Substitution): Chunk {
  const { reading } = at;
  const chunk: Chunk = {
    kind: 'chunk',
    reader: neededArtifact(element, 'reader', at),
    processor: optionalArtifact(element, 'processor', at),
    writer: neededArtifact(element, 'writer', at),
    itemCount: reading.integer(at.field(element, 'item-count'), 1) ?? 10,
    timeLimit: reading.integer(at.field(element, 'time-limit')) ?? 0,
    checkpointAlgorithm: readAlgorithm(element, at),
    bufferItems: reading.boolean(at.field(element, 'buffer-items')) ?? true,
    skipLimit: reading.integer(at.field(element, 'skip-limit')) ?? Infinity,
    retryLimit: reading.integer(at.field(element, 'retry-limit')) ?? Infinity,
    skippable: readExceptions(element, 'skippable', at),
    retryable: readExceptions(element, 'retryable', at),
    noRollback: readExceptions(element, 'no-rollback', at),
  };
  // A class's ancestors are unknown until it is thrown, so only an empty list is sure not to cover it (rule D10).
  if (chunk.retryable.include.length === 0) {
    for (const name of chunk.noRollback.include) {
      const message = `"${name}" is a no-rollback class but is not retryable, so nothing is retried. Add it to <retryable-exception-classes>.`;
      reading.warn('not-retryable', message, childOf(element, 'no-rollback-exception-classes')?.place ?? element.place);
    }
  }
  return chunk;
}

function readBody(step: XmlElement, at: Substitution): StepWork['body'] {
  const bodies = childrenOf(step, 'chunk', 'batchlet').map((body): StepWork['body'] =>
    body.name === 'chunk' ? readChunk(body, at) : { kind: 'batchlet', batchlet: readArtifact(body, 'batchlet', at) },
  );
  const kinds = new Set(bodies.map(({ kind }) => kind)).size;
  if (kinds === 0) at.reading.error('missing-element', '<step> needs a <chunk> or a <batchlet>.', step.place);
  if (kinds === 2) at.reading.error('conflict', '<step> takes a <chunk> or a <batchlet>, not both.', step.place);
  return bodies[0] ?? { kind: 'batchlet', batchlet: { ref: '', properties: {}, place: step.place } };
}

/** A collector, analyzer or reducer may stand after `<partition>` instead of inside it (rule D4). */
function partitionArtifact(step: XmlElement, role: ArtifactRole, at: Substitution): ArtifactRef | undefined {
  const partition = childOf(step, 'partition');
  const [inside, outside] = [childOf(partition, role), childOf(step, role)];
  if (outside && inside) at.reading.error('repeated-element', `A step may have only one <${role}>.`, outside.place);
  if (outside && !partition) at.reading.error('missing-element', `<${role}> needs a <partition>.`, outside.place);
  const element = inside ?? outside;
  return element && readArtifact(element, role, at);
}

function readPlan(plan: XmlElement | undefined, at: Substitution): Partitioning['plan'] {
  if (!plan) return { partitions: 1, threads: 1, partitionProperties: [{}] };
  const { reading } = at;
  const count = at.field(plan, 'partitions');
  const partitions = reading.integer(count, 1, MAX_PARTITIONS) ?? 1;
  const lists = new Map<number, Properties>();
  childrenOf(plan, 'properties').forEach((list, position) => {
    const index = reading.integer(at.field(list, 'partition')) ?? position;
    // A count that comes from a parameter may well leave some lists unused.
    if (index >= partitions && !plan.attributes.partitions?.includes('#{')) {
      const message = `There is no partition ${index}: the plan has ${partitions}, numbered from 0.`;
      reading.error('bad-value', message, list.place);
    }
    lists.set(index, { ...lists.get(index), ...filled(at.inside(list).properties) });
  });
  return {
    partitions,
    threads: reading.integer(at.field(plan, 'threads')) || partitions,
    // Made on demand, so that validating many large plans costs no more than their text.
    get partitionProperties() {
      return Array.from({ length: partitions }, (_, index) => lists.get(index) ?? {});
    },
  };
}

/** `at` is the place inside the step's properties. */
export function readPartitioning(step: XmlElement, at: Substitution): Partitioning | undefined {
  const analyzer = partitionArtifact(step, 'analyzer', at);
  const reducer = partitionArtifact(step, 'reducer', at);
  const partition = childOf(step, 'partition');
  if (!partition) return undefined;
  const plan = childOf(partition, 'plan');
  const mapper = optionalArtifact(partition, 'mapper', at);
  if (plan && mapper) at.reading.error('conflict', '<partition> takes a <plan> or a <mapper>, not both.', plan.place);
  return mapper ? { mapper, analyzer, reducer } : { plan: readPlan(plan, at), analyzer, reducer };
}

/** `at` is the place inside the step's properties. */
export function readWork(step: XmlElement, at: Substitution): StepWork {
  return {
    properties: filled(at.properties),
    listeners: readListeners(step, 'step-listener', at),
    body: readBody(step, at),
    collector: partitionArtifact(step, 'collector', at),
  };
}
