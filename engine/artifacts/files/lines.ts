import fs from 'node:fs';

export const LF = 10;
export const CR = 13;

/** Counts LF, CRLF and lone CR. A CRLF counts where its LF is. */
export function countLineBreaks(bytes: Buffer, from: number, to: number): number {
  const part = bytes.subarray(from, to);
  let count = 0;
  for (let at = part.indexOf(LF); at >= 0; at = part.indexOf(LF, at + 1)) count++;
  for (let at = part.indexOf(CR); at >= 0; at = part.indexOf(CR, at + 1)) if (bytes[from + at + 1] !== LF) count++;
  return count;
}

/** The line breaks in the first `length` bytes of an uncompressed UTF-8 file. */
export function lineBreaksBefore(path: string, length: number): number {
  const size = 1 << 20;
  // One byte more than is counted, to see the LF of a split CRLF.
  const block = Buffer.allocUnsafe(size + 1);
  const descriptor = fs.openSync(path, 'r');
  try {
    let count = 0;
    for (let done = 0; done < length; done += size) {
      const read = fs.readSync(descriptor, block, 0, block.length, done);
      count += countLineBreaks(block.subarray(0, read), 0, Math.min(size, length - done));
    }
    return count;
  } finally {
    fs.closeSync(descriptor);
  }
}
