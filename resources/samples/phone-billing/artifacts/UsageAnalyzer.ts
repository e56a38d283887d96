import type { ArtifactContext, PartitionAnalyzer } from 'stepwell';
import { addUsage, type Ledger } from './usage.ts';

/** Adds up what the collectors send. Persistent data is saved with the commits, so a restart counts no call twice. */
export default class UsageAnalyzer implements PartitionAnalyzer<Ledger> {
  constructor(private readonly context: ArtifactContext) {}

  analyzeCollectorData(chunk: Ledger): void {
    const total = (this.context.step.persistentUserData ??= new Map()) as Ledger;
    for (const [subscriber, usage] of chunk) addUsage(total, subscriber, usage);
  }
}
