import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { StepwellError } from '../errors.ts';
import { GrowingFile, replaceFile } from './disk.ts';

// A record is one line: eight hex digits of CRC-32, a space, JSON. Zeros may follow the last.
const PREFIX = 9;
const NEWLINE = 10;

/** A sync that need not record a new length takes half as long, so a busy journal keeps zeros ahead of its end. */
const ROOM = 64 << 10;
const BUSY_AFTER = 32;

function encode(record: unknown): Buffer {
  const json = JSON.stringify(record);
  return Buffer.from(`${crc32(json).toString(16).padStart(8, '0')} ${json}\n`);
}

function isIntact(line: Buffer): boolean {
  const checksum = crc32(line.subarray(PREFIX)).toString(16).padStart(8, '0');
  return line.length > PREFIX && line.toString('latin1', 0, PREFIX) === `${checksum} `;
}

/** Whether these bytes begin with a whole record and go on past its line end, which is therefore what is damaged. */
function hidesRecord(tail: Buffer): boolean {
  for (const { index } of tail.toString('latin1').matchAll(/[\]}](?=.[\da-f]{8} )/gs)) {
    if (isIntact(tail.subarray(0, index + 1))) return true;
  }
  return false;
}

function damage(file: string, line: number): StepwellError {
  const message =
    'This journal is damaged. Nothing was changed; restore the workspace from a copy, or use another one.';
  return new StepwellError('damaged-workspace', message, { place: { file, line } });
}

export interface JournalContent<Entry> {
  records: Entry[];
  /** The length of the intact part. */
  size: number;
}

function readIntact<Entry>(path: string): JournalContent<Entry> & { damaged: boolean } {
  const stored = fs.existsSync(path) ? fs.readFileSync(path) : Buffer.alloc(0);
  const bytes = stored.subarray(0, stored.findLastIndex((byte) => byte !== 0) + 1);
  const records: Entry[] = [];
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    const line = bytes.subarray(start, end);
    if (!isIntact(line)) {
      // A crash can tear only the record being written: each earlier one was synced first.
      if (end + 1 === bytes.length) break;
      return { records, size: start, damaged: true };
    }
    records.push(JSON.parse(line.toString('utf8', PREFIX)));
    start = end + 1;
  }
  return { records, size: start, damaged: hidesRecord(bytes.subarray(start)) };
}

/** Reads a journal; a missing one is empty. A torn last record is dropped, and damage anywhere else is an error. */
export function readJournal<Entry>(path: string): JournalContent<Entry> {
  // A live writer can overtake the reading, which then finds zeros before a later record. Only real damage stays put.
  for (let suspect = -1; ;) {
    const { records, size, damaged } = readIntact<Entry>(path);
    if (!damaged) return { records, size };
    if (size === suspect) throw damage(path, records.length + 1);
    suspect = size;
  }
}

/** An append-only file of checksummed records, each durable when `append` returns. It has one writer. */
export class Journal<Entry> {
  private file: GrowingFile;
  private appends = 0;
  private roomEnd = 0;

  /** `size` is what `readJournal` found intact; a torn tail is cut off. */
  constructor(path: string, size: number) {
    this.file = new GrowingFile(path, size, 0o600);
    // A killed writer may have left its last record unsynced, and we are about to act on it.
    if (size > 0) this.file.sync();
  }

  get size(): number {
    return this.file.size;
  }

  append(record: Entry): void {
    const bytes = encode(record);
    const room = ++this.appends > BUSY_AFTER && this.size + bytes.length > this.roomEnd ? ROOM : 0;
    this.file.append(bytes, room);
    if (room > 0) this.roomEnd = this.size + room;
    this.file.sync();
  }

  /** Atomically replaces everything with these records. */
  restart(records: Entry[]): void {
    const { path } = this.file;
    const content = Buffer.concat(records.map(encode));
    // Windows cannot rename over a file that is open.
    this.close();
    this.roomEnd = 0;
    try {
      replaceFile(path, content);
    } finally {
      this.file = new GrowingFile(path, fs.statSync(path).size, 0o600);
    }
  }

  close(): void {
    try {
      this.file.close();
    } catch {
      // Every record is durable already.
    }
  }
}
