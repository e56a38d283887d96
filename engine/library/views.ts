import type { Problem } from '../definition/definition.ts';
import type { Dialect } from '../definition/model.ts';
import type { ExecutionView } from '../operator/views.ts';
import type { Capability } from './capabilities.ts';
import type { MissingArtifact } from './missing.ts';
import type { Parameter } from './parameters.ts';
import type { Preset, Values } from './presets.ts';

export type { Skeleton } from './editing.ts';
export type { Sample } from './samples.ts';
export type { Parameter, Preset, Problem, Values };

export interface Outcome extends Pick<
  ExecutionView,
  'executionId' | 'status' | 'exitStatus' | 'interrupted' | 'createTime' | 'endTime'
> {
  rejected: number;
}

export interface JobSummary {
  /** `package/job`: what to pass to `launch` and to the library's operations. It is its executions' `job`. */
  name: string;
  /** Without the package, unless another job has that name too. */
  shortName: string;
  jobName: string;
  /** Its executions' `jobKey`. */
  key: string;
  package: string;
  version: number;
  linked: boolean;
  file: string;
  /** Null if the file cannot be read. */
  dialect: Dialect | null;
  description: string | null;
  trusted: boolean;
  /** With an error among them, the job cannot run. */
  problems: Problem[];
  /** The last ten executions, newest first. */
  recent: Outcome[];
}

export interface PackageView {
  name: string;
  version: number;
  linked: boolean;
  /** What it was imported from, or is linked to. */
  source: string;
  /** Where its files are now. */
  location: string;
  importTime: number;
  /** It holds work that exists nowhere else, so removing it needs `force`. */
  edited: boolean;
  /** `name` is `package/job`. */
  jobs: { name: string; jobName: string; problems: Problem[] }[];
  /** Whether its jobs may run now. */
  trusted: boolean;
  /** What the user is asked to trust; empty if it needs no trust. */
  capabilities: Capability[];
  /** The files that differ from when it was last trusted. */
  changes: string[];
  missingArtifacts: MissingArtifact[];
}

export interface JobDetails extends Omit<JobSummary, 'package'> {
  /** Null for a job file that is not in the library, which has no presets and is always trusted. */
  package: PackageView | null;
  parameters: Parameter[];
  /** The job-level properties that a launch may override, as they are written. */
  properties: { name: string; value: string }[];
  /** The XML; empty if the file cannot be read. */
  source: string;
  presets: Preset[];
  /** Those of its latest execution, without secrets. */
  lastValues: Values | null;
}
