import { findBuiltIn } from '../../artifacts/catalog.ts';
import type { XmlElement } from '../definition.ts';
import { type ArtifactRef, type Chunk, type Partitioning, type StepWork, withParts } from '../model.ts';
import { type Field, MAX_PARTITIONS, type Reading } from '../reading.ts';
import { contentOf, refElement, stockElement, valueElement } from './bean-definition.ts';
import type { BeanScope } from './expressions.ts';
import { classesIn, numberIn, retrying, skipping } from './faults.ts';
import { type GivenBean, type WantedRole, stockOf } from './given.ts';
import { readListener } from './listeners.ts';
import type { StepSettings } from './step-settings.ts';
import type { Wiring } from './wiring.ts';

const ADAPTERS: Partial<Record<WantedRole, string>> = {
  reader: 'ItemReaderAdapter',
  processor: 'ItemProcessorAdapter',
  writer: 'ItemWriterAdapter',
  tasklet: 'MethodInvokingTaskletAdapter',
};

/** Reads the settings of one step with one wiring: ahead of the run, or as the step begins. */
export class StepReader {
  constructor(
    private readonly settings: StepSettings,
    private readonly wiring: Wiring,
    private readonly reading = wiring.reading,
  ) {}

  /** Empty if the step does not have the attribute. */
  field(key: string, scope: BeanScope = 'singleton'): Field {
    const holder = this.settings.holder(key) ?? { ...this.settings.body, attributes: {} };
    return this.wiring.field(holder, key.split(' ')[1], scope);
  }

  listeners(): ArtifactRef[] {
    return [...this.settings.list('listeners'), ...this.settings.list('retry-listeners')].map((listener) =>
      readListener(listener, 'step-listener', this.wiring),
    );
  }

  work(): StepWork {
    const streams = this.settings
      .list('streams')
      .map(({ attributes, place }) => this.wiring.bean(refElement(attributes.ref ?? '', place), 'stream').artifact);
    const body = this.body();
    this.warnOfThreadsAndTransactions();
    // The reader and the writer are opened in any case.
    const own = body.kind === 'chunk' ? [body.reader, body.writer].map(({ bean }) => bean?.identity) : [];
    const work = {
      properties: {},
      listeners: this.listeners(),
      body,
      streams: streams.filter(({ bean }) => !own.includes(bean?.identity)),
    };
    if (body.kind !== 'chunk')
      refuseFileBeans(
        [...work.listeners, ...streams, body.kind === 'tasklet' ? body.tasklet : body.batchlet],
        this.reading,
      );
    return work;
  }

  partitioning(worker: string): Partitioning {
    const { settings, reading } = this;
    for (const attribute of ['handler', 'aggregator'].filter((name) => settings.holder(`partition ${name}`))) {
      const message = `"${attribute}" of <partition> is not supported. Partitions run on this computer's threads: use <handler grid-size="..." task-executor="..."/>.`;
      reading.error('unsupported', message, settings.body.place);
    }
    const size = reading.integer(this.field('handler grid-size', 'step'), 1, MAX_PARTITIONS) ?? 6;
    return {
      mapper: this.needed('partition partitioner', 'partitioner'),
      grid: { size, concurrent: isConcurrent(settings.holder('handler task-executor'), this.wiring), worker },
    };
  }

  /** The `<ref>` or `<bean>` that an attribute, or the nested element of its name, gives. */
  private source(key: string): XmlElement | undefined {
    const holder = this.settings.holder(key);
    if (holder) return refElement(holder.attributes[key.split(' ')[1]], holder.place);
    const child = this.settings.child(key);
    return child && (child.name === 'bean' || child.name === 'ref' ? child : contentOf(child, this.reading));
  }

  private bean(key: string, role: WantedRole): GivenBean | undefined {
    const source = this.source(key);
    if (!source) return undefined;
    const holder = role === 'tasklet' ? this.settings.holder('tasklet method') : this.settings.child(key);
    const method = holder?.attributes[role === 'tasklet' ? 'method' : 'adapter-method'];
    if (!method) return this.wiring.bean(source, role);
    const { place } = source;
    const adapter = ADAPTERS[role];
    if (!adapter)
      this.reading.error('unsupported', '"adapter-method" is not supported here. Rename the method.', place);
    const values = { targetObject: source, targetMethod: valueElement(method, place) };
    return this.wiring.bean(adapter ? stockElement(adapter, values, place) : source, role);
  }

  private needed(key: string, role: WantedRole): ArtifactRef {
    const bean = this.bean(key, role);
    if (bean) return bean.artifact;
    const [element, attribute] = key.split(' ');
    const { place } = this.settings.body;
    this.reading.error('missing-attribute', `<${element}> needs the attribute "${attribute}".`, place);
    return { ref: '', properties: {}, place };
  }

