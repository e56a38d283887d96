export interface Usage {
  calls: number;
  minutes: number;
  cents: number;
}

/** Usage by subscriber. */
export type Ledger = Map<string, Usage>;

export function addUsage(ledger: Ledger, subscriber: string, { calls, minutes, cents }: Usage): void {
  const sum = ledger.get(subscriber) ?? { calls: 0, minutes: 0, cents: 0 };
  ledger.set(subscriber, { calls: sum.calls + calls, minutes: sum.minutes + minutes, cents: sum.cents + cents });
}

/** Money is kept in whole cents, so that sums are exact in any order. */
export function money(cents: number): string {
  return (cents / 100).toFixed(2);
}

export function wholeNumber(name: string, text: string | undefined): number {
  if (!/^\s*\d+\s*$/.test(text ?? '')) throw new Error(`${name} must be a whole number, and is "${text ?? ''}".`);
  return Number(text);
}
