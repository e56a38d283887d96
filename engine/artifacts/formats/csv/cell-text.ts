/** How much ASCII is decoded at once. A string cut from it keeps it alive, so it is a few rows and not a block. */
const STRETCH = 1024;

/** Decodes cells. A call into the decoder costs more than the cell itself, so runs of ASCII are decoded once and cut. */
export class CellText {
  private readonly bytes: Buffer;
  private readonly view: DataView;
  private readonly quote: string;
  private ascii = '';
  private from = 0;
  private to = 0;

  constructor(bytes: Buffer, quote: string) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.quote = quote;
  }

  /** The cell at this place of a scanner's offsets. */
  at(offsets: Int32Array, slot: number): string {
    const start = offsets[slot];
    const end = offsets[slot + 1];
    const { from } = this;
    return start >= from && end <= this.to && end >= 0
      ? this.ascii.slice(start - from, end - from)
      : this.decode(start, end);
  }

  private decode(start: number, end: number): string {
    const { bytes, view, quote } = this;
    if (end < 0)
      return bytes
        .toString('utf8', start, ~end)
        .split(quote + quote)
        .join(quote);
    const limit = Math.min(bytes.length, start + STRETCH);
    let to = start;
    while (to + 4 <= limit && (view.getInt32(to, true) & 0x80808080) === 0) to += 4;
    while (to < limit && bytes[to] < 0x80) to++;
    if (to < end) return bytes.toString('utf8', start, end);
    this.ascii = bytes.toString('latin1', start, to);
    this.from = start;
    this.to = to;
    return this.ascii.slice(0, end - start);
  }
}
