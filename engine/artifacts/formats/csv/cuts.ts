import type { InputFile } from '../../files/input-file.ts';
import { CR, LF } from '../../files/lines.ts';
import { RECORD_LIMIT } from '../../files/text-batches.ts';
import type { Dialect } from './dialect.ts';
import type { Layout } from './layout.ts';
import { INCOMPLETE, RECORD_HEAD, Scanner, UNCLOSED } from './scanner.ts';

/**
 * A line break either ends a record or stands in a quoted cell. Both readings are followed from the first one in these
 * bytes until they reach the same record start, or one of them meets what would fail the step anyway.
 * Undefined if that takes more bytes.
 */
function agreedStart(bytes: Buffer, last: boolean, dialect: Dialect): number | undefined {
  const lineBreak = bytes.findIndex((byte, at) => at > 0 && (byte === LF || (byte === CR && bytes[at + 1] !== LF)));
  if (lineBreak < 0) return undefined;
  const mayBeQuoted = dialect.quote !== '' && bytes.includes(dialect.quote, lineBreak);
  if (mayBeQuoted) bytes.write(dialect.quote, lineBreak - 1);
  const scanner = new Scanner(dialect);
  scanner.load(bytes, last);
  const after = (start: number): number => {
    scanner.length = 0;
    return start >= 0 && start < bytes.length ? scanner.scan(start) : INCOMPLETE;
  };
  const pastLimit = bytes.length - lineBreak > RECORD_LIMIT;
  let outside = lineBreak + 1;
  let inside = UNCLOSED;
  if (mayBeQuoted) {
    inside = after(lineBreak - 1);
  } else if (dialect.quote && !last && !pastLimit) {
    return undefined;
  }
  if (inside === INCOMPLETE && pastLimit) inside = UNCLOSED;
  while (outside >= 0 && inside >= 0 && outside !== inside) {
    if (outside < inside) outside = after(outside);
    else inside = after(inside);
  }
  if (outside === INCOMPLETE || inside === INCOMPLETE) return undefined;
  // A part starts with a row, so that the last part holds the last row, which may be a trailer.
  for (let start = Math.max(outside, inside), next = after(start); next >= 0; start = next, next = after(start)) {
    if (!scanner.isBlankFrom(RECORD_HEAD, 0)) return start;
  }
  return undefined;
}

/** The start of a record soon after `offset`, found without reading the file up to there. */
export function recordAfter(file: InputFile, offset: number): number | undefined {
  const { dialect, bodyStart } = file.settled as Layout;
  const from = Math.max(offset, bodyStart);
  for (const length of [1 << 16, 1 << 20, RECORD_LIMIT + (1 << 20)]) {
    const bytes = file.bytesAt(from, length);
    const start = agreedStart(bytes, from + bytes.length >= file.stamp.size, dialect);
    if (start !== undefined) return from + start;
    if (bytes.length < length) break;
  }
  return undefined;
}
