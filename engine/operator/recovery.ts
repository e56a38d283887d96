import fs from 'node:fs';
import { join } from 'node:path';
import { discardQueriesGiven } from '../artifacts/sql/kept-results.ts';
import { messageOf, StepwellError } from '../errors.ts';
import { recoverSteps, scratchRoot } from '../instance/recovery.ts';
import type { ExecutionRecord } from '../repository/records.ts';
import type { Repository } from '../repository/repository.ts';
import { type Activity, type EndStatus, type Failure, isRunning, type StepExecution } from '../runtime/executions.ts';
import { removeSocket } from '../storage/sockets.ts';
import { RunLog } from './run-log.ts';
import type { Workspace } from './workspace.ts';

const INTERRUPTED: Failure = {
  step: '',
  code: 'interrupted',
  exception: 'Interrupted',
  message: 'The run was cut off: Stepwell or the computer went down while it ran. All that it had committed is kept.',
};

/** A failure that the host met, outside any step. */
export function hostFailure(error: unknown): Failure {
  const code = error instanceof StepwellError ? error.code : 'internal';
  return { step: '', code, exception: error instanceof Error ? error.name : 'Error', message: messageOf(error) };
}

/** Ends the steps that a dead runner left running, with the figures of their last durable commits. */
export async function endOpenSteps(
  steps: StepExecution[],
  instanceFolder: string,
  status: EndStatus,
  time: number,
): Promise<StepExecution[]> {
  const open = steps.filter((step) => isRunning(step.status));
  const recovered = await recoverSteps(instanceFolder, open).catch((error: unknown) =>
    open.map((step) => ({ ...step, failures: [...step.failures, { ...hostFailure(error), step: step.name }] })),
  );
  const ended = <Part extends Activity>(part: Part): Part => {
    const endTime = part.endTime ?? Math.max(time, part.startTime);
    return part.status === 'COMPLETED' ? { ...part, endTime } : { ...part, status, exitStatus: status, endTime };
  };
  return recovered.map((step) => ({ ...ended(step), partitions: step.partitions.map(ended) }));
}

function withSteps(steps: StepExecution[], changed: StepExecution[]): StepExecution[] {
  return steps.map((step) => changed.find(({ stepExecutionId }) => stepExecutionId === step.stepExecutionId) ?? step);
}

/** A crash may be found days later, and the run should not seem to have lasted until then. */
function lastSignOfLife(record: ExecutionRecord, steps: StepExecution[], instanceFolder: string): number {
  const names = fs.existsSync(instanceFolder) ? fs.readdirSync(instanceFolder) : [];
  const times = [
    ...steps.map((step) => step.endTime ?? step.startTime),
    ...names.map((name) => Math.floor(fs.statSync(join(instanceFolder, name)).mtimeMs)),
  ];
  return times.reduce((latest, time) => Math.max(latest, time), record.lastUpdated);
}

/** Rule R8. The execution's runner must be dead. */
export async function markInterrupted(
  record: ExecutionRecord,
  repository: Repository,
  workspace: Workspace,
): Promise<void> {
  const instanceFolder = workspace.instanceFolder(record.instance.instanceId);
  const steps = repository.steps(record.executionId);
  const endTime = lastSignOfLife(record, steps, instanceFolder);
  const ended = await endOpenSteps(steps, instanceFolder, 'FAILED', endTime);
  discardQueriesGiven(record.secrets, scratchRoot(instanceFolder));
  const outcome = { status: 'FAILED', exitStatus: 'FAILED', interrupted: true } as const;
  const failures = [...record.failures, INTERRUPTED];
  repository.saveExecution(
    { ...record, ...outcome, failures, endTime, lastUpdated: Date.now() },
    withSteps(steps, ended),
    ended,
  );
  removeSocket(record.runnerSocket);
  const log = new RunLog(workspace.logFile(record.executionId));
  log.add(INTERRUPTED.message);
  log.flush();
}
