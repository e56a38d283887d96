import type { PartitionCollector } from '../artifacts/interfaces.ts';
import { allSteps, type StepWork } from '../definition/model.ts';
import { decodeValue } from '../instance/stored-value.ts';
import type { Branch, PartitionOrder, PartitionParent, PartitionResult } from './branch.ts';
import { Lane } from './lane.ts';
import { prepareWork, type Work } from './work.ts';

/** Runs one partition of a step. In JSL, step listeners are its parent's business (rule P2). */
export async function runPartition(
  branch: Branch,
  order: PartitionOrder,
  parent: PartitionParent,
): Promise<PartitionResult> {
  const { stepExecutionId, previous, index, share, rejected } = order;
  const step = allSteps(branch.job).find(({ id }) => id === order.step)!;
  branch.context.restore(order.jobContext);
  const partition = { index, share };
  const lane = new Lane(branch, { step, stepExecutionId, previous, partition, rejected, save: parent.committed });
  const { partitionsAreSteps } = branch.policy;
  if (partitionsAreSteps && !previous?.executionContext) {
    const entries = (decodeValue(order.context) ?? Object.entries(order.properties)) as [string, unknown][];
    for (const [key, value] of entries) lane.context.executionContext.set(key, value);
  }
  let work: Work | undefined;
  const build = async (bound: StepWork): Promise<void> => void (work = await prepareWork(lane, bound));
  await lane.watched(parent.progressed, async () => {
    await lane.attempt(async () => {
      const bound = await lane.bind(order.properties);
      if (bound.collector) {
        lane.collector = (await lane.workshop.create<PartitionCollector>(bound.collector, 'collector')).instance;
      }
      await (partitionsAreSteps ? lane.beforeStep(bound, order.properties, build) : build(bound));
      if (branch.signal.aborted) lane.stopped = true;
      else await work?.run();
    });
    if (partitionsAreSteps) await lane.afterStep();
    await lane.attempt(async () => work?.close?.());
  });
  const commit = await lane.finalCommit();
  const { status, failures, context } = lane;
  return { commit: { ...commit, end: { status, exitStatus: String(context.exitStatus ?? status) } }, failures };
}
