import { resolve } from 'node:path';
import type { Criteria, Page } from '../repository/queries.ts';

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

export function folderOf({ workingFolder = '' }: LaunchRequest, caller: Caller): string {
  return resolve(caller.workingFolder, workingFolder);
}

export interface RestartRequest extends Values {
  executionId: number;
}

export interface HistoryFilter extends Omit<Criteria, 'job'>, Partial<Page> {
  /** A job's name, or its name in the library. */
  job?: string;
  jobKey?: string;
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
