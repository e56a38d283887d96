import type { Reject } from '../executions.ts';

/** In place of an item or a result that an error took away. */
export const SKIPPED = Symbol('skipped');

/** The items of the chunk at hand. One object serves every chunk of a step, so a chunk allocates next to nothing. */
export class Transaction {
  /** What was read. Only the first `size` count. */
  readonly inputs: unknown[] = [];
  size = 0;
  /** Processed and not yet written. */
  outputs: unknown[] = [];
  /** For each output, the index of its input. */
  readonly sources: number[] = [];
  rejects: Reject[] = [];
  /** The indexes of the inputs that were rejected. */
  skipped: number[] = [];
  /** Items that were read, and then skipped in an earlier try at this transaction. */
  dropped = 0;
  /** Reads that failed and were skipped. */
  unreadable = 0;
  filtered = 0;
  written = 0;
  /** Whether more is to be read. */
  reading = false;
  /** The reader has returned null. */
  exhausted = false;
  /** It holds one item, after an error in a whole chunk. */
  isolated = false;
  private processed = 0;
  private room = 0;
  private readonly readsWholeFirst: boolean;

  constructor({ readsWholeFirst }: { readsWholeFirst: boolean }) {
    this.readsWholeFirst = readsWholeFirst;
  }

  /** Starts empty, with room for so many items. */
  begin(room: number, isolated: boolean): void {
    this.size = this.processed = this.dropped = this.unreadable = this.filtered = this.written = 0;
    this.room = room;
    this.reading = room > 0;
    this.isolated = isolated;
    if (this.outputs.length > 0) this.outputs = [];
    if (this.rejects.length > 0) [this.rejects, this.skipped] = [[], []];
  }

  /** Takes what a read gave. A skipped read fills room in JSL (rule C3), and not in Spring (G7). */
  take(item: unknown): void {
    if (item === null || item === undefined) {
      this.exhausted = true;
      this.reading = false;
      return;
    }
    if (item === SKIPPED) this.unreadable++;
    else this.inputs[this.size++] = item;
    if ((item !== SKIPPED || !this.readsWholeFirst) && --this.room === 0) this.reading = false;
  }

  /** Whether it is a chunk of items, though none may be left; or the one item of a scan. */
  get hadItems(): boolean {
    return this.size > 0 || (this.dropped > 0 && !this.isolated);
  }

  get hasUnprocessed(): boolean {
    return this.processed < this.size && !(this.readsWholeFirst && this.reading);
  }

  /** The index of the item to process next. */
  get cursor(): number {
    return this.processed;
  }

  /** Takes what processing that item gave. */
  keep(result: unknown): void {
    const { outputs } = this;
    if (result === null) {
      this.filtered++;
    } else if (result !== SKIPPED) {
      this.sources[outputs.length] = this.processed;
      outputs[outputs.length] = result;
    }
    this.processed++;
  }

  /** Takes the outputs as written. */
  flush(): void {
    this.written += this.outputs.length;
    this.outputs = [];
  }

  /** Takes one output, or all of them, out of the write, and gives what it took. */
  withdraw(only: number | undefined): unknown[] {
    if (only === undefined) return this.outputs.splice(0);
    this.sources.splice(only, 1);
    return this.outputs.splice(only, 1);
  }
}
