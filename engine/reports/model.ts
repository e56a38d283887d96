import type { Account, BatchStatus, Counts, PassedOver, Reject } from '../runtime/executions.ts';

// What every rendering of a report is made from. Times are milliseconds since 1970.

export type Outcome =
  | 'Completed'
  | 'Completed with skips'
  | 'Failed'
  | 'Interrupted'
  | 'Stopped'
  | 'Abandoned'
  | 'Running';

export interface Span {
  status: BatchStatus;
  exitStatus: string | null;
  outcome: Outcome;
  startTime: number;
  /** For what is still running, when it was last heard from. */
  endTime: number;
}

export interface JobAccount {
  /** The sum of the steps', in which a row that one step wrote for another counts once. */
  account: Account;
  /** Whether `filtered` includes rows that a query may have grouped. */
  grouped: boolean;
}

export interface Cause {
  step: string;
  message: string;
  /** The offending row. */
  raw?: string;
}

export interface AttemptStep extends Span {
  name: string;
  counts: Counts;
  partitions: number;
}

export interface Attempt extends Span {
  attempt: number;
  executionId: number;
  failures: Cause[];
  notes: string[];
  steps: AttemptStep[];
  /** The rows that this attempt had read, at rising times. */
  throughput: { time: number; rows: number }[];
}

/** A step over all attempts. */
export interface StepAccount {
  name: string;
  outcome: Outcome;
  account: Account;
  passedOver: PassedOver;
  workTime: number;
}

export interface ReportFile {
  step: string;
  role: 'read' | 'wrote';
  path: string;
  size: number;
  /** Eight hexadecimal digits. */
  crc32: string | null;
  rows: number | null;
}

export interface Reason {
  /** The step; in a list, the job and the step. */
  step: string;
  /** With `…` wherever its rejects differ. */
  reason: string;
  count: number;
  first: Reject;
}

/** One run with all its attempts. Its own span is that of the whole instance, and its outcome the last attempt's. */
export interface RunReport extends Span, JobAccount {
  kind: 'run';
  madeTime: number;
  jobName: string;
  executionId: number;
  instanceId: number;
  /** Without the pauses between attempts. */
  workTime: number;
  failures: Cause[];
  parameters: Record<string, string>;
  /** What the job's XML gave to the other parameters. */
  defaults: Record<string, string>;
  overrides: Record<string, string>;
  /** Names only. */
  secrets: string[];
  steps: StepAccount[];
  attempts: Attempt[];
  files: ReportFile[];
  /** Most frequent first. */
  reasons: Reason[];
  /** Gives the same rejects each time, without holding them. */
  rejects(): AsyncIterable<Reject>;
}

/** Its account is the instance's, as this attempt left it. */
export interface ListedRun extends Span, JobAccount {
  executionId: number;
  instanceId: number;
  attempt: number;
  jobName: string;
  parameters: Record<string, string>;
  /** False if a later attempt is in the list too, and stands for its rows in the totals. */
  latest: boolean;
  cause: string;
}

export interface Totals extends JobAccount {
  runs: number;
  outcomes: Partial<Record<Outcome, number>>;
  workTime: number;
}

export interface ListReport extends Totals {
  kind: 'list';
  madeTime: number;
  /** The filter in words; empty for the whole history. */
  filter: string[];
  jobs: (Totals & { jobName: string })[];
  /** Newest first. */
  executions: ListedRun[];
  reasons: Reason[];
}

export type Report = RunReport | ListReport;
