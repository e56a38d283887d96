/** How much is decoded at once. A string cut from it keeps it alive, so it is a few rows and not a block. */
const STRETCH = 1024;
/** A cell further than this from the last is decoded alone: it is likely a reject's, with none wanted after it. */
const NEAR = 128;

/** Decodes cells. A call into the decoder costs more than the cell itself, so ASCII cells are cut from a longer string. */
export class CellText {
  private readonly bytes: Buffer;
  private readonly view: DataView;
  private readonly quote: string;
  /** The bytes from `from` on, one character each. From `asciiFrom` to `asciiTo` that is their text. */
  private stretch = '';
  private from = 0;
  private asciiFrom = 0;
  private asciiTo = 0;

  constructor(bytes: Buffer, quote: string) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.quote = quote;
  }

  /** The cell at this place of a scanner's offsets. */
  at(offsets: Int32Array, slot: number): string {
    const start = offsets[slot];
    const end = offsets[slot + 1];
    return end >= 0 ? this.between(start, end) : this.unescaped(start, ~end);
  }

  between(start: number, end: number): string {
    if (start < this.asciiFrom || end > this.asciiTo) return this.decode(start, end);
    return this.stretch.slice(start - this.from, end - this.from);
  }

  private unescaped(start: number, end: number): string {
    const { quote } = this;
    return this.decode(start, end).replaceAll(quote + quote, quote);
  }

  private decode(start: number, end: number): string {
    const { bytes, view } = this;
    const within = start >= this.from && end <= this.from + this.stretch.length;
    if (!within && start > this.from + this.stretch.length + NEAR) {
      this.stretch = '';
      this.from = this.asciiFrom = this.asciiTo = end;
      return bytes.toString('utf8', start, end);
    }
    const limit = within ? this.from + this.stretch.length : Math.min(bytes.length, start + STRETCH);
    let to = start;
    for (; to + 16 <= limit; to = (to + 16) | 0) {
      const half = view.getInt32(to, true) | view.getInt32((to + 4) | 0, true);
      if ((half | view.getInt32((to + 8) | 0, true) | view.getInt32((to + 12) | 0, true)) & 0x80808080) break;
    }
    while (to < limit && bytes[to] < 0x80) to++;
    if (to < end) return bytes.toString('utf8', start, end);
    if (!within) {
      this.stretch = bytes.toString('latin1', start, limit);
      this.from = start;
    }
    this.asciiFrom = start;
    this.asciiTo = to;
    return this.stretch.slice(start - this.from, end - this.from);
  }
}
