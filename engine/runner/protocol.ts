import type { JobDefinition } from '../definition/definition.ts';
import type { Scope } from '../definition/model.ts';
import type { InnerOutcome, JobOutcome, StepExecution } from '../runtime/executions.ts';

/** The descriptor of a pipe on which any thread can tell the host why the runner is about to die. */
export const LAST_WORDS = 4;

export const OUT_OF_MEMORY =
  'The job ran out of memory. Check whether an artifact keeps every item, or lower item-count, and resume.';

/** All that a runner needs for one execution. Plain JSON. */
export interface Assignment {
  executionId: number;
  instanceId: number;
  definition: JobDefinition;
  scope: Scope;
  workingFolder: string;
  environment: Record<string, string | undefined>;
  /** Holds the instance's commits and rejects: see `engine/instance/`. */
  instanceFolder: string;
  /** Shared by the job's instances: see `engine/instance/earlier-outputs.ts`. */
  outputLedger: string;
  /** Unique to the workspace and the instance, and safe in a file name. */
  stagingTag: string;
  /** When the instance began, by `wallClock`. */
  clock: number;
  /** The step executions of the instance's earlier attempts, oldest first. */
  earlierSteps: StepExecution[];
  /** The `restartAt` of the attempt just before this one. */
  restartAt: string | null;
  /** From `checkResume`: the steps that must drop their checkpoints. */
  startOver: string[];
  /** The runner listens here for as long as it lives. */
  runnerSocket: string;
  /** The names of the parameters whose values must reach no file. */
  secrets: string[];
  /** Makes it a dry run, of so many rows a step. */
  dryRunRows?: number;
}

/** What a runner tells its host. A call is durable when it returns, except `stepProgressed`. */
export interface Recorder {
  jobStarted(): void;
  /** Gives the new step execution's id. */
  stepStarted(name: string, startTime: number): number;
  /** About ten times a second. Durable commits are in the instance folder, not here. */
  stepProgressed(step: StepExecution): void;
  /** Also called again for an earlier step when Spring's rules turn it ABANDONED. */
  stepEnded(step: StepExecution): void;
  /** The job's execution context as readable JSON, when it has changed. */
  jobContextSaved(json: string): void;
  noted(text: string): void;
  /** For a Spring job as a step: runs another job of the file to its end. */
  runJob(name: string, parameters: Record<string, string>): Promise<InnerOutcome>;
}

export interface RunnerEnd extends JobOutcome {
  /** The process died before the job ended, so steps may have been left running. */
  died: boolean;
}

/** The host's handle on a runner. */
export interface Runner {
  /** Resolves, never rejects, once the process has gone or the job is complete. `onOutput` gets whole lines of the run's log. */
  run(assignment: Assignment, recorder: Recorder, onOutput: (line: string) => void): Promise<RunnerEnd>;
  /** Asks the job to stop at a checkpoint. */
  stop(): void;
  /** Ends the process, and any command it started, at once. Also for a runner that was never used. */
  kill(): void;
}
