import fs from 'node:fs';
import type { ArtifactContext, PartitionReducer } from 'stepwell';
import { type Ledger, money, wholeNumber } from './usage.ts';

/** Writes the bills once every partition has completed. */
export default class BillReducer implements PartitionReducer {
  private readonly fee: number;

  constructor(private readonly context: ArtifactContext) {
    this.fee = wholeNumber('monthly_fee_cents', context.properties.monthlyFeeCents);
  }

  beforePartitionedStepCompletion(): void {
    const { step, properties, log } = this.context;
    const total = (step.persistentUserData ?? new Map()) as Ledger;
    // Partitions finish in any order; sorting makes the file the same every time.
    const bills = [...total.keys()].sort().map((subscriber) => {
      const { calls, minutes, cents } = total.get(subscriber)!;
      return `${[subscriber, calls, minutes, money(cents), money(this.fee), money(cents + this.fee)].join(',')}\n`;
    });
    const draft = `${properties.path}.draft`;
    fs.writeFileSync(draft, `subscriber,calls,minutes,usage,fee,total\n${bills.join('')}`, { flush: true });
    fs.renameSync(draft, properties.path);
    log.info(`Wrote ${bills.length} bills to ${properties.path}`);
  }
}
