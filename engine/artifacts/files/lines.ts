import fs from 'node:fs';

export const LF = 10;
export const CR = 13;

/** The bytes of a word that are LF, each as its lowest bit. */
function feedsIn(word: number): number {
  const others = word ^ 0x0a0a0a0a;
  return (~(((others & 0x7f7f7f7f) + 0x7f7f7f7f) | 0 | others) >> 7) & 0x01010101;
}

/** Counts LF, CRLF and lone CR. A CRLF counts where its LF is. */
export function countLineBreaks(bytes: Buffer, from: number, to: number): number {
  const part = bytes.subarray(from, to);
  const view = new DataView(part.buffer, part.byteOffset, part.length);
  let count = 0;
  let done = 0;
  // A line is too short for a native search to pay. The product adds up the four bytes.
  for (const end = part.length - 8; done <= end; done += 8) {
    const feeds = feedsIn(view.getInt32(done, true)) + feedsIn(view.getInt32(done + 4, true));
    count += Math.imul(feeds, 0x01010101) >> 24;
  }
  for (; done < part.length; done++) if (part[done] === LF) count++;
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
