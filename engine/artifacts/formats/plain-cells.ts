import { ByteRow } from '../../rows/byte-row.ts';
import { ComputedRow } from '../../rows/computed-row.ts';
import type { Row } from '../../rows/row.ts';
import type { OutputBuffer } from '../files/output-buffer.ts';

/** A table of the bytes that a format cannot write as they are: control characters, the double quote, and these. */
export function specialBytes(...others: number[]): Uint8Array {
  const table = new Uint8Array(256).fill(1, 0, 0x20);
  for (const byte of [0x22, ...others]) table[byte] = 1;
  return table;
}

/** Writes a cell as it stands and gives true, unless it may need escapes. Most cells need none, and this is quick. */
export function copyPlain(row: Row, index: number, special: Uint8Array, out: OutputBuffer): boolean {
  if (row instanceof ComputedRow && row.projection.sources[index] >= 0) {
    return copyPlain(row.source, row.projection.sources[index], special, out);
  }
  let size = out.length;
  if (row instanceof ByteRow) {
    const from = row.bytes;
    const end = row.end(index);
    let at = row.start(index);
    if (row.escaped(index)) return false;
    out.reserve(end - at);
    for (const to = out.bytes; at < end; at++) {
      if (special[from[at]] === 1) return false;
      to[size++] = from[at];
    }
  } else {
    const text = row.text(index);
    out.reserve(text.length);
    for (let at = 0, to = out.bytes; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > 0x7f || special[code] === 1) return false;
      to[size++] = code;
    }
  }
  out.length = size;
  return true;
}

/** For a few bytes of markup, a loop is quicker than `out.append`. */
export function putMarkup(bytes: Uint8Array, out: OutputBuffer): void {
  out.reserve(bytes.length);
  const to = out.bytes;
  const size = out.length;
  for (let at = 0; at < bytes.length; at++) to[size + at] = bytes[at];
  out.length = size + bytes.length;
}
