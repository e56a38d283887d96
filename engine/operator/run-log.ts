import fs from 'node:fs';
import { dirname } from 'node:path';
import type { LogRange } from './requests.ts';
import type { LogPage } from './views.ts';

const LONGEST_LINE = 16_000;
const LARGEST_LOG = 256 << 20;
/** Holds the longest line, at three bytes a character. */
const PAGE = 64 << 10;
const NEWLINE = 10;

/** Appends to an execution's log. No promise rests on a log, so a failure to write it never fails the run. */
export class RunLog {
  private pending = '';
  private size = 0;

  constructor(private readonly file: string) {}

  add(text: string): void {
    if (this.size > LARGEST_LOG) return;
    const time = new Date().toISOString();
    for (const line of text.split('\n')) {
      const entry = `${time} ${line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)} [cut]` : line}\n`;
      this.pending += entry;
      this.size += entry.length;
    }
    if (this.size > LARGEST_LOG) this.pending += `${time} The log has reached 256 MB. The rest is not kept.\n`;
    if (this.pending.length > PAGE) this.flush();
  }

  flush(): void {
    if (this.pending === '') return;
    try {
      fs.mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
      fs.appendFileSync(this.file, this.pending, { mode: 0o600 });
    } catch {
      // See above.
    }
    this.pending = '';
  }
}

function readBytes(file: string, start: number, end: number): Buffer {
  const bytes = Buffer.alloc(end - start);
  if (bytes.length === 0) return bytes;
  const descriptor = fs.openSync(file, 'r');
  try {
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Up to 64 KB of whole lines. */
export function readLog(file: string, { from, before }: LogRange): LogPage {
  const size = fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  const limit = Math.min(size, from === undefined ? (before ?? size) : from + PAGE);
  const offset = Math.min(limit, from ?? Math.max(0, limit - PAGE));
  const bytes = readBytes(file, offset, limit);
  const first = from === undefined && offset > 0 ? bytes.indexOf(NEWLINE) + 1 : 0;
  const last = bytes.lastIndexOf(NEWLINE) + 1;
  const lines = last > first ? bytes.toString('utf8', first, last - 1).split('\n') : [];
  return { lines, start: offset + first, end: offset + last, size };
}
