import type { ByteRow } from '../../rows/byte-row.ts';
import type { Value } from '../values/value.ts';

const SLOT_BITS = 13;
/** A slot holds the key of one cell of up to 31 bytes. */
const SLOT_WORDS = 8;
const MAX_CELL_BYTES = 4 * SLOT_WORDS - 1;
const MAX_RESULT_LENGTH = 200;
const TRIAL_MISSES = 4096;
const REST_ROWS = 200_000;

/** Turns a result into the form in which it is kept. */
export type Share = (result: Value) => unknown;

/**
 * The results of a formula of one cell, by that cell's bytes. Dates, codes and statuses repeat, and a result that is
 * found costs no decoding and no new string. Where cells do not repeat, it stands aside.
 */
export class Memo {
  private readonly keys = new Int32Array(SLOT_WORDS << SLOT_BITS);
  // oxlint-disable-next-line unicorn/no-new-array -- sized once
  private readonly results = new Array<unknown>(1 << SLOT_BITS).fill(undefined);
  /** The slot that `keep` is to fill, or -1. */
  private waiting = -1;
  private hits = 0;
  private misses = 0;
  private resting = 0;
  private readonly share: Share;

  constructor(share: Share = (result) => result) {
    this.share = share;
  }

  /** Undefined if the result is not known: the caller then computes it, and gives it to `keep`. */
  find(row: ByteRow, cell: number): unknown {
    const start = row.start(cell);
    const length = row.end(cell) - start;
    if (this.resting > 0 || length > MAX_CELL_BYTES) return this.standAside();
    const { view } = row.block;
    const whole = length >> 2;
    const tail = view.getInt32(start + 4 * whole, true) & ((1 << ((length & 3) << 3)) - 1);
    // The last three bytes at most, the length and whether the cell is escaped all fit in one word.
    const last = tail | (length << 24) | (row.escaped(cell) ? 1 << 30 : 0);
    let hash = Math.imul(last, 0x9e3779b1);
    for (let word = 0; word < whole; word++) {
      hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(start + 4 * word, true), 0x9e3779b1);
    }
    const slot = hash >>> (32 - SLOT_BITS);
    const { keys } = this;
    const at = slot * SLOT_WORDS;
    let differs = keys[at] ^ last;
    for (let word = 0; word < whole; word++) differs |= keys[at + 1 + word] ^ view.getInt32(start + 4 * word, true);
    const result = this.results[slot];
    if (differs !== 0 || result === undefined) return this.claim(slot, last, view, start, whole);
    this.hits = (this.hits + 1) & 0xfffffff;
    return result;
  }

  keep(result: Value): Value {
    const small = typeof result !== 'string' || result.length <= MAX_RESULT_LENGTH;
    if (this.waiting >= 0 && small) this.results[this.waiting] = this.share(result);
    return result;
  }

  private standAside(): undefined {
    if (this.resting > 0) this.resting--;
    this.waiting = -1;
  }

  private claim(slot: number, last: number, view: DataView, start: number, whole: number): undefined {
    const at = slot * SLOT_WORDS;
    this.keys[at] = last;
    for (let word = 0; word < whole; word++) this.keys[at + 1 + word] = view.getInt32(start + 4 * word, true);
    this.results[slot] = undefined;
    this.waiting = slot;
    if (++this.misses < TRIAL_MISSES) return;
    if (this.hits < this.misses / 2) this.resting = REST_ROWS;
    this.hits = this.misses = 0;
  }
}
