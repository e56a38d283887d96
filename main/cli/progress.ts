import { SingleBar } from 'cli-progress';
import type { ExecutionView } from '../../engine/operator/views.ts';
import { isRunning, sumOf } from '../../engine/runtime/executions.ts';
import { counted, duration, figure } from '../../engine/wording.ts';
import type { Client } from '../api/client.ts';
import { inert } from './text.ts';

const WIDTH = 20;

/** One line about the running steps. `begun` remembers where each set of them stood at first, as after a resume. */
export function progressLine(
  view: ExecutionView,
  begun: Map<string, { done: number; time: number }>,
  now: number,
): string {
  const steps = view.steps.filter(({ status }) => isRunning(status));
  const names = inert(steps.map(({ name }) => name).join(', ') || view.jobName);
  if (view.status === 'STOPPING') return `${names}  stopping at a checkpoint; Ctrl-C again forces it`;
  const { account, counts, progress } = sumOf(steps);
  const since = Math.min(now, ...steps.map(({ startTime }) => startTime));
  const parts = [names];
  const known = progress !== null && progress.total > 0;
  if (known) {
    const share = Math.min(1, progress.done / progress.total);
    parts.push(`${'█'.repeat(share * WIDTH).padEnd(WIDTH, '░')} ${Math.floor(share * 100)}%`);
  }
  if (account.in > 0) parts.push(counted(account.in, 'row'));
  if (account.rejected > 0) parts.push(`${figure(account.rejected)} rejected`);
  const first = known
    ? (begun.get(names) ?? begun.set(names, { done: progress.done, time: now }).get(names))
    : undefined;
  if (known && first && progress.done > first.done) {
    parts.push(
      `${duration(((progress.total - progress.done) * (now - first.time)) / (progress.done - first.done))} left`,
    );
  } else parts.push(duration(now - since));
  if (counts.read > 0 && now > since) parts.push(`${figure(Math.round((counts.read * 1000) / (now - since)))}/s`);
  return parts.join('  ');
}

/** Draws an execution's progress on standard error. Gives the function that clears it. */
export function showProgress(client: Client, first: ExecutionView): () => void {
  let view = first;
  const begun = new Map();
  const format = (): string => progressLine(view, begun, Date.now());
  const bar = new SingleBar({ format, clearOnComplete: true, linewrap: true, fps: 10 });
  const unsubscribe = client.subscribe((event) => {
    const views = event.type === 'snapshot' ? event.running : event.type === 'execution' ? [event.execution] : [];
    view = views.find(({ executionId }) => executionId === first.executionId) ?? view;
  });
  bar.start(1, 0);
  return () => {
    unsubscribe();
    bar.stop();
  };
}
