const STEP = 1 << 16;
const LARGEST = 1 << 20;
const MOST = 32;

/** Memory that is used again. New buffers for each block would have the garbage collector running all the time. */
export class SpareBuffers {
  private readonly spare: ArrayBuffer[] = [];

  /** At least this many bytes, with anything in them. */
  take(size: number): ArrayBuffer {
    const index = this.spare.findLastIndex(({ byteLength }) => byteLength >= size);
    return index >= 0 ? this.spare.splice(index, 1)[0] : Buffer.allocUnsafeSlow(Math.ceil(size / STEP) * STEP).buffer;
  }

  giveBack(buffer: ArrayBuffer): void {
    if (buffer.byteLength <= LARGEST && this.spare.push(buffer) > MOST) this.spare.shift();
  }
}

/** A thread may run hundreds of partitions in turn, faster than their buffers would be collected. */
export const threadSpares = new SpareBuffers();
