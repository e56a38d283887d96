import fs from 'node:fs';
import { createInterface } from 'node:readline';
import type { ArtifactContext, PartitionMapper, PartitionPlan } from 'stepwell';
import { wholeNumber } from './usage.ts';

async function countLines(path: string): Promise<number> {
  let lines = 0;
  for await (const _ of createInterface({ input: fs.createReadStream(path) })) lines++;
  return lines;
}

/** Cuts the calls into ranges of about equal size. */
export default class CallRanges implements PartitionMapper {
  constructor(private readonly context: ArtifactContext) {}

  async mapPartitions(): Promise<PartitionPlan> {
    // A restart calls the mapper again, and its partitions' checkpoints only fit the first plan.
    const saved = this.context.step.executionContext;
    if (!saved.has('plan')) saved.set('plan', await this.plan());
    return saved.get('plan') as PartitionPlan;
  }

  private async plan(): Promise<PartitionPlan> {
    const { properties } = this.context;
    const partitions = Math.max(1, wholeNumber('partitions', properties.partitions));
    const size = Math.max(1, Math.ceil((await countLines(properties.path)) / partitions));
    // Lines only estimate the calls, so the last range has no end.
    const partitionProperties = Array.from({ length: partitions }, (_, index) => ({
      firstItem: index * size + 1,
      lastItem: index === partitions - 1 ? '' : (index + 1) * size,
    }));
    return { partitions, partitionProperties };
  }
}
