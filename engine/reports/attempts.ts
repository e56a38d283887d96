import type { ExecutionView, StepView } from '../operator/views.ts';
import { type Account, type BatchStatus, isRunning, sumOf } from '../runtime/executions.ts';
import type { Outcome, Span } from './model.ts';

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

export function spanOf(execution: ExecutionView, { rejected }: Account): Span {
  const { status, exitStatus, interrupted, createTime, startTime, endTime, lastUpdated } = execution;
  const start = startTime ?? createTime;
  const outcome = outcomeOf(status, interrupted, rejected);
  return { status, exitStatus, outcome, startTime: start, endTime: Math.max(start, endTime ?? lastUpdated) };
}

export function timeOf(spans: readonly Span[]): number {
  return spans.reduce((sum, { startTime, endTime }) => sum + endTime - startTime, 0);
}
