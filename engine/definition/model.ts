import type { Place } from '../errors.ts';

// The one model that both dialects are read into. Every value in it is already substituted.

export type Dialect = 'jsl' | 'spring';
export type Properties = Record<string, string>;

/** What substitution draws on for the whole of one execution. Plain JSON. */
export interface Scope {
  parameters: Properties;
  /** Their Java classes, which a Spring expression keeps (rule G9). */
  parameterTypes?: Properties;
  /** Values from `--set`, which replace job-level properties. */
  overrides: Properties;
  systemProperties: Properties;
}

/** What substitution learns only as a step or one of its partitions begins. */
export interface LateScope {
  partitionPlan?: Properties;
  jobExecutionContext?: ReadonlyMap<string, unknown>;
  stepExecutionContext?: ReadonlyMap<string, unknown>;
}

export interface Job {
  name: string;
  dialect: Dialect;
  restartable: boolean;
  properties: Properties;
  listeners: ArtifactRef[];
  elements: Element[];
  /** Spring's: it may refuse a launch. */
  validator?: ArtifactRef;
  /** Spring's: it gives the parameters of the next instance. */
  incrementer?: ArtifactRef;
  place: Place;
}

export type Element = Step | Flow | Split | Decision;

export interface Routing {
  /** Unique in the job. */
  id: string;
  /** The `next` attribute. */
  next?: string;
  /** In the order in which they are tried. */
  transitions: Transition[];
  place: Place;
}

export type Transition =
  | { kind: 'next'; on: string; to: string }
  | { kind: 'end' | 'fail' | 'stop'; on: string; exitStatus?: string; restart?: string };

export interface Flow extends Routing {
  kind: 'flow';
  elements: Element[];
}

export interface Split extends Routing {
  kind: 'split';
  flows: Flow[];
  concurrent: boolean;
}

export interface Decision extends Routing {
  kind: 'decision';
  decider: ArtifactRef;
}

export interface Step extends Routing {
  kind: 'step';
  /** 0 is no limit. */
  startLimit: number;
  allowStartIfComplete: boolean;
  partitioning?: Partitioning;
  /**
   * Substitutes the step's work. A partitioned step is bound once without a `partitionPlan`, for its properties and
   * step listeners, and then once for each partition. Throws a `StepwellError` when a late value is invalid.
   */
  bind(late: LateScope): StepWork;
}

export interface StepWork {
  properties: Properties;
  listeners: ArtifactRef[];
  body: Chunk | Batchlet | Tasklet;
  /** Spring's `<streams>`: opened, updated before each commit and closed with the step. */
  streams?: ArtifactRef[];
  collector?: ArtifactRef;
}

interface Batchlet {
  kind: 'batchlet';
  batchlet: ArtifactRef;
}

/** Spring's `<tasklet ref>`: called until it is finished, one commit each time. */
interface Tasklet {
  kind: 'tasklet';
  tasklet: ArtifactRef;
}

export interface Chunk {
  kind: 'chunk';
  reader: ArtifactRef;
  processor?: ArtifactRef;
  writer: ArtifactRef;
  itemCount: number;
  /** Seconds; 0 is none. */
  timeLimit: number;
  /** Present only under the `custom` policy. */
  checkpointAlgorithm?: ArtifactRef;
  bufferItems: boolean;
  /** Infinity is no limit. */
  skipLimit: number;
  retryLimit: number;
  skippable: ExceptionClasses;
  retryable: ExceptionClasses;
  noRollback: ExceptionClasses;
  /** Spring's: it decides in place of `skippable` and `skipLimit`. */
  skipPolicy?: ArtifactRef;
  /** Spring's `processor-transactional="false"`: an item is processed once, however often its chunk is replayed. */
  processOnce?: boolean;
}

export interface ExceptionClasses {
  include: string[];
  exclude: string[];
}

export interface Partitioning {
  /** Exactly one of `plan` and `mapper` is present. */
  plan?: { partitions: number; threads: number; partitionProperties: Properties[] };
  mapper?: ArtifactRef;
  analyzer?: ArtifactRef;
  reducer?: ArtifactRef;
  /** Spring's: `mapper` is then a partitioner, and each partition is an execution of the step `worker`. */
  grid?: { size: number; concurrent: boolean; worker: string };
}

export interface ArtifactRef {
  ref: string;
  /** Without those that came out empty. */
  properties: Properties;
  place: Place;
  /** Present in a Spring job. */
  bean?: Bean;
}

export interface Bean {
  /** References that share this object share an instance, for as long as `scope` lasts. */
  identity: object;
  scope: 'job' | 'step' | 'prototype';
  /** The simple name of one of Spring's own classes. */
  stock?: string;
  /** Its properties and named constructor arguments. */
  values: Record<string, Injected>;
  arguments: Injected[];
  initMethod?: string;
  /** Reads the bean again, with the execution contexts as they are when it is first used (rule G9). */
  rebind(late: LateScope): ArtifactRef;
}

export type Injected =
  | { kind: 'value'; value: unknown }
  | { kind: 'list'; items: Injected[] }
  | { kind: 'map'; entries: Record<string, Injected> }
  | { kind: 'bean'; artifact: ArtifactRef };

function artifactsIn(injected: Injected): ArtifactRef[] {
  if (injected.kind === 'value') return [];
  if (injected.kind === 'bean') return [injected.artifact];
  return (injected.kind === 'list' ? injected.items : Object.values(injected.entries)).flatMap(artifactsIn);
}

/** The beans that are injected straight into this one. */
export function partsOf({ bean }: ArtifactRef): ArtifactRef[] {
  return bean ? [...Object.values(bean.values), ...bean.arguments].flatMap(artifactsIn) : [];
}

/** The artifacts, and then every bean that is injected into them at any depth, each once. */
export function withParts(artifacts: readonly ArtifactRef[]): ArtifactRef[] {
  const all = new Set(artifacts);
  for (const artifact of all) for (const part of partsOf(artifact)) all.add(part);
  return [...all];
}

/** Every element of a job or flow, nested ones included, in document order. */
export function allElements(elements: readonly Element[]): Element[] {
  return elements.flatMap((element) => {
    const children = element.kind === 'flow' ? element.elements : element.kind === 'split' ? element.flows : [];
    return [element, ...allElements(children)];
  });
}

export function allSteps(job: Job): Step[] {
  return allElements(job.elements).filter((element) => element.kind === 'step');
}
