import type { History } from '../operator/history.ts';
import type { ExecutionView, StepView } from '../operator/views.ts';
import { type Account, type BatchStatus, isRunning, sumOf } from '../runtime/executions.ts';
import type { JobAccount, Outcome, Span } from './model.ts';

export function outcomeOf(status: BatchStatus, interrupted: boolean, rejected: number): Outcome {
  if (isRunning(status)) return 'Running';
  if (status === 'COMPLETED') return rejected > 0 ? 'Completed with skips' : 'Completed';
  if (status === 'FAILED') return interrupted ? 'Interrupted' : 'Failed';
  return status === 'STOPPED' ? 'Stopped' : 'Abandoned';
}

/** Each step as its last execution left it. A step's account runs on over attempts, so that one stands for all. */
export function latestSteps(attempts: readonly ExecutionView[]): StepView[] {
  return [...new Map(attempts.flatMap(({ steps }) => steps).map((step) => [step.name, step])).values()];
}

export function accountOf(attempts: readonly ExecutionView[]): Account {
  return sumOf(latestSteps(attempts)).account;
}

/** A row that one step wrote and a later one read leaves both `written` and `in`, so the account still balances. */
export function jobAccountOf(history: History, attempts: readonly ExecutionView[]): JobAccount {
  const steps = latestSteps(attempts).filter(({ account }) => account.in > 0);
  const { account } = sumOf(steps);
  // Spares a long list the journal of each run that can hold neither a chain nor a query.
  const isPlain = steps.length < 2 && steps.every(({ counts }) => counts.filter === account.filtered);
  let grouped = false;
  for (const { step, handedOver, query } of isPlain ? [] : history.rowSources(attempts[0].executionId)) {
    const own = steps.find(({ name }) => name === step)?.account;
    if (!own) continue;
    const twice = Math.min(handedOver, own.in, account.written);
    account.in -= twice;
    account.written -= twice;
    grouped ||= query && own.filtered > 0;
  }
  return { account, grouped };
}

export function spanOf(execution: ExecutionView, { rejected }: Account): Span {
  const { status, exitStatus, interrupted, createTime, startTime, endTime, lastUpdated } = execution;
  const start = startTime ?? createTime;
  const outcome = outcomeOf(status, interrupted, rejected);
  return { status, exitStatus, outcome, startTime: start, endTime: Math.max(start, endTime ?? lastUpdated) };
}

export function timeOf(spans: readonly Span[]): number {
  return spans.reduce((sum, { startTime, endTime }) => sum + endTime - startTime, 0);
}
