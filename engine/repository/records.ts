import type { Dialect } from '../definition/model.ts';
import type { BatchStatus, Failure } from '../runtime/executions.ts';
import type { FileStamp } from '../storage/fingerprint.ts';

export interface JobParameter {
  name: string;
  value: string;
  /** A Java class's name, as Spring stores it. */
  type: string;
  identifying: boolean;
}

export interface InstanceRecord {
  instanceId: number;
  jobName: string;
  /** The job's library key, or its real path and name. */
  jobKey: string;
  /** When the instance began, by `wallClock`. */
  clock: number;
  stagingTag: string;
}

export interface FileState {
  stamp: FileStamp;
  /** Only once the run has completed. */
  checksum?: number;
}

/** What Spring's tables have no column for. */
export interface ExecutionDetails {
  attempt: number;
  /** What was named to launch it: a library name or an absolute file. */
  job: string;
  dialect: Dialect;
  /** Names the stored definition. */
  definition: string;
  restartable: boolean;
  workingFolder: string;
  overrides: Record<string, string>;
  /** Names only. */
  secrets: string[];
  runnerSocket: string;
  interrupted: boolean;
  /** Those that belong to no step. */
  failures: Failure[];
  notes: string[];
  restartAt: string | null;
  /** By path, as the run left them: files that parameters name and that no built-in used. */
  namedFiles: Record<string, FileState>;
}

export interface ExecutionRecord extends ExecutionDetails {
  executionId: number;
  instance: InstanceRecord;
  /** Without secrets. */
  parameters: JobParameter[];
  status: BatchStatus;
  exitStatus: string | null;
  createTime: number;
  startTime: number | null;
  endTime: number | null;
  lastUpdated: number;
}
