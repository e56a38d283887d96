import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import { allElements, type Element, type Job } from '../definition/model.ts';
import { StepwellError } from '../errors.ts';
import { installedFile } from '../installation.ts';
import { withholdSecrets } from '../instance/stored-value.ts';
import type { Branch, PartitionOrder, PartitionParent, Registrar, Threads } from '../runtime/branch.ts';
import { LiveJobContext } from '../runtime/contexts.ts';
import { POLICIES } from '../runtime/dialects.ts';
import { runPartition } from '../runtime/partition.ts';
import type { Outcome } from '../runtime/transitions.ts';
import { secretsOf } from '../secrets.ts';
import { connectCalls, holding } from './calls.ts';
import { abortRunner } from './guards.ts';
import { HEAP_FLAGS } from './heap-flags.ts';
import { OUT_OF_MEMORY } from './protocol.ts';

/** What every thread of a runner is given once. */
export type Shared = Pick<Branch, 'assignment' | 'pulse'>;

type Errand = { kind: 'flow'; flow: string; before: Outcome } | { kind: 'partition'; order: PartitionOrder };
export type Task = Errand & { port: MessagePort; stopped: boolean };

/** What a task may ask of the thread that started it. */
export type Parent = Registrar & PartitionParent;

const WORKER_FLAGS = [
  ...HEAP_FLAGS,
  // Workers leave no core free, so code compiled beside them comes late, and they run slow code until then.
  '--no-concurrent-recompilation',
  // Else Node 20 also compiles what runs once a block or a step. Later versions lack this flag.
  ...(process.versions.node.startsWith('20.') ? ['--interrupt-budget=200000'] : []),
];

let pool: Piscina | undefined;

/**
 * Each thread that needs a pool has its own, which grows with demand: a flow never waits for a worker, so nesting
 * cannot starve it. Partitions queue in their step, which knows its `threads`.
 */
function createPool(workerData: Shared, minThreads = 0): Piscina {
  // `import` would first have to start Node's loader of modules.
  const { Piscina }: typeof import('piscina') = createRequire(import.meta.url)('piscina');
  setFlagsFromString(WORKER_FLAGS.join(' '));
  const filename = installedFile('dist', 'node', 'worker.cjs');
  const limits = { minThreads, maxThreads: 1024, idleTimeout: 10_000 };
  return new Piscina({ filename, workerData, ...limits, atomics: 'disabled', recordTiming: false });
}

/** Starts a first worker ahead of need, if the job will want one. */
export function warmUpPool(shared: Shared, job: Job): void {
  const wantsThreads = (element: Element): boolean =>
    element.kind === 'split' ? element.concurrent : element.kind === 'step' && element.partitioning !== undefined;
  if (allElements(job.elements).some(wantsThreads)) pool ??= createPool(shared, 1);
}

function threadsOf(shared: Shared, job: Job, registrar: Registrar, signal: AbortSignal): Threads {
  async function run<Result>(errand: Errand, partitionParent?: PartitionParent): Promise<Result> {
    const workers = (pool ??= createPool(shared));
    const { port1: near, port2: port } = new MessageChannel();
    const parent = new Proxy(
      {},
      { get: (_, name) => Reflect.get(partitionParent ?? {}, name) ?? Reflect.get(registrar, name) },
    );
    const task = connectCalls<{ stop(): Promise<void> }>(parent, {
      post: (message) => near.postMessage(message),
      on: (listener) => near.on('message', listener),
    });
    const stop = (): void => void task.stop();
    signal.addEventListener('abort', stop);
    try {
      const message: Task = { ...errand, port, stopped: signal.aborted };
      return await holding(workers.run(message, { transferList: [port] }));
    } catch (error) {
      const outOfMemory = (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
      return abortRunner(outOfMemory ? new StepwellError('out-of-memory', OUT_OF_MEMORY) : error);
    } finally {
      signal.removeEventListener('abort', stop);
      near.close();
    }
  }
  return {
    runFlow: (flow, before) => run({ kind: 'flow', flow, before }),
    runPartition: (order, parent) => run({ kind: 'partition', order }, parent),
    runPartitionHere: (order, parent) => runPartition(createBranch(shared, job, registrar, signal), order, parent),
  };
}

export function createBranch(shared: Shared, job: Job, registrar: Registrar, signal: AbortSignal): Branch {
  withholdSecrets(secretsOf(shared.assignment));
  const context = new LiveJobContext(job, shared.assignment, signal);
  const threads = threadsOf(shared, job, registrar, signal);
  return { ...shared, job, policy: POLICIES[job.dialect], context, registrar, threads, signal };
}
