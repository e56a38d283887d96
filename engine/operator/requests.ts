import type { BatchStatus } from '../runtime/executions.ts';

/** Who asks: the host's own process, or one that is attached to it. */
export interface Caller {
  workingFolder: string;
  environment: Record<string, string | undefined>;
  /** The same when a request is sent again, so that it makes one execution at most. */
  requestId: string;
}

/**
 * Whose launching rules apply: the workstation's, or to the letter those of Jakarta's JobOperator or of Spring's
 * JobLauncher.
 */
export type Rules = 'stepwell' | 'jakarta' | 'spring';

interface Values {
  /** Each value may end in `,type` or `,type,identifying`. */
  parameters?: Record<string, string>;
  /** Replacements for job-level properties. */
  overrides?: Record<string, string>;
  rules?: Rules;
}

export interface LaunchRequest extends Values {
  /** A job file, `file.xml#name`, or a name in the library. */
  job: string;
  /** Starts a new instance whatever became of earlier ones. */
  again?: boolean;
  /** Where relative paths start, if not in the caller's folder. */
  workingFolder?: string;
}

export interface RestartRequest extends Values {
  executionId: number;
}

export interface HistoryFilter {
  /** A job's name, or its name in the library. */
  job?: string;
  jobKey?: string;
  status?: BatchStatus | 'INTERRUPTED';
  /** Created at or after, and before: milliseconds since 1970. */
  from?: number;
  to?: number;
  /** Words that must all occur in the job's name, parameters, exit status, failures or notes. */
  text?: string;
  /** Keeps each instance's attempts together, at the place of its latest. */
  byInstance?: boolean;
  offset?: number;
  limit?: number;
}

/** With neither position, the end of the log. */
export interface LogRange {
  from?: number;
  before?: number;
}

export interface RejectRange {
  step?: string;
  offset?: number;
  limit?: number;
}

/** An instance goes if it meets every condition that is given. */
export interface Retention {
  /** Its last attempt ended before this time. */
  before?: number;
  /** It is not among this many newest instances of its job. */
  keep?: number;
  job?: string;
  /** Only counts. */
  dryRun?: boolean;
}
