import { PADDING } from '../../files/text-stream.ts';
import type { Dialect } from './dialect.ts';

export const MAX_COLUMNS = 20_000;

/** A record takes these entries of `offsets` before those of its cells: its start, and its end without the line break. */
export const RECORD_HEAD = 2;

/** What `scan` gives when the bytes end before the record does. */
export const INCOMPLETE = -1;
/** What `scan` gives when a quote opens and, on the evidence, was never meant to close where it does. */
export const UNCLOSED = -2;

const LF = 10;
const CR = 13;
const SPACE = 32;

// Four bytes are searched at once. `(x - ONES) & ~x & HIGHS` has its lowest bit in the first byte of x that is zero,
// and `(x - CONTROLS) & ~x & HIGHS` in the first that is CR or below.
const ONES = 0x01010101;
const CONTROLS = 0x0e0e0e0e;
const HIGHS = 0x80808080 | 0;

/**
 * Finds the cells of delimited records, as RFC 4180 has them. Beyond it, any line end will do, a quote that does not
 * start a cell is an ordinary character, and spaces may follow a closing quote.
 */
export class Scanner {
  /** The records scanned so far, in the form of `ByteBlock.offsets`. */
  offsets = new Int32Array(1 << 17);
  length = 0;
  /** Of the last record: its cells (none in a comment; never counted past the limit plus one), and the line breaks in it and after it. */
  cells = 0;
  lineBreaks = 0;
  /** Of the last record: the first cell with text after its closing quote, or -1. */
  flawedCell = -1;
  /** Where the last quoted cell opened. */
  quoteAt = 0;
  private view: DataView = new DataView(new ArrayBuffer(0));
  private end = 0;
  private last = false;
  private readonly delimiter: Uint8Array;
  private readonly comment: Uint8Array;
  /** First bytes, or -1 for none. */
  private readonly delimiterByte: number;
  private readonly commentByte: number;
  private readonly quote: number;
  private readonly spaced: boolean;

  constructor({ delimiter, spaced, quote, comment }: Dialect) {
    this.delimiter = Buffer.from(delimiter);
    this.comment = Buffer.from(comment);
    this.delimiterByte = this.delimiter[0] ?? -1;
    this.commentByte = this.comment[0] ?? -1;
    this.quote = quote ? quote.charCodeAt(0) : -1;
    this.spaced = spaced;
  }

