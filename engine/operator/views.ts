import type { Dialect } from '../definition/model.ts';
import type { BatchStatus, Failure, StepExecution } from '../runtime/executions.ts';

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
  /** The job's own and all of its steps'. */
  failures: Failure[];
  steps: StepView[];
  /** What a resume found changed, and whatever else the run's report should say. */
  notes: string[];
  dialect: Dialect;
  /** What to pass to `launch` to run this job again: a library name or a file. */
  job: string;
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
