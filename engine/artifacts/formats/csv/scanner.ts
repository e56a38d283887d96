import { PADDING } from '../../files/text-stream.ts';
import type { Dialect } from './dialect.ts';
import { markSpecials, nextSpecial, repeated } from './specials.ts';

export const MAX_COLUMNS = 20_000;

/** Before those of its cells, a record has these entries: its start, its end without the line break, and if it is tidy. */
export const RECORD_HEAD = 3;

/** What `scan` gives when the bytes end before the record does. */
export const INCOMPLETE = -1;
/** What `scan` gives when a quote opens and, on the evidence, was never meant to close where it does. */
export const UNCLOSED = -2;

const LF = 10;
const CR = 13;
const SPACE = 32;

/** Scanning never pauses between `load` and the use of `offsets`, so all scanners of a thread share one list, as they do `marks`. */
let sharedOffsets = new Int32Array(1 << 17);

/**
 * Finds the cells of delimited records, as RFC 4180 has them. Beyond it, any line end will do, a quote that does not
 * start a cell is an ordinary character, and spaces may follow a closing quote.
 */
export class Scanner {
  /** The records scanned so far, in the form of `ByteBlock.offsets`. */
  offsets = sharedOffsets;
  length = 0;
  /** Of the last record: its cells (none in a comment; never counted past the limit plus one), and the line breaks in it and after it. */
  cells = 0;
  lineBreaks = 0;
  /** Of the last record: the first cell with text after its closing quote, or -1. */
  flawedCell = -1;
  /** Where the last quoted cell opened. */
  quoteAt = 0;
  private view: DataView = new DataView(new ArrayBuffer(0));
  private marks = this.view;
  private tidy = 1;
  private end = 0;
  private last = false;
  private readonly delimiter: Uint8Array;
  private readonly comment: Uint8Array;
  /** First bytes, or -1 for none. */
  private readonly delimiterByte: number;
  /** The delimiter's byte if it is no more than that, else -1. */
  readonly simpleDelimiter: number;
  private readonly commentByte: number;
  private readonly quote: number;
  private readonly delimiters: number;
  private readonly quotes: number;
  private readonly spaced: boolean;

  constructor({ delimiter, spaced, quote, comment }: Dialect) {
    this.delimiter = Buffer.from(delimiter);
    this.comment = Buffer.from(comment);
    this.delimiterByte = this.delimiter[0] ?? -1;
    this.simpleDelimiter = this.delimiter.length === 1 && !spaced ? this.delimiterByte : -1;
    this.commentByte = this.comment[0] ?? -1;
    this.quote = quote ? quote.charCodeAt(0) : -1;
    this.spaced = spaced;
    this.delimiters = repeated(this.delimiterByte & 0x7f);
    this.quotes = repeated(this.quote & 0x7f);
  }

