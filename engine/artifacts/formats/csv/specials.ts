// A byte is special if it is the delimiter, the quote, or CR or below. Those two are ASCII, and are given `repeated`.

const LOWS = 0x7f7f7f7f;
/** Added to a byte's low bits, it carries into the high bit for all above CR. */
const ABOVE_CR = 0x72727272;

export function repeated(byte: number): number {
  return Math.imul(byte, 0x01010101);
}

/** The high bit of each of the word's four bytes that is special. */
export function specialIn(word: number, delimiters: number, quotes: number): number {
  const low = word & LOWS;
  return ~((((low ^ delimiters) + LOWS) & ((low ^ quotes) + LOWS) & (low + ABOVE_CR)) | word) & 0x80808080;
}

/** A bit for each of the eight bytes from `at` on. The product gathers them in its highest byte. */
function specialsAt(view: DataView, at: number, delimiters: number, quotes: number): number {
  const first = specialIn(view.getInt32(at, true), delimiters, quotes);
  const second = specialIn(view.getInt32((at + 4) | 0, true), delimiters, quotes);
  return Math.imul((first >>> 7) | (second >>> 3), 0x01020408) >>> 24;
}

let sharedMarks = new DataView(new ArrayBuffer(1 << 16));

/**
 * Gives a bit for each byte up to `last`, set if it is special; good until the next call. With these, finding the end
 * of a cell takes no branch that depends on its width, which the processor would often guess wrong.
 */
export function markSpecials(view: DataView, last: number, delimiters: number, quotes: number): DataView {
  if (sharedMarks.byteLength < (last >> 3) + 8) sharedMarks = new DataView(new ArrayBuffer((last >> 2) + 8));
  const marks = sharedMarks;
  for (let at = 0; at <= last; at = (at + 16) | 0) {
    const bits = specialsAt(view, at, delimiters, quotes) | (specialsAt(view, (at + 8) | 0, delimiters, quotes) << 8);
    marks.setUint16(at >> 3, bits, true);
  }
  return marks;
}

/** The place of the first special byte from `from` on. There must be one. */
export function nextSpecial(marks: DataView, from: number): number {
  for (let at = from; ; at = (at + 24) | 0) {
    const bits = marks.getInt32(at >> 3, true) >> (at & 7);
    if (bits !== 0) return (at + 31 - Math.clz32(bits & -bits)) | 0;
  }
}
