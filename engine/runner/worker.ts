import { setMaxListeners } from 'node:events';
import { MessagePort, workerData } from 'node:worker_threads';
import { allElements, type Flow } from '../definition/model.ts';
import { resolveJob } from '../definition/resolve.ts';
import type { PartitionResult } from '../runtime/branch.ts';
import { runSplitFlow } from '../runtime/flow.ts';
import { runPartition } from '../runtime/partition.ts';
import type { Outcome } from '../runtime/transitions.ts';
import { connectCalls } from './calls.ts';
import { guardThread } from './guards.ts';
import { createBranch, type Parent, type Shared, type Task } from './threads.ts';

// A pool thread: it runs one split flow or one partition at a time.

const shared: Shared = workerData;
const job = resolveJob(shared.assignment.definition, shared.assignment.scope);
let running: AbortSignal | undefined;
guardThread(() => running);

/** The ports that keep this thread alive. Piscina does not hand out its own. */
function livePorts(): MessagePort[] {
  const handles: unknown[] = Reflect.apply(Reflect.get(process, '_getActiveHandles'), process, []);
  return handles.filter((handle) => handle instanceof MessagePort);
}

export default async function runTask(task: Task): Promise<Outcome | PartitionResult> {
  const stopper = new AbortController();
  setMaxListeners(0, stopper.signal);
  if (task.stopped) stopper.abort();
  const parent = connectCalls<Parent>(
    { stop: () => stopper.abort() },
    {
      post: (message) => task.port.postMessage(message),
      on: (listener) => task.port.on('message', listener),
      unreferenced: true,
    },
  );
  const branch = createBranch(shared, job, parent, stopper.signal);
  const ports = livePorts();
  for (const port of ports) port.unref();
  running = stopper.signal;
  try {
    if (task.kind === 'partition') return await runPartition(branch, task.order, parent);
    branch.context.restore(await parent.savedJobContext());
    const flow = allElements(job.elements).find(({ id }) => id === task.flow) as Flow;
    return await runSplitFlow(branch, flow, task.before);
  } finally {
    running = undefined;
    for (const port of ports) port.ref();
  }
}