  /** Starts on new bytes, which have `PADDING` after them and must not change. `last` if none will follow. */
  load(bytes: Buffer, last: boolean): void {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length + PADDING);
    // A line break past the end stops every search, so that the loops need no bounds of their own.
    this.view.setUint8(bytes.length, LF);
    this.marks = markSpecials(this.view, bytes.length, this.delimiters, this.quotes);
    this.end = bytes.length;
    this.last = last;
    this.offsets = sharedOffsets;
    this.length = 0;
  }

  /** Adds the record that starts at `start` to `offsets`, and gives the start of the next. */
  scan(start: number): number {
    if (this.length + RECORD_HEAD + 2 * (MAX_COLUMNS + 2) > this.offsets.length) this.grow();
    const { view, marks, offsets, simpleDelimiter } = this;
    let slot = (this.length + RECORD_HEAD) | 0;
    const full = (slot + 2 * (MAX_COLUMNS + 1)) | 0;
    this.lineBreaks = 0;
    this.flawedCell = -1;
    this.tidy = 1;
    if (this.commentByte >= 0 && this.holds(this.comment, start)) return this.skipComment(start);
    for (let at = start | 0; ;) {
      const cellStart = at;
      let byte = 0;
      if (simpleDelimiter >= 0) {
        // Nearly every cell ends at the first byte that is anything special.
        at = nextSpecial(marks, at);
        byte = view.getUint8(at);
        offsets[slot] = cellStart;
        offsets[(slot + 1) | 0] = at;
        if (byte === simpleDelimiter && slot < full) {
          at = (at + 1) | 0;
          slot = (slot + 2) | 0;
          continue;
        }
        // Some programs put quotes around every cell.
        if (byte === this.quote && at === cellStart && slot < full) {
          at = nextSpecial(marks, (at + 1) | 0);
          if (view.getUint16(at, true) === (byte | (simpleDelimiter << 8))) {
            offsets[slot] = (cellStart + 1) | 0;
            offsets[(slot + 1) | 0] = at;
            this.tidy = 0;
            at = (at + 2) | 0;
            slot = (slot + 2) | 0;
            continue;
          }
        }
      }
      if (byte !== LF && byte !== CR) at = this.scanCell(cellStart, slot) | 0;
      if (at < 0) return at;
      if (slot < full) slot = (slot + 2) | 0;
      if (view.getUint8(at) !== this.delimiterByte) return this.endRecord(start, at, slot);
      at = (at + this.delimiter.length) | 0;
      if (this.spaced && view.getUint8(at) === SPACE) at = (at + 1) | 0;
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

  /** Records any cell, and gives the place of the delimiter or line break after it. */
  private scanCell(start: number, slot: number): number {
    const { view, quote } = this;
    const quoted = view.getUint8(start) === quote;
    const from = quoted ? this.scanQuoted(start, slot) : start;
    if (from < 0) return from;
    let at = from;
    for (let byte = view.getUint8(at); byte !== LF && byte !== CR; byte = view.getUint8(++at)) {
      if (byte === this.delimiterByte && (this.delimiter.length === 1 || this.holds(this.delimiter, at))) break;
      if (quoted || byte === quote) this.tidy = 0;
    }
    if (!quoted) {
      this.offsets[slot] = start;
      this.offsets[slot + 1] = at;
    } else if (at > from && !this.isSpace(from, at)) {
      // A line break inside, and text after: this quote most likely opens a cell of some later record.
      if (this.spansLines(start, from)) return at < this.end || this.last ? UNCLOSED : INCOMPLETE;
      if (this.flawedCell < 0) this.flawedCell = (slot - this.length - RECORD_HEAD) >> 1;
    }
    return at;
  }

  /** Records the content of the cell whose quote opens at `open`, and gives the place after the closing quote. */
  private scanQuoted(open: number, slot: number): number {
    const { view, marks, quote, delimiterByte } = this;
    let escaped = 0;
    let needed = 0;
    this.quoteAt = open;
    for (let at = (open + 1) | 0; ;) {
      at = nextSpecial(marks, at);
      const byte = view.getUint8(at);
      at = (at + 1) | 0;
      if (byte === quote) {
        if (view.getUint8(at) !== quote) {
          this.offsets[slot] = open + 1;
          this.offsets[slot + 1] = (at - 1) ^ escaped;
          this.tidy &= needed;
          return at;
        }
        escaped = -1;
        at = (at + 1) | 0;
      } else if (at > this.end) {
        return this.last ? UNCLOSED : INCOMPLETE;
      } else if (byte === LF || byte === CR) {
        if (byte === LF || view.getUint8(at) !== LF) this.lineBreaks++;
      } else if (byte !== delimiterByte) {
        continue;
      }
      needed = 1;
    }
  }

  private skipComment(start: number): number {
    let at = start;
    while (this.view.getUint8(at) !== LF && this.view.getUint8(at) !== CR) at++;
    return this.endRecord(start, at, this.length + RECORD_HEAD);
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
    offsets[length + 2] = this.tidy;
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
    sharedOffsets = new Int32Array(2 * this.offsets.length);
    sharedOffsets.set(this.offsets);
    this.offsets = sharedOffsets;
  }
}

/** A copy of the bytes with room after it, for `Scanner.load`. */
export function padded(bytes: Buffer): Buffer {
  return Buffer.concat([bytes], bytes.length + PADDING).subarray(0, bytes.length);
}
