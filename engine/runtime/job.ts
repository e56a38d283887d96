import { StepwellError } from '../errors.ts';
import type { Branch } from './branch.ts';
import type { JobOutcome } from './executions.ts';
import { failureOf } from './failures.ts';
import { addEndCode, runSequence } from './flow.ts';
import { Listeners } from './listeners.ts';
import { type Ending, NOTHING_YET } from './transitions.ts';
import { Workshop } from './workshop.ts';

async function runElements(branch: Branch): Promise<Ending> {
  const { job, policy, assignment } = branch;
  const restartAt = policy.walksToRestartTarget ? null : assignment.restartAt;
  const first = restartAt === null ? job.elements[0] : job.elements.find(({ id }) => id === restartAt);
  if (!first) {
    const message = `The job was stopped to restart at "${restartAt}", which is not one of its top-level elements.`;
    throw new StepwellError('no-restart-target', message, { place: job.place });
  }
  const { ending } = await runSequence(branch, job.elements, NOTHING_YET, first);
  return ending ?? { status: 'COMPLETED' };
}

/** Runs one execution of a job, from `beforeJob` to `afterJob`. */
export async function runJob(branch: Branch): Promise<JobOutcome> {
  const { job, policy, context, registrar } = branch;
  const listeners = new Listeners(policy);
  let ending: Ending = { status: 'FAILED' };
  const fail = (error: unknown): void => {
    ending = { status: 'FAILED', failures: [...(ending.failures ?? []), failureOf(error, '')] };
  };

  await registrar.jobStarted();
  try {
    context.restore(await registrar.savedJobContext());
    await new Workshop(branch).addListeners(job.listeners, listeners);
    await listeners.tell('beforeJob');
    ending = await runElements(branch);
  } catch (error) {
    fail(error);
  }

  if (policy.endsOwnFlow) addEndCode(branch, ending.exitStatus ?? ending.status);
  else context.exitStatus = ending.exitStatus ?? context.exitStatus;
  if (policy.settlesBeforeAfterListeners) context.outcome = ending.status;
  else context.outcome = ({ COMPLETED: 'STARTED', STOPPED: 'STOPPING', FAILED: 'FAILED' } as const)[ending.status];
  await listeners.tell('afterJob').catch(policy.forgivesAfterListeners ? console.error : fail);
  try {
    await registrar.save(context.takeChanges());
    if (listeners.hear('afterJob')) await registrar.restampFiles();
  } catch (error) {
    fail(error);
  }

  const { status, failures = [], restartAt = null } = ending;
  return { status, exitStatus: String(context.exitStatus ?? status), failures, restartAt };
}
