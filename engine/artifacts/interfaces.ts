import type { Account, BatchStatus, Counts } from '../runtime/executions.ts';

// What a user's artifacts implement and are given. The names are Jakarta Batch's.

export type Awaitable<T> = T | Promise<T>;

export interface JobContext {
  readonly jobName: string;
  readonly instanceId: number;
  readonly executionId: number;
  readonly parameters: Readonly<Record<string, string>>;
  /** Job-level properties only. */
  readonly properties: Readonly<Record<string, string>>;
  readonly batchStatus: BatchStatus;
  exitStatus: string | null;
  /** Lasts for this execution and is never stored. */
  transientUserData: unknown;
  /** Saved after each step and carried over by a restart. */
  readonly executionContext: Map<string, unknown>;
}

export interface StepContext {
  readonly stepName: string;
  readonly stepExecutionId: number;
  /** Step-level properties only. */
  readonly properties: Readonly<Record<string, string>>;
  readonly batchStatus: BatchStatus;
  /** The last error that one of the step's artifacts threw. */
  readonly exception: unknown;
  readonly metrics: Readonly<Counts>;
  exitStatus: string | null;
  /** Lasts for this step execution and is never stored. */
  transientUserData: unknown;
  /** Saved with each commit and at the step's end; passes to the step's next execution. */
  persistentUserData: unknown;
  /** Saved with each commit and at the step's end; a restart of an unfinished step carries it over. */
  readonly executionContext: Map<string, unknown>;
}

export interface Log {
  info(...parts: unknown[]): void;
  warn(...parts: unknown[]): void;
  error(...parts: unknown[]): void;
}

/** The one argument of every artifact's constructor. */
export interface ArtifactContext {
  /** The artifact's own properties. One that came out empty is absent. */
  readonly properties: Readonly<Record<string, string>>;
  readonly job: JobContext;
  /** Reading it throws in a job listener or a decider, which run outside any step. */
  readonly step: StepContext;
  /** Writes to the run's log. */
  readonly log: Log;
  /** Aborted when the run is asked to stop. */
  readonly signal: AbortSignal;
}

export interface ItemReader<Item = unknown, Checkpoint = unknown> {
  /** Gets the last committed checkpoint, or null on a first start. */
  open?(checkpoint: Checkpoint | null): Awaitable<void>;
  /** Null (or undefined) ends the input. */
  readItem(): Awaitable<Item | null | undefined>;
  /** Copied at each commit. It may hold plain objects, arrays, Maps, Sets, Dates and BigInts. */
  checkpointInfo?(): Awaitable<Checkpoint>;
  close?(): Awaitable<void>;
}

export interface ItemProcessor<In = unknown, Out = unknown, Checkpoint = unknown> {
  /** Set this if the processor acts on the outside world: each commit is then durable before the next chunk starts. */
  readonly sideEffects?: boolean;
  /** Null filters the item out. */
  processItem(item: In): Awaitable<Out | null>;
  /** In a JSL job, for state such as a running total. `open` is called only if there is a `checkpointInfo`. */
  open?(checkpoint: Checkpoint | null): Awaitable<void>;
  checkpointInfo?(): Awaitable<Checkpoint>;
  close?(): Awaitable<void>;
}

export interface ItemWriter<Item = unknown, Checkpoint = unknown> {
  open?(checkpoint: Checkpoint | null): Awaitable<void>;
  writeItems(items: Item[]): Awaitable<void>;
  checkpointInfo?(): Awaitable<Checkpoint>;
  close?(): Awaitable<void>;
}

export interface Batchlet {
  /** A returned string becomes the step's exit status, unless one was set on the step's context. */
  process(): Awaitable<string | null | void>;
  /** Called while `process` is pending, when the run is asked to stop. */
  stop?(): Awaitable<void>;
}

/** Spring's counterpart of a batchlet. It is called again, after a commit, for as long as it returns CONTINUABLE. */
export interface Tasklet {
  execute(): Awaitable<'CONTINUABLE' | 'FINISHED' | null | void>;
  stop?(): Awaitable<void>;
}

