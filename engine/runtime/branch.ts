import type { Job, Properties } from '../definition/model.ts';
import type { Change, Commit, SavedStep } from '../instance/state.ts';
import type { Assignment, Recorder } from '../runner/protocol.ts';
import type { LiveJobContext } from './contexts.ts';
import type { DialectPolicy } from './dialects.ts';
import type { Failure, StepExecution, Tally } from './executions.ts';
import type { Outcome } from './transitions.ts';

export type Asynchronous<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface StepPast {
  /** The step's ended executions in this instance, oldest first. */
  executions: StepExecution[];
  /** Whether the last of them belongs to the current job execution. */
  ranInThisExecution: boolean;
  saved: SavedStep | undefined;
}

/** The one keeper of an execution's records, on the runner's main thread. Other threads reach it by message. */
export interface Registrar extends Asynchronous<Omit<Recorder, 'jobContextSaved'>> {
  pastOf(step: string): Promise<StepPast>;
  /** Durable when it resolves. */
  save(changes: Change[]): Promise<void>;
  savedJobContext(): Promise<Map<string, string>>;
  /** Takes what has happened to the instance's files as the job's own doing. */
  restampFiles(): Promise<void>;
  /** The step that failed before it could publish this file, if one did. */
  failedWriterOf(path: string): Promise<string | undefined>;
  stepFailedToWrite(step: string, paths: string[]): Promise<void>;
  /** Resolves once no other step is publishing this path. Steps of a split may each add a sheet to one workbook. */
  beginPublishing(path: string): Promise<void>;
  endPublishing(path: string): Promise<void>;
  /** The other step that published this file, if it is certain that nothing has used the file since. */
  unreadPublisherOf(path: string, asker: string): Promise<string | undefined>;
  /** A step that has assembled this file, but could not put it in place. */
  stalledPublisherOf(path: string): Promise<string | undefined>;
}

export interface PartitionOrder {
  step: string;
  stepExecutionId: number;
  index: number;
  properties: Properties;
  share: unknown;
  /** From a Spring partitioner, encoded. */
  context?: string;
  previous: Commit | null;
  jobContext: Map<string, string>;
  /** The step's rejects over all attempts and partitions, in shared memory. */
  rejected: Int32Array;
}

/** What a partition asks of the thread that runs its step. */
export interface PartitionParent {
  /** Durable when it resolves, together with what the analyzer made of the collector's data. */
  committed(commit: Commit, collected?: { data: unknown }): Promise<void>;
  progressed(tally: Tally): Promise<void>;
}

export interface PartitionResult {
  commit: Commit;
  failures: Failure[];
}

/** Runs work on other threads. */
export interface Threads {
  runFlow(flow: string, before: Outcome): Promise<Outcome>;
  runPartition(order: PartitionOrder, parent: PartitionParent): Promise<PartitionResult>;
  /** On this thread, with contexts of its own. */
  runPartitionHere(order: PartitionOrder, parent: PartitionParent): Promise<PartitionResult>;
}

/** One concurrent branch of an execution: the main flow, a split's flow or a partition. */
export interface Branch {
  assignment: Omit<Assignment, 'earlierSteps' | 'environment'>;
  job: Job;
  policy: DialectPolicy;
  context: LiveJobContext;
  registrar: Registrar;
  threads: Threads;
  /** Aborted by Stop. */
  signal: AbortSignal;
  /** Its one element changes many times a second; a loop that sees it change lets the thread's events run. */
  pulse: Int32Array;
}
