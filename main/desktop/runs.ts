import type { ExecutionView } from '../../engine/operator/views.ts';
import { isRunning, sumOf } from '../../engine/runtime/executions.ts';
import type { Client } from '../api/client.ts';
import type { Connection } from '../server/connection.ts';

/** The two values that a taskbar takes beside a fraction. */
export const IDLE = -1;
export const BUSY = 2;

/** How long a run may take to reach a checkpoint once the window has closed. */
const PATIENCE_MILLISECONDS = 20_000;

function progressOf(runs: ExecutionView[]): number {
  if (runs.length === 0) return IDLE;
  const { progress } = sumOf(runs.flatMap(({ steps }) => steps.filter(({ status }) => isRunning(status))));
  return progress?.total ? Math.min(1, Math.floor((progress.done / progress.total) * 100) / 100) : BUSY;
}

/** Reports how far all the workspace's runs are, whenever that changes by a percent. */
export function watchActivity(client: Client, report: (progress: number) => void): void {
  const running = new Map<number, ExecutionView>();
  let reported: number | undefined;
  client.subscribe((event) => {
    if (event.type === 'changed') return;
    if (event.type === 'snapshot') running.clear();
    for (const run of event.type === 'snapshot' ? event.running : [event.execution]) {
      if (isRunning(run.status)) running.set(run.executionId, run);
      else running.delete(run.executionId);
    }
    const progress = progressOf([...running.values()]);
    if (progress !== reported) report((reported = progress));
  });
}

/** Stops the runs that this process holds, at a checkpoint if they reach one in time, and leaves the workspace. */
export async function stopRunsAndClose(connection: Connection, patience = PATIENCE_MILLISECONDS): Promise<void> {
  const held = connection.heldRuns();
  // One that has just ended refuses to stop.
  const stop = (force: boolean): Promise<unknown> =>
    Promise.allSettled(held.map((executionId) => connection.call('stop', { executionId, force })));
  const deadline = setTimeout(stop, patience, true);
  await stop(false);
  await connection.close().finally(() => clearTimeout(deadline));
}
