import type { Account, Activity, ExecutionView, RowSource, StepView } from '../../main/api/types.ts';
import { type ShownStatus, shownStatus } from './status.ts';

export function totalAccount(steps: readonly Activity[]): Account {
  const total = { in: 0, written: 0, filtered: 0, rejected: 0 };
  for (const { account } of steps) {
    total.in += account.in;
    total.written += account.written;
    total.filtered += account.filtered;
    total.rejected += account.rejected;
  }
  return total;
}

export interface NamedActivity extends Activity {
  name: string;
}

/** As the reports' `jobAccountOf`: a row that one of these steps wrote and a later one read counts once. */
export function jobAccount(steps: readonly NamedActivity[], sources: readonly RowSource[]): Account {
  const total = totalAccount(steps);
  for (const { step, handedOver } of sources) {
    const own = steps.findLast(({ name }) => name === step)?.account;
    // Only what other steps wrote can have been counted already, so a step on its own keeps its figures.
    const twice = own && steps.some(({ name }) => name !== step) ? Math.min(handedOver, own.in, total.written) : 0;
    total.in -= twice;
    total.written -= twice;
  }
  return total;
}

/** A query's account cannot tell the rows that it dropped from those that it grouped. */
export function filteredLabel(steps: readonly NamedActivity[], sources: readonly RowSource[]): string {
  const grouped = steps.some(
    ({ name, account }) => account.filtered > 0 && sources.some(({ step, query }) => query && step === name),
  );
  return grouped ? 'Filtered or grouped' : 'Filtered';
}

/** A step that only runs a task has no rows, which is not the same as none so far. */
export function handlesRows({ account, counts, progress }: Activity): boolean {
  return account.in > 0 || counts.commit + counts.rollback > 0 || progress !== null;
}

export function runStatus({ status, interrupted, steps }: ExecutionView): ShownStatus {
  return shownStatus(status, { interrupted, rejected: totalAccount(steps).rejected });
}

export function stepStatus({ status, account }: Activity, { interrupted }: ExecutionView): ShownStatus {
  return shownStatus(status, { interrupted, rejected: account.rejected });
}

export function duration(
  { startTime, endTime }: Pick<ExecutionView, 'startTime' | 'endTime'>,
  now: number,
): number | null {
  return startTime === null ? null : Math.max(0, (endTime ?? now) - startTime);
}

/** How much of their input these steps have consumed, or null unless every one of them knows its total. */
export function fractionDone(steps: readonly Activity[]): number | null {
  let done = 0;
  let total = 0;
  for (const { progress } of steps) {
    if (!progress) return null;
    done += progress.done;
    total += progress.total;
  }
  return total > 0 ? Math.min(1, done / total) : null;
}

/** The steps that are at work, or were when the run ended early. */
export function unfinishedSteps({ steps }: ExecutionView): StepView[] {
  return steps.filter(({ status }) => status !== 'COMPLETED');
}

export function runTitle({ jobName, executionId }: ExecutionView): string {
  return `${jobName} #${executionId}`;
}
