import type { Batchlet, Tasklet } from '../artifacts/interfaces.ts';
import type { ArtifactRef, StepWork } from '../definition/model.ts';
import { prepareChunkWork } from './chunk/work.ts';
import type { Lane } from './lane.ts';
import { Streams } from './streams.ts';

/** A step's body, built and ready. */
export interface Work {
  run(): Promise<void>;
  /** Called whether or not `run` succeeded. */
  close?(): Promise<void>;
}

/** Calls the artifact's `stop` if Stop comes while `action` is pending (rule B3). */
async function stoppable<T>(lane: Lane, artifact: Pick<Batchlet, 'stop'>, action: () => Promise<T>): Promise<T> {
  const { signal } = lane.branch;
  const stop = (): void => void lane.attempt(async () => artifact.stop?.());
  if (artifact.stop) signal.addEventListener('abort', stop);
  try {
    return await action();
  } finally {
    signal.removeEventListener('abort', stop);
    lane.stopped ||= signal.aborted;
  }
}

async function prepareBatchlet(lane: Lane, ref: ArtifactRef): Promise<Work> {
  const { workshop, context, tally } = lane;
  const { instance, builtIn } = await workshop.create<Batchlet>(ref, 'batchlet');
  // In a Spring job a built-in batchlet stands for a tasklet, which has one transaction.
  const counted = builtIn && lane.branch.policy.countsEveryTransaction;
  async function process(): Promise<void> {
    const exitStatus = await stoppable(lane, instance, async () => instance.process());
    if (typeof exitStatus === 'string') context.exitStatus ??= exitStatus;
    if (workshop.rows) {
      // A join can give more rows than it was given.
      const { written } = workshop.rows;
      const given = Math.max(workshop.rows.in, written);
      Object.assign(tally.account, { in: given, written, filtered: given - written });
    }
  }
  return {
    async run() {
      await lane.attempt(process);
      if (counted) tally.counts[lane.status === 'FAILED' ? 'rollback' : 'commit']++;
      const commit = { ...lane.snapshot(), outputs: lane.status === 'COMPLETED' ? workshop.outputs : [] };
      // Rule P5: the collector runs even if `process` threw.
      if (lane.collector) await lane.save(commit);
      else lane.durable = commit;
    },
  };
}

async function prepareTasklet(lane: Lane, ref: ArtifactRef, work: StepWork): Promise<Work> {
  const { listeners, tally, branch } = lane;
  const { instance } = await lane.workshop.create<Tasklet>(ref, 'tasklet');
  const streams = await Streams.of(lane, work);
  listeners.add(instance);
  if ('update' in instance) streams.add(instance as object);
  async function executeOnce(): Promise<boolean> {
    try {
      await listeners.tell('beforeChunk');
      const status = await stoppable(lane, instance, async () => instance.execute());
      await streams.update();
      tally.counts.commit++;
      await lane.save(lane.snapshot());
      return status === 'CONTINUABLE';
    } catch (error) {
      tally.counts.rollback++;
      await listeners.tell('onError', error);
      throw error;
    }
  }
  return {
    async run() {
      await streams.open();
      for (let more = true; more && !lane.stopped;) {
        more = await executeOnce();
        await listeners.tell('afterChunk');
        await new Promise(setImmediate);
        lane.stopped ||= more && branch.signal.aborted;
      }
    },
    close: () => streams.close(),
  };
}

/** Builds the artifacts of an unpartitioned step or of one partition. */
export async function prepareWork(lane: Lane, work: StepWork): Promise<Work> {
  await lane.admit(work);
  const { body } = work;
  switch (body.kind) {
    case 'chunk':
      return prepareChunkWork(lane, work, body);
    case 'batchlet':
      return prepareBatchlet(lane, body.batchlet);
    case 'tasklet':
      return prepareTasklet(lane, body.tasklet, work);
  }
}
