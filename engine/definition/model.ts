import type { Place } from '../errors.ts';

// The one model that both dialects are read into. Every value in it is already substituted.

export type Dialect = 'jsl' | 'spring';
export type Properties = Record<string, string>;

/** What substitution draws on for the whole of one execution. Plain JSON. */
export interface Scope {
  parameters: Properties;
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
  place: Place;
}

export type Element = Step | Flow | Split | Decision;

interface Routed {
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

export interface Flow extends Routed {
  kind: 'flow';
  elements: Element[];
}

export interface Split extends Routed {
  kind: 'split';
  flows: Flow[];
  concurrent: boolean;
}

export interface Decision extends Routed {
  kind: 'decision';
  decider: ArtifactRef;
}

export interface Step extends Routed {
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

export interface Batchlet {
  kind: 'batchlet';
  batchlet: ArtifactRef;
}

/** Spring's `<tasklet ref>`: called until it is finished, one commit each time. */
export interface Tasklet {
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
}

export interface ArtifactRef {
  ref: string;
  /** Without those that came out empty. */
  properties: Properties;
  place: Place;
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
