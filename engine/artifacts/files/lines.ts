import fs from 'node:fs';

export const LF = 10;
export const CR = 13;

/** 1 in each of the word's four bytes that is `byte`. */
function matchesIn(word: number, byte: number): number {
  const differences = word ^ Math.imul(byte, 0x01010101);
  return (~(((differences & 0x7f7f7f7f) + 0x7f7f7f7f) | differences) >>> 7) & 0x01010101;
}

function breaksInWords(view: DataView, length: number, hasCr: boolean): number {
  let count = 0;
  for (let at = 0; at < length; at = (at + 4) | 0) {
    const word = view.getInt32(at, true);
    let breaks = matchesIn(word, LF);
    if (hasCr) breaks |= matchesIn(word, CR) & ~matchesIn(view.getInt32((at + 1) | 0, true), LF);
    count = (count + (Math.imul(breaks, 0x01010101) >> 24)) | 0;
  }
  return count;
}

/** Counts LF, CRLF and lone CR. A CRLF counts where its LF is. */
export function countLineBreaks(bytes: Buffer, from: number, to: number): number {
  const part = bytes.subarray(from, to);
  // At least one byte is left over, for the last word to look at.
  const inWords = Math.max(0, part.length - 1) & ~3;
  let count = breaksInWords(new DataView(part.buffer, part.byteOffset, part.length), inWords, part.includes(CR));
  for (let at = inWords; at < part.length; at++) {
    if (part[at] === LF || (part[at] === CR && bytes[from + at + 1] !== LF)) count++;
  }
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
