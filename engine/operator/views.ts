import type { Dialect } from '../definition/model.ts';
import type { BatchStatus, Failure, Reject, StepExecution, StepTrial } from '../runtime/executions.ts';

export type StepView = Omit<StepExecution, 'persistentUserData' | 'executionContext'>;

/** An execution, live or past, as the command line prints it and the app shows it. */
export interface ExecutionView {
  executionId: number;
  instanceId: number;
  jobName: string;
  status: BatchStatus;
  exitStatus: string | null;
  /** Cut off by a crash; its status is FAILED. */
  interrupted: boolean;
  /** Without secrets. */
  parameters: Record<string, string>;
  /** The names of the secrets that it was given, which a resume needs again. */
  secrets: string[];
  /** The job-level properties that were replaced with `--set`. */
  overrides: Record<string, string>;
  /** The job's own and all of its steps'. */
  failures: Failure[];
  steps: StepView[];
  /** What a resume found changed, and whatever else the run's report should say. */
  notes: string[];
  dialect: Dialect;
  /** What to pass to `launch` to run this job again: a library name or a file. */
  job: string;
  /** The job's lasting identity: its library key, or its real path and name. */
  jobKey: string;
  workingFolder: string;
  /** From 1, within the instance. */
  attempt: number;
  /** Whether it is the last attempt of an instance that can be restarted. */
  resumable: boolean;
  /** Milliseconds since 1970. */
  createTime: number;
  startTime: number | null;
  endTime: number | null;
  lastUpdated: number;
}

export interface HistoryPage {
  /** Newest first. */
  executions: ExecutionView[];
  /** How many match the filter, on all pages. */
  total: number;
}

export interface LogPage {
  lines: string[];
  /** Byte positions in the log. Ask `from: end` to read on, or `before: start` to read back. */
  start: number;
  end: number;
  size: number;
}

export interface RejectPage {
  rejects: Reject[];
  total: number;
}

/** The definition that an execution ran. */
export interface DefinitionView {
  file: string;
  /** The text of the job's file and of all that it imports, by path. */
  sources: Record<string, string>;
  /** The job's steps in document order, started or not. */
  steps: string[];
}

export interface PlannedFile {
  step: string;
  role: 'input' | 'output';
  /** Absolute. It may be a pattern. */
  path: string;
  /** Null for a pattern. */
  exists: boolean | null;
  /** The existing files that an output may replace. */
  replaces: string[];
}

export interface ParameterProblem {
  parameter: string;
  code: string;
  message: string;
}

/** What launching or restarting with some values would do. Making one changes nothing. */
export interface LaunchPlan {
  /** `repeat` starts a new instance although an earlier one has these values. */
  action: 'start' | 'resume' | 'repeat' | 'refuse';
  /** Why the action is `refuse`. `again` overcomes `already-processed`, `not-restartable` and a refused resume. */
  refusal: { code: string; message: string } | null;
  /** Missing, misspelt and malformed values, to show beside their fields. */
  problems: ParameterProblem[];
  /** The latest attempt of the instance that has these values. */
  previous: ExecutionView | null;
  /** As the job would get them, without secrets. */
  parameters: Record<string, string>;
  files: PlannedFile[];
  /** The steps that a resume would begin anew. */
  startOver: string[];
  notes: string[];
}

export interface PruneResult {
  instances: number;
  executions: number;
  /** Instances that were old enough, and stay because they run or can be resumed. */
  spared: number;
  /** Earlier versions of packages, and drops, that nothing needs any more. */
  copies: number;
}

export type HostEvent =
  /** First on every feed, and again after a change of host: whatever was fetched before may be stale. */
  | { type: 'snapshot'; running: ExecutionView[] }
  /** An execution began, progressed, logged, ended or was abandoned. At most ten a second for each. */
  | { type: 'execution'; execution: ExecutionView }
  | { type: 'changed'; subject: 'history' | 'library' };

export interface DryRunView {
  jobName: string;
  /** No step would fail on the rows that were tried. */
  passed: boolean;
  steps: StepTrial[];
  notes: string[];
}