/** Spring's way to keep state. A reader, processor or writer that has `update` is opened like this too. */
export interface ItemStream {
  open?(executionContext: Map<string, unknown>): Awaitable<void>;
  /** Called before each commit. */
  update?(executionContext: Map<string, unknown>): Awaitable<void>;
  close?(): Awaitable<void>;
}

export interface CheckpointAlgorithm {
  checkpointTimeout?(): Awaitable<number>;
  beginCheckpoint?(): Awaitable<void>;
  isReadyToCheckpoint(): Awaitable<boolean>;
  endCheckpoint?(): Awaitable<void>;
}

/** A finished step, as a decider sees it. */
export interface FinishedStep {
  stepName: string;
  stepExecutionId: number;
  batchStatus: BatchStatus;
  exitStatus: string | null;
  startTime: Date;
  endTime: Date | null;
  metrics: Counts;
  account: Account;
  persistentUserData: unknown;
}

export interface Decider {
  decide(executions: FinishedStep[]): Awaitable<string>;
}

export interface PartitionPlan {
  partitions: number;
  /** The most that run at once. */
  threads?: number;
  partitionProperties?: Record<string, string | number | boolean>[];
  /** On a restart, drop what the partitions had done and run this whole plan. */
  partitionsOverride?: boolean;
}

export interface PartitionMapper {
  mapPartitions(): Awaitable<PartitionPlan>;
}

export interface PartitionCollector<Data = unknown> {
  collectPartitionData(): Awaitable<Data>;
}

export interface PartitionAnalyzer<Data = unknown> {
  analyzeCollectorData?(data: Data): Awaitable<void>;
  analyzeStatus?(batchStatus: BatchStatus, exitStatus: string): Awaitable<void>;
}

export interface PartitionReducer {
  beginPartitionedStep?(): Awaitable<void>;
  beforePartitionedStepCompletion?(): Awaitable<void>;
  rollbackPartitionedStep?(): Awaitable<void>;
  afterPartitionedStepCompletion?(status: 'COMMIT' | 'ROLLBACK'): Awaitable<void>;
}

export interface JobListener {
  beforeJob?(): Awaitable<void>;
  afterJob?(): Awaitable<void>;
}

export interface StepListener {
  beforeStep?(): Awaitable<void>;
  afterStep?(): Awaitable<string | null | void>;
}

export interface ChunkListener {
  beforeChunk?(): Awaitable<void>;
  onError?(error: unknown): Awaitable<void>;
  afterChunk?(): Awaitable<void>;
}

export interface ItemReadListener<Item = unknown> {
  beforeRead?(): Awaitable<void>;
  afterRead?(item: Item | null): Awaitable<void>;
  onReadError?(error: unknown): Awaitable<void>;
}

export interface ItemProcessListener<In = unknown, Out = unknown> {
  beforeProcess?(item: In): Awaitable<void>;
  afterProcess?(item: In, result: Out | null): Awaitable<void>;
  onProcessError?(item: In, error: unknown): Awaitable<void>;
}

export interface ItemWriteListener<Item = unknown> {
  beforeWrite?(items: Item[]): Awaitable<void>;
  afterWrite?(items: Item[]): Awaitable<void>;
  onWriteError?(items: Item[], error: unknown): Awaitable<void>;
}

export interface SkipReadListener {
  onSkipReadItem(error: unknown): Awaitable<void>;
}

export interface SkipProcessListener<Item = unknown> {
  onSkipProcessItem(item: Item, error: unknown): Awaitable<void>;
}

export interface SkipWriteListener<Item = unknown> {
  onSkipWriteItem(items: Item[], error: unknown): Awaitable<void>;
}

export interface RetryReadListener {
  onRetryReadException(error: unknown): Awaitable<void>;
}

export interface RetryProcessListener<Item = unknown> {
  onRetryProcessException(item: Item, error: unknown): Awaitable<void>;
}

export interface RetryWriteListener<Item = unknown> {
  onRetryWriteException(items: Item[], error: unknown): Awaitable<void>;
}
