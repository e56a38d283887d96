import type { JobContext, StepContext } from '../artifacts/interfaces.ts';
import type { Job, Properties } from '../definition/model.ts';
import type { Change } from '../instance/state.ts';
import { decodeValue, encodeValue } from '../instance/stored-value.ts';
import type { Branch } from './branch.ts';
import type { BatchStatus, Counts } from './executions.ts';

abstract class LiveContext {
  exitStatus: string | null = null;
  transientUserData: unknown = null;
  readonly executionContext = new Map<string, unknown>();
  /** Set by the runtime once the outcome is known. */
  outcome: BatchStatus | null = null;
  readonly #signal: AbortSignal;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  get batchStatus(): BatchStatus {
    return this.outcome ?? (this.#signal.aborted ? 'STOPPING' : 'STARTED');
  }
}

/** Each split flow and partition has its own (rule X5). */
export class LiveJobContext extends LiveContext implements JobContext {
  readonly jobName: string;
  readonly instanceId: number;
  readonly executionId: number;
  readonly parameters: Properties;
  readonly properties: Properties;
  #saved = new Map<string, string>();

  constructor(job: Job, assignment: Branch['assignment'], signal: AbortSignal) {
    super(signal);
    this.jobName = job.name;
    this.instanceId = assignment.instanceId;
    this.executionId = assignment.executionId;
    this.parameters = { ...assignment.scope.parameters };
    this.properties = { ...job.properties };
  }

  /** Replaces the execution context with encoded entries. */
  restore(saved: ReadonlyMap<string, string>): void {
    this.#saved = new Map(saved);
    this.executionContext.clear();
    for (const [key, value] of saved) this.executionContext.set(key, decodeValue(value));
  }

  encoded(): Map<string, string> {
    const entries = new Map<string, string>();
    for (const [key, value] of this.executionContext) {
      const text = encodeValue(value, `"${key}" in the job's execution context`);
      if (text !== null) entries.set(String(key), text);
    }
    return entries;
  }

  /** What this branch changed since it last saved: key by key, so that concurrent flows keep each other's entries. */
  takeChanges(): Change[] {
    const [before, now] = [this.#saved, this.encoded()];
    this.#saved = now;
    return [...new Set([...before.keys(), ...now.keys()])]
      .filter((key) => before.get(key) !== now.get(key))
      .map((key) => ({ kind: 'job-context', key, value: now.get(key) ?? null }));
  }
}

export class LiveStepContext extends LiveContext implements StepContext {
  readonly stepName: string;
  readonly stepExecutionId: number;
  readonly metrics: Counts;
  properties: Properties = {};
  exception: unknown = null;
  persistentUserData: unknown = null;

  constructor(stepName: string, stepExecutionId: number, metrics: Counts, signal: AbortSignal) {
    super(signal);
    this.stepName = stepName;
    this.stepExecutionId = stepExecutionId;
    this.metrics = metrics;
  }
}
