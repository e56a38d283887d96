// What a run reports about itself. Plain JSON: these records cross threads, processes and the API.

export type BatchStatus = 'STARTING' | 'STARTED' | 'STOPPING' | 'STOPPED' | 'FAILED' | 'COMPLETED' | 'ABANDONED';
export type EndStatus = 'COMPLETED' | 'FAILED' | 'STOPPED';

/** The standard's eight metrics, from zero in each execution. */
export interface Counts {
  read: number;
  write: number;
  filter: number;
  commit: number;
  rollback: number;
  readSkip: number;
  processSkip: number;
  writeSkip: number;
}

/** A step's rows over all attempts: in = written + filtered + rejected. */
export interface Account {
  in: number;
  written: number;
  filtered: number;
  rejected: number;
}

/** Lines that were not rows, by kind: `blank`, `title`, `comment`, `trailer`... */
export type PassedOver = Record<string, number>;

/** How much of the input is consumed, over all attempts; in bytes where the format allows. */
export interface Progress {
  done: number;
  total: number;
}

export interface Tally {
  counts: Counts;
  account: Account;
  passedOver: PassedOver;
  progress: Progress | null;
}

export interface Failure {
  /** Empty when no step is to blame. */
  step: string;
  /** Plain and complete: it starts with the file and line where they are known. */
  message: string;
  code: string;
  /** The error's class. */
  exception: string;
  file?: string;
  line?: number;
  /** The offending row. */
  raw?: string;
  /** Only for an error from a user's code. */
  stack?: string;
}

export interface Activity extends Tally {
  status: BatchStatus;
  exitStatus: string | null;
  /** Milliseconds since 1970. */
  startTime: number;
  endTime: number | null;
}

export interface PartitionExecution extends Activity {
  index: number;
  /** In a Spring job, the name of its step execution, if it ran in this attempt. */
  name?: string;
}

export interface StepExecution extends Activity {
  stepExecutionId: number;
  name: string;
  /** Empty unless the step is partitioned; the step's own tally is then their sum. */
  partitions: PartitionExecution[];
  failures: Failure[];
  /** The step's execution context, as readable JSON. */
  executionContext: string;
  /** Encoded by `stored-value.ts`. */
  persistentUserData: string | null;
}

export interface JobOutcome {
  status: EndStatus;
  exitStatus: string;
  /** Those that belong to no step execution. */
  failures: Failure[];
  /** The `restart` target of the `stop` element that ended the job. */
  restartAt: string | null;
  /** Only from a dry run. */
  trials?: StepTrial[];
}

/** How a job that was run as a step ended. */
export interface InnerOutcome {
  executionId: number;
  status: BatchStatus;
  exitStatus: string | null;
}

export interface Reject {
  step: string;
  /** Null when the item came from a user's reader. */
  file: string | null;
  line: number | null;
  reason: string;
  raw: string;
}

/** What a dry run found of one step. */
export interface StepTrial {
  step: string;
  /** Why it was not tried, or how. */
  notes: string[];
  /** The first rows that it would write. */
  columns: string[];
  rows: string[][];
  /** How many rows were read to get them. */
  read: number;
  rejects: Reject[];
  outputs: { path: string; exists: boolean }[];
  failure?: Failure;
}

/** The kind, in `PassedOver`, of the records that come before a reader's `firstItem`. */
export const BEFORE_FIRST = 'before firstItem';

export function emptyTally(): Tally {
  return {
    counts: { read: 0, write: 0, filter: 0, commit: 0, rollback: 0, readSkip: 0, processSkip: 0, writeSkip: 0 },
    account: { in: 0, written: 0, filtered: 0, rejected: 0 },
    passedOver: {},
    progress: null,
  };
}

function addInto(sum: object, part: object): void {
  const figures = sum as Record<string, number>;
  for (const [name, figure] of Object.entries(part)) figures[name] = (figures[name] ?? 0) + figure;
}

export function sumOf(tallies: Iterable<Tally>): Tally {
  const sum = emptyTally();
  for (const { counts, account, passedOver, progress } of tallies) {
    addInto(sum.counts, counts);
    addInto(sum.account, account);
    addInto(sum.passedOver, passedOver);
    if (progress) addInto((sum.progress ??= { done: 0, total: 0 }), progress);
  }
  return sum;
}

export function isRunning(status: BatchStatus): boolean {
  return status === 'STARTING' || status === 'STARTED' || status === 'STOPPING';
}
