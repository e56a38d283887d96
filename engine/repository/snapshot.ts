import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { StepwellError } from '../errors.ts';
import { replaceFile } from '../storage/disk.ts';

// SQLite's header leaves two fields to the application. `user_version` holds the format, and `application_id` a
// checksum of the rest of the file, so that a snapshot proves itself intact and still opens in any SQLite tool.
const MAGIC = 'SQLite format 3\0';
const HEADER_SIZE = 100;
const FORMAT_AT = 60;
const CHECKSUM_AT = 68;

export interface Snapshot {
  bytes: Buffer;
  format: number;
}

function checksumOf(bytes: Buffer): number {
  return crc32(bytes.subarray(CHECKSUM_AT + 4), crc32(bytes.subarray(0, CHECKSUM_AT)));
}

export function damage(file: string, what: string): StepwellError {
  const remedy = 'Nothing was changed; restore the workspace from a copy, or use another one.';
  return new StepwellError('damaged-workspace', `${what} ${remedy}`, { place: { file } });
}

export function checkFormat(file: string, format: number, newest: number): void {
  if (format <= newest) return;
  throw new StepwellError(
    'newer-workspace',
    `This workspace has format ${format}, from a newer Stepwell; this one reads up to ${newest}. ` +
      'Nothing was changed; update Stepwell, or use another workspace.',
    { place: { file } },
  );
}

export function readSnapshot(file: string, newestFormat: number): Snapshot | undefined {
  if (!fs.existsSync(file)) return undefined;
  const bytes = fs.readFileSync(file);
  if (bytes.length < HEADER_SIZE || bytes.toString('latin1', 0, MAGIC.length) !== MAGIC) {
    throw damage(file, 'The history is damaged: this is not a database.');
  }
  // Before the checksum, which a later format may keep differently.
  const format = bytes.readUInt32BE(FORMAT_AT);
  checkFormat(file, format, newestFormat);
  if (bytes.readUInt32BE(CHECKSUM_AT) !== checksumOf(bytes)) {
    throw damage(file, 'The history is damaged, or another program has written to it.');
  }
  return { bytes, format };
}

/** Whether the file is a snapshot or a backup, as opposed to some other program's database. */
export function isSealed(file: string): boolean {
  try {
    return readSnapshot(file, Infinity) !== undefined;
  } catch {
    return false;
  }
}

/** Turns an exported database into a snapshot's bytes, in place. */
export function seal(exported: Uint8Array, format: number): Buffer {
  const bytes = Buffer.from(exported.buffer, exported.byteOffset, exported.length);
  bytes.writeUInt32BE(format, FORMAT_AT);
  bytes.writeUInt32BE(checksumOf(bytes), CHECKSUM_AT);
  return bytes;
}

/** Leaves no draft behind to fill the disk further. */
export function writeSnapshot(file: string, bytes: Buffer): void {
  try {
    replaceFile(file, bytes);
  } catch (error) {
    fs.rmSync(`${file}.new`, { force: true });
    throw error;
  }
}
