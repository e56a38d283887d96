import { Refusal } from '../errors.ts';
import type { ExecutionRecord, JobParameter } from '../repository/records.ts';
import { isRunning } from '../runtime/executions.ts';
import { valuesByName } from './parameter-values.ts';
import type { Rules } from './requests.ts';

export type Action = 'start' | 'resume' | 'repeat';

export interface LaunchCase {
  /** The latest attempt with the same job and identifying parameters. */
  previous: ExecutionRecord | undefined;
  parameters: JobParameter[];
  rules: Rules;
  again: boolean;
}

const AGAIN = 'Run again, or --again';

export function isIdentified({ parameters }: ExecutionRecord): boolean {
  return parameters.some(({ identifying }) => identifying);
}

function alreadyRunning({ executionId, instance }: ExecutionRecord): Refusal {
  return new Refusal(
    'already-running',
    `"${instance.jobName}" is already running with these values, as execution ${executionId}. ` +
      `Wait for it, or stop it (stepwell stop ${executionId}).`,
  );
}

function notRestartable({ executionId, instance }: ExecutionRecord): Refusal {
  return new Refusal(
    'not-restartable',
    `Execution ${executionId} did not complete, and "${instance.jobName}" is declared restartable="false". ` +
      `Start it anew (${AGAIN}).`,
  );
}

function alreadyProcessed(previous: ExecutionRecord, parameters: JobParameter[], rules: Rules): Refusal {
  const { executionId, instance, status } = previous;
  const before = valuesByName(previous.parameters);
  const differing = parameters.find(({ name, value }) => before[name] !== value)?.name;
  const aside = differing === undefined ? '' : `"${differing}" differs, but is not an identifying parameter. `;
  const unchanged = rules === 'stepwell' ? ', and no input has changed since' : '';
  const what = status === 'ABANDONED' ? 'was abandoned' : 'completed';
  return new Refusal(
    'already-processed',
    `Already processed: "${instance.jobName}" ${what} with these values as execution ${executionId}${unchanged}. ` +
      `${aside}Give other values, or repeat it on purpose (${AGAIN}).`,
  );
}

/** What launching does, given what became of these values before. Throws a Refusal. */
export async function actionFor(
  { previous, parameters, rules, again }: LaunchCase,
  hasChanged?: (completed: ExecutionRecord) => Promise<boolean>,
): Promise<Action> {
  if (!previous || rules === 'jakarta') return 'start';
  const { status, dialect, restartable } = previous;
  const identified = isIdentified(previous);
  if (isRunning(status) && (identified || !again)) throw alreadyRunning(previous);
  if (again) return 'repeat';
  const bySpring = rules === 'spring' || dialect === 'spring';
  if (status === 'FAILED' || status === 'STOPPED') {
    if (restartable) return 'resume';
    if (identified || rules === 'spring') throw notRestartable(previous);
    return 'repeat';
  }
  if (!identified || (status === 'ABANDONED' && !bySpring)) return 'repeat';
  if (rules === 'stepwell' && (await hasChanged?.(previous))) return 'repeat';
  throw alreadyProcessed(previous, parameters, rules);
}

/** Rule R1, in its order. */
export function assertRestartable(record: ExecutionRecord, latestId: number): void {
  const { executionId, status } = record;
  if (latestId !== executionId) {
    const message = `Execution ${executionId} is not the latest attempt of its instance; execution ${latestId} is.`;
    throw new Refusal('not-most-recent', message);
  }
  if (status === 'COMPLETED') {
    const message = `Execution ${executionId} has completed, so there is nothing to resume. To repeat it, launch it anew (${AGAIN}).`;
    throw new Refusal('already-complete', message);
  }
  if (status === 'ABANDONED') {
    throw new Refusal('abandoned', `Execution ${executionId} was abandoned and cannot resume. Start anew (${AGAIN}).`);
  }
  if (isRunning(status)) throw alreadyRunning(record);
  if (!record.restartable) throw notRestartable(record);
}