  private body(): StepWork['body'] {
    const { kind, body } = this.settings;
    if (kind === 'chunk') return this.chunk();
    if (kind === 'job') return { kind: 'batchlet', batchlet: this.jobStep() };
    if (kind === 'tasklet') {
      const tasklet = this.needed('tasklet ref', 'tasklet');
      return findBuiltIn(tasklet.ref) ? { kind: 'batchlet', batchlet: tasklet } : { kind, tasklet };
    }
    const message = kind
      ? `A <${kind}> cannot be partitioned. Partition a step that has a <tasklet>.`
      : '<step> needs a <tasklet> with a <chunk> or a "ref", or a <partition>, <flow> or <job>.';
    this.reading.error(kind ? 'unsupported' : 'missing-element', message, body.place);
    return { kind: 'tasklet', tasklet: { ref: '', properties: {}, place: body.place } };
  }

  private jobStep(): ArtifactRef {
    const { place } = this.settings.body;
    const extractor = this.source('job job-parameters-extractor');
    const values = {
      job: valueElement(this.settings.body.attributes.ref?.trim() ?? '', place),
      ...(extractor && { jobParametersExtractor: extractor }),
    };
    return this.wiring.bean(stockElement('JobStep', values, place), 'tasklet').artifact;
  }

  private chunk(): Chunk {
    const { settings, wiring, reading } = this;
    if (reading.boolean(this.field('chunk reader-transactional-queue'))) {
      const message =
        '"reader-transactional-queue" is not supported: a chunk is always replayed from memory. Remove it.';
      reading.error('unsupported', message, settings.body.place);
    }
    return {
      kind: 'chunk',
      reader: this.needed('chunk reader', 'reader'),
      processor: this.bean('chunk processor', 'processor')?.artifact,
      writer: this.needed('chunk writer', 'writer'),
      ...this.completion(),
      bufferItems: true,
      ...skipping(this.bean('chunk skip-policy', 'skip-policy'), settings, wiring),
      ...retrying(this.bean('chunk retry-policy', 'setting'), settings, wiring),
      noRollback: classesIn(settings.list('no-rollback-exception-classes'), wiring),
      processOnce: reading.boolean(this.field('chunk processor-transactional')) === false,
    };
  }

  /** Rule G7. */
  private completion(): Pick<Chunk, 'itemCount' | 'timeLimit' | 'checkpointAlgorithm'> {
    const { settings, reading } = this;
    const policy = this.bean('chunk chunk-completion-policy', 'checkpoint-algorithm');
    if ((settings.holder('chunk commit-interval') === undefined) === (policy === undefined)) {
      const message = '<chunk> needs exactly one of "commit-interval" and "chunk-completion-policy".';
      reading.error(policy ? 'conflict' : 'missing-attribute', message, settings.body.place);
    }
    if (!policy) {
      const interval = this.field('chunk commit-interval', 'step');
      if (settings.holder('chunk commit-interval')) reading.required(interval);
      return { itemCount: reading.integer(interval, 1) ?? 1, timeLimit: 0 };
    }
    const { values, artifact } = policy;
    switch (stockOf(policy)) {
      case 'SimpleCompletionPolicy':
        return { itemCount: Math.max(1, numberIn(values.chunkSize, 5)), timeLimit: 0 };
      case 'TimeoutTerminationPolicy':
        return { itemCount: Infinity, timeLimit: Math.max(1, numberIn(values.timeout, 30_000)) / 1000 };
      default:
        return { itemCount: Infinity, timeLimit: 0, checkpointAlgorithm: artifact };
    }
  }

  private warnOfThreadsAndTransactions(): void {
    const { settings, reading } = this;
    const threaded = settings.holder('tasklet task-executor');
    if (threaded) {
      const message =
        'This step runs on one thread, so that its output keeps its order and it can resume. To use more, partition it.';
      reading.warn('no-effect', message, threaded.place);
    }
    const transaction = settings.child('tasklet transaction-attributes');
    if (transaction)
      reading.warn(
        'no-effect',
        '<transaction-attributes> has no effect: no database takes part in a chunk.',
        transaction.place,
      );
  }
}

/** Whether the element has a `task-executor` that runs tasks side by side. */
export function isConcurrent(holder: XmlElement | undefined, wiring: Wiring): boolean {
  const name = holder && wiring.field(holder, 'task-executor').value.text.trim();
  return Boolean(name) && !wiring.container.find(name!)?.attributes.class?.endsWith('.SyncTaskExecutor');
}

/** Only a chunk step opens and commits a built-in reader or writer. */
export function refuseFileBeans(beans: ArtifactRef[], reading: Reading): void {
  for (const { ref, bean, place } of withParts(beans)) {
    if (!/^(reader|writer)$/.test(findBuiltIn(ref)?.role ?? '')) continue;
    const message = `${bean?.stock ?? ref} works only in a step that has a <chunk>. Move this work to one, or use the file in the artifact itself.`;
    reading.error('unsupported', message, place);
  }
}
