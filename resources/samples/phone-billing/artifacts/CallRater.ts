import type { ArtifactContext, ItemProcessor } from 'stepwell';
import { addUsage, type Ledger, money, wholeNumber } from './usage.ts';

type Call = Record<string, string>;

/** Prices a call by the started minute, and notes it for the collector. */
export default class CallRater implements ItemProcessor<Call, Call> {
  private readonly centsPerMinute: number;

  constructor(private readonly context: ArtifactContext) {
    this.centsPerMinute = wholeNumber('cents_per_minute', context.properties.centsPerMinute);
  }

  processItem(call: Call): Call {
    if (!/^[\d -]+$/.test(call.subscriber ?? '')) {
      throw new Error(`subscriber must be a phone number, and is "${call.subscriber ?? ''}".`);
    }
    const minutes = Math.ceil(wholeNumber('seconds', call.seconds) / 60);
    const cents = minutes * this.centsPerMinute;
    // Transient data is right here: if the chunk never commits, its usage must be lost with it.
    const uncollected = (this.context.step.transientUserData ??= new Map()) as Ledger;
    addUsage(uncollected, call.subscriber, { calls: 1, minutes, cents });
    return { ...call, minutes: String(minutes), charge: money(cents) };
  }
}
