import { threadSpares } from './spare-buffers.ts';

const SMALL = 1 << 15;

/** UTF-8 bytes on their way to a staging file. A fast encoder reserves room, then fills `bytes` itself. */
export class OutputBuffer {
  bytes: Buffer = Buffer.allocUnsafeSlow(1 << 12);
  view = new DataView(this.bytes.buffer);
  length = 0;

  /** Makes room for `count` more bytes. It may replace `bytes` and `view`. */
  reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.grow(this.length + count);
  }

  text(text: string): void {
    this.reserve(3 * text.length);
    this.length += this.bytes.write(text, this.length);
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** Empties it, and lets others use its memory. */
  release(): void {
    this.length = 0;
    this.moveTo(Buffer.allocUnsafeSlow(0));
  }

  private grow(needed: number): void {
    const size = Math.max(needed, 2 * this.bytes.length);
    this.moveTo(size > SMALL ? Buffer.from(threadSpares.take(size)) : Buffer.allocUnsafeSlow(size));
  }

  private moveTo(bytes: Buffer): void {
    this.bytes.copy(bytes, 0, 0, this.length);
    if (this.bytes.length > SMALL) threadSpares.giveBack(this.bytes.buffer as ArrayBuffer);
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }
}
