import fs from 'node:fs';
import { join } from 'node:path';
import { type StepExecution, sumOf } from '../runtime/executions.ts';
import { stampOf } from '../storage/fingerprint.ts';
import { CommitLog, readInstance } from './commit-log.ts';
import { lostPublication, publish, removeStaging } from './publishing.ts';
import { type SavedStep, tallyFor } from './state.ts';
import { decodeValue, readableJson } from './stored-value.ts';

function asCommitted(step: StepExecution, { state, commit, partitions: commits }: SavedStep): StepExecution {
  const partitions = Array.from({ length: state.partitions ?? 0 }, (_, index) => {
    const { status = 'FAILED', exitStatus = 'FAILED' } = commits.get(index)?.end ?? {};
    const { startTime = step.startTime, endTime = null } = step.partitions[index] ?? {};
    const tally = tallyFor(step.stepExecutionId, commits.get(index));
    const total = state.builtInPlan?.sizes[index];
    if (total !== undefined) tally.progress ??= { done: 0, total };
    return { index, status, exitStatus, startTime, endTime, ...tally };
  });
  return {
    ...step,
    ...sumOf([tallyFor(step.stepExecutionId, commit), ...partitions]),
    partitions,
    persistentUserData: commit?.userData ?? null,
    executionContext: readableJson(decodeValue(commit?.executionContext) ?? {}),
  };
}

async function finishPublishing(log: CommitLog, step: string, saved: SavedStep): Promise<void> {
  const { publications, published } = saved.state;
  try {
    if (!publications || published || (await lostPublication(publications))) return;
    log.save(publish(step, saved.state));
    removeStaging(saved);
  } catch {
    // The intent stands: resuming tries again, and has a run in which to report why it cannot.
  }
}

/** A step that may move files and was cut off had no chance to record that it did. */
function acceptRemovals(log: CommitLog): void {
  const gone = [...log.state.files.values()].filter(({ path, stamp }) => stamp && !stampOf(path));
  log.save(gone.map(({ path }) => ({ kind: 'file', file: { path, stamp: null } })));
}

/**
 * After a runner's death: finishes any publishing that it had begun, and gives the steps that it left running with the
 * figures of their last durable commits.
 */
export async function recoverSteps(instanceFolder: string, running: StepExecution[]): Promise<StepExecution[]> {
  if (running.length === 0) return [];
  const log = new CommitLog(instanceFolder);
  try {
    const recovered: StepExecution[] = [];
    for (const step of running) {
      const saved = log.state.steps.get(step.name);
      if (saved) await finishPublishing(log, step.name, saved);
      if (saved?.state.effects === 'opaque') acceptRemovals(log);
      recovered.push(saved ? asCommitted(step, saved) : step);
    }
    return recovered;
  } finally {
    log.close();
  }
}

export function scratchRoot(instanceFolder: string): string {
  return join(instanceFolder, 'scratch');
}

/** Removes all that an instance keeps only in order to resume. Its rejects and its record of files stay. */
export function discardWork(instanceFolder: string): void {
  for (const saved of readInstance(instanceFolder).steps.values()) removeStaging(saved);
  fs.rmSync(scratchRoot(instanceFolder), { recursive: true, force: true });
}
