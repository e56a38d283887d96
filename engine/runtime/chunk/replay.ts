import type { Committer } from './committer.ts';
import type { Faults, Rollback } from './faults.ts';
import type { Resources } from './resources.ts';
import type { Transaction } from './transaction.ts';

/** How a chunk that was rolled back comes round again. */
export interface Replay {
  /** Whether the next transaction is a replay. */
  readonly pending: boolean;
  /** Whether items have been read that no transaction has taken up: until one has, no checkpoint can be taken. */
  readonly owesItems: boolean;
  /** How many such items there are. */
  readonly owed: number;
  /** Runs before the chunk's `onError` listeners. */
  undo(transaction: Transaction, rollback: Rollback): Promise<void>;
  /** Runs after them. */
  resume(): Promise<void>;
  /** Begins the next transaction of a pending replay. */
  begin(transaction: Transaction): void;
  committed(): void;
}

/** JSL: close, reopen at the last checkpoint, and read the failed chunk's items again one by one (rules E8, E9). */
export class Rereading implements Replay {
  readonly owesItems = false;
  readonly owed = 0;
  private singles = 0;
  private readonly resources: Resources;
  private readonly committer: Committer;
  private readonly faults: Faults;

  constructor(resources: Resources, committer: Committer, faults: Faults) {
    this.resources = resources;
    this.committer = committer;
    this.faults = faults;
  }

  get pending(): boolean {
    return this.singles > 0;
  }

  async undo(transaction: Transaction, { phase }: Rollback): Promise<void> {
    const reached = transaction.size + transaction.unreadable + (phase === 'read' ? 1 : 0);
    this.singles = Math.max(this.singles, reached, 1);
    transaction.exhausted = false;
    this.faults.release(transaction.rejects.length);
    await this.committer.catchUp();
    await this.resources.close();
  }

  resume(): Promise<void> {
    return this.resources.open();
  }

  begin(transaction: Transaction): void {
    transaction.begin(1, true);
  }

  committed(): void {
    if (this.singles > 0) this.singles--;
  }
}

type Carried = Pick<Transaction, 'rejects' | 'unreadable' | 'dropped' | 'filtered'>;

const nothingCarried = (): Carried => ({ rejects: [], unreadable: 0, dropped: 0, filtered: 0 });

/** Spring: nothing is read again; the chunk's items come from memory, all at once or one by one (rules G15, G16). */
export class Caching implements Replay {
  pending = false;
  /** Each item, with what processing it gave if it is not to be processed again. */
  private backlog: [item: unknown, result: unknown][] = [];
  private isolate = false;
  /** Items that were skipped or filtered stay so through a rollback, and are counted by the next commit. */
  private carried = nothingCarried();
  private filteredBefore = 0;

  constructor(
    private readonly resources: Resources,
    private readonly committer: Committer,
    private readonly processesOnce: boolean,
  ) {}

  get owed(): number {
    return this.backlog.length;
  }

  get owesItems(): boolean {
    return this.backlog.length > 0 || this.carried.rejects.length > 0;
  }

  async undo(transaction: Transaction, { isolate }: Rollback): Promise<void> {
    const { inputs, size, cursor, outputs, sources, rejects, unreadable, dropped } = transaction;
    const skipped = new Set(transaction.skipped);
    const results = new Map(outputs.map((result, index) => [sources[index], result]));
    // After the write, nothing tells a filtered item from a written one, so all are processed again.
    const isFlushed = transaction.written > 0;
    const filtered = isFlushed ? this.filteredBefore : transaction.filtered;
    const kept = [...inputs.keys()].filter(
      (index) => index < size && !skipped.has(index) && (index >= cursor || results.has(index) || isFlushed),
    );
    const again = kept.map((index): [unknown, unknown] => [
      inputs[index],
      this.processesOnce ? results.get(index) : undefined,
    ]);
    this.backlog = [...again, ...this.backlog];
    this.carried = { rejects, unreadable, dropped: dropped + size - kept.length, filtered };
    this.pending = true;
    this.resources.rewindWriters();
    // The writers' marks are about to run ahead of the reader's, so the last whole commit is saved first.
    if (isolate && !this.isolate) await this.committer.catchUp();
    this.isolate ||= isolate;
  }

  async resume(): Promise<void> {}

  begin(transaction: Transaction): void {
    const items = this.backlog.splice(0, this.isolate ? 1 : Infinity);
    transaction.begin(items.length, this.isolate);
    for (const [item] of items) transaction.take(item);
    Object.assign(transaction, this.carried);
    for (const [, result] of items) if (result !== undefined) transaction.keep(result);
    this.filteredBefore = this.carried.filtered;
    this.carried = nothingCarried();
  }

  committed(): void {
    this.filteredBefore = 0;
    this.pending = this.owesItems;
    this.isolate &&= this.pending;
    if (this.pending) this.resources.markWriters();
  }
}
