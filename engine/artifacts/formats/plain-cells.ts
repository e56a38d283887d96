import { ByteRow } from '../../rows/byte-row.ts';
import { ComputedRow, MAX_PRINTED_NUMBER } from '../../rows/computed-row.ts';
import type { Row } from '../../rows/row.ts';
import type { OutputBuffer } from '../files/output-buffer.ts';

/** A table of the bytes that a format cannot write as they are: control characters, and these. */
export function specialBytes(...others: number[]): Uint8Array {
  const table = new Uint8Array(256).fill(1, 0, 0x20);
  for (const byte of others) table[byte] = 1;
  return table;
}

/** Writes a cell as it stands and gives true, unless it may need escapes. Most cells need none, and this is quick. */
export function copyPlain(row: Row, index: number, special: Uint8Array, out: OutputBuffer): boolean {
  if (row instanceof ByteRow) return copyBytes(row, index, special, out);
  if (!(row instanceof ComputedRow)) return copyAscii(row.text(index), special, out);
  const source = row.projection.sources[index];
  if (source >= 0) return copyPlain(row.source, source, special, out);
  out.reserve(MAX_PRINTED_NUMBER);
  const end = row.printNumber(~source, out.bytes, out.length);
  if (end < 0) return copyAscii(row.text(index), special, out);
  out.length = end;
  return true;
}

function copyBytes(row: ByteRow, index: number, special: Uint8Array, out: OutputBuffer): boolean {
  if (row.escaped(index)) return false;
  const from = row.block.view;
  const start = row.start(index);
  const length = row.end(index) - start;
  out.reserve(length + 4);
  const { view: to, length: at } = out;
  for (let done = 0; done < length; done = (done + 4) | 0) {
    const word = from.getInt32((start + done) | 0, true);
    to.setInt32((at + done) | 0, word, true);
    const found =
      special[word & 0xff] |
      (special[(word >> 8) & 0xff] << 1) |
      (special[(word >> 16) & 0xff] << 2) |
      (special[word >>> 24] << 3);
    // The last word may reach past the cell.
    if (found !== 0 && (length - done >= 4 || (found & ((1 << (length - done)) - 1)) !== 0)) return false;
  }
  out.length = at + length;
  return true;
}

/** As `copyPlain`, for a text. */
export function copyAscii(text: string, special: Uint8Array, out: OutputBuffer): boolean {
  out.reserve(text.length);
  const { bytes, length } = out;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 0x7f || special[code] === 1) return false;
    bytes[length + at] = code;
  }
  out.length = length + text.length;
  return true;
}

/** Text that stands in every row. It is too short for a native copy to pay, so it goes a word at a time. */
export class Markup {
  private readonly length: number;
  private readonly words: number[] = [];

  constructor(text: string) {
    const bytes = Buffer.from(`${text}\0\0\0`);
    this.length = bytes.length - 3;
    for (let at = 0; at < this.length; at += 4) this.words.push(bytes.readInt32LE(at));
  }

  put(out: OutputBuffer): void {
    const { words } = this;
    out.reserve(this.length + 3);
    const { view, length } = out;
    for (let word = 0; word < words.length; word++) view.setInt32((length + 4 * word) | 0, words[word], true);
    out.length = length + this.length;
  }
}