  /** Starts on new bytes, which have `PADDING` after them. `last` if none will follow. */
  load(bytes: Buffer, last: boolean): void {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length + PADDING);
    // A line break past the end stops every search, so that the loops need no bounds of their own.
    this.view.setUint8(bytes.length, LF);
    this.end = bytes.length;
    this.last = last;
    this.length = 0;
  }

  /** Adds the record that starts at `start` to `offsets`, and gives the start of the next. */
  scan(start: number): number {
    if (this.length + RECORD_HEAD + 2 * (MAX_COLUMNS + 2) > this.offsets.length) this.grow();
    const { view, offsets, delimiterByte, quote, spaced } = this;
    const delimiters = Math.imul(delimiterByte, ONES);
    const delimiterLength = this.delimiter.length;
    const first = this.length + RECORD_HEAD;
    const full = first + 2 * (MAX_COLUMNS + 1);
    let slot = first;
    let at = start;
    let byte = view.getUint8(at);
    this.lineBreaks = 0;
    this.flawedCell = -1;
    if (byte === this.commentByte && this.holds(this.comment, at)) {
      while (byte !== LF && byte !== CR) byte = view.getUint8(++at);
      return this.endRecord(start, at, slot);
    }
    for (;;) {
      const cellStart = at;
      let closed = -1;
      if (byte === quote) {
        at = closed = this.scanQuoted(at, slot);
        if (at < 0) return at;
      }
      for (;;) {
        const word = view.getInt32(at, true);
        const others = word ^ delimiters;
        const found = ((((others - ONES) | 0) & ~others) | (((word - CONTROLS) | 0) & ~word)) & HIGHS;
        if (found === 0) {
          at = (at + 4) | 0;
          continue;
        }
        const shift = 24 - Math.clz32(found & -found);
        at = (at + (shift >> 3)) | 0;
        byte = (word >> shift) & 0xff;
        if (
          byte === delimiterByte ? delimiterLength === 1 || this.holds(this.delimiter, at) : byte === LF || byte === CR
        )
          break;
        at = (at + 1) | 0;
      }
      if (closed < 0) {
        offsets[slot] = cellStart;
        offsets[slot + 1] = at;
      } else if (at > closed && !this.isSpace(closed, at)) {
        // A line break inside, and text after: this quote most likely opens a cell of some later record.
        if (this.spansLines(cellStart, closed)) return at < this.end || this.last ? UNCLOSED : INCOMPLETE;
        if (this.flawedCell < 0) this.flawedCell = (slot - first) >> 1;
      }
      if (slot < full) slot += 2;
      if (byte !== delimiterByte) return this.endRecord(start, at, slot);
      at = (at + delimiterLength) | 0;
      byte = view.getUint8(at);
      if (spaced && byte === SPACE) byte = view.getUint8(++at);
    }
  }

  /** Whether the last record, whose cells are at `index`, has only spaces from this cell on. */
  isBlankFrom(index: number, cell: number): boolean {
    for (let slot = index + 2 * cell; slot < index + 2 * this.cells; slot += 2) {
      const end = this.offsets[slot + 1];
      if (end < 0 || !this.isSpace(this.offsets[slot], end)) return false;
    }
    return true;
  }

  /** Records the content of the cell whose quote opens at `open`, and gives the place after the closing quote. */
  private scanQuoted(open: number, slot: number): number {
    const { view, quote } = this;
    const quotes = Math.imul(quote, ONES);
    let escaped = 0;
    this.quoteAt = open;
    for (let at = open + 1; ;) {
      const word = view.getInt32(at, true);
      const found = (((word ^ quotes) - ONES) | 0 | ((word - CONTROLS) | 0)) & ~word & HIGHS;
      if (found === 0) {
        at = (at + 4) | 0;
        continue;
      }
      const shift = 24 - Math.clz32(found & -found);
      const byte = (word >> shift) & 0xff;
      at = (at + (shift >> 3) + 1) | 0;
      if (byte === quote) {
        if (view.getUint8(at) !== quote) {
          this.offsets[slot] = open + 1;
          this.offsets[slot + 1] = (at - 1) ^ escaped;
          return at;
        }
        escaped = -1;
        at = (at + 1) | 0;
      } else if (at > this.end) {
        return this.last ? UNCLOSED : INCOMPLETE;
      } else if (byte === LF || (byte === CR && view.getUint8(at) !== LF)) {
        this.lineBreaks++;
      }
    }
  }

  private endRecord(start: number, at: number, slot: number): number {
    const { view, offsets, end, length } = this;
    let next = at;
    if (at < end) {
      this.lineBreaks++;
      next++;
    }
    const afterCr = view.getUint8(at) === CR;
    // More text may lengthen the last cell, or bring the LF of a CRLF.
    if (next === end && !this.last && (at === end || afterCr)) return INCOMPLETE;
    if (afterCr && next < end && view.getUint8(next) === LF) next++;
    offsets[length] = start;
    offsets[length + 1] = at;
    this.cells = (slot - length - RECORD_HEAD) >> 1;
    this.length = slot;
    return next;
  }

  private holds(text: Uint8Array, at: number): boolean {
    for (let index = 0; index < text.length; index++) if (this.view.getUint8(at + index) !== text[index]) return false;
    return true;
  }

  private isSpace(from: number, to: number): boolean {
    for (let at = from; at < to; at++) {
      const byte = this.view.getUint8(at);
      // Control-Z ends a file from DOS.
      if (byte !== SPACE && byte !== 9 && byte !== 0x1a) return false;
    }
    return true;
  }

  private spansLines(from: number, to: number): boolean {
    for (let at = from; at < to; at++) if (this.view.getUint8(at) === LF || this.view.getUint8(at) === CR) return true;
    return false;
  }

  private grow(): void {
    const offsets = new Int32Array(2 * this.offsets.length);
    offsets.set(this.offsets);
    this.offsets = offsets;
  }
}

/** A copy of the bytes with room after it, for `Scanner.load`. */
export function padded(bytes: Buffer): Buffer {
  return Buffer.concat([bytes], bytes.length + PADDING).subarray(0, bytes.length);
}
