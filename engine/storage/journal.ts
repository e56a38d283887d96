import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { StepwellError } from '../errors.ts';
import { GrowingFile, replaceFile } from './disk.ts';

// A record is one line: eight hex digits of CRC-32, a space, JSON.
const PREFIX = 9;
const NEWLINE = 10;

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

/** Reads a journal; a missing one is empty. A torn last record is dropped, and damage anywhere else is an error. */
export function readJournal<Entry>(path: string): JournalContent<Entry> {
  const bytes = fs.existsSync(path) ? fs.readFileSync(path) : Buffer.alloc(0);
  const records: Entry[] = [];
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    const line = bytes.subarray(start, end);
    if (!isIntact(line)) {
      // A crash can tear only the record being written: each earlier one was synced first.
      if (end + 1 === bytes.length) break;
      throw damage(path, records.length + 1);
    }
    records.push(JSON.parse(line.toString('utf8', PREFIX)));
    start = end + 1;
  }
  if (hidesRecord(bytes.subarray(start))) throw damage(path, records.length + 1);
  return { records, size: start };
}

/** An append-only file of checksummed records, each durable when `append` returns. It has one writer. */
export class Journal<Entry> {
  private file: GrowingFile;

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
    this.file.append(encode(record));
    this.file.sync();
  }

  /** Atomically replaces everything with these records. */
  restart(records: Entry[]): void {
    const { path } = this.file;
    const content = Buffer.concat(records.map(encode));
    // Windows cannot rename over a file that is open.
    this.close();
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
