import type { ArtifactContext, PartitionCollector } from 'stepwell';
import type { Ledger } from './usage.ts';

/** Runs in each partition at every commit, and hands over that chunk's usage. */
export default class UsageCollector implements PartitionCollector<Ledger> {
  constructor(private readonly context: ArtifactContext) {}

  collectPartitionData(): Ledger {
    const { step } = this.context;
    const uncollected = (step.transientUserData ?? new Map()) as Ledger;
    step.transientUserData = null;
    return uncollected;
  }
}
