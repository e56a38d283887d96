import { crc32 } from 'node:zlib';
import { withHead } from '../../storage/checksums.ts';
import { GrowingFile } from '../../storage/disk.ts';
import { checksumOf } from '../../storage/fingerprint.ts';
import type { StagedFile } from '../built-in.ts';
import { OutputBuffer } from './output-buffer.ts';
import { blocksOf } from './piece.ts';

const FLUSH_SIZE = 1 << 18;
const SYNC_STRETCH = 8 << 20;

/** A staging file as it was when it had this size. */
export async function headOf({ path }: StagedFile, size: number): Promise<StagedFile> {
  return { path, size, checksum: await checksumOf(path, size) };
}

/** A staging file and the bytes on their way to it. Only marked bytes reach the file, so a rewind touches no disk. */
export class Staging {
  readonly buffer = new OutputBuffer();
  private readonly file: GrowingFile;
  private checksum: number;
  private marked = 0;
  private synced = -1;

  /** Opens the file and cuts it back to this state. */
  constructor({ path, size, checksum }: StagedFile, mode?: number) {
    this.file = new GrowingFile(path, size, mode);
    this.checksum = checksum;
  }

  /** Where in the file the next byte will stand. */
  get position(): number {
    return this.file.size + this.buffer.length;
  }

  mark(): void {
    this.marked = this.buffer.length;
  }

  rewind(): void {
    this.buffer.length = this.marked;
  }

  flushIfFull(): void {
    if (this.marked >= FLUSH_SIZE) this.flush();
  }

  /** Adds bytes for good, after all that is in the buffer. */
  append(bytes: Uint8Array): void {
    this.mark();
    this.flush();
    this.store(bytes);
  }

  /** Adds another staging file without its head. The checksums are known, so the bytes need no second pass. */
  async appendFile({ path, size, checksum }: StagedFile, head: StagedFile): Promise<void> {
    this.append(new Uint8Array());
    const joined = withHead(checksum, size - head.size, head.checksum, this.checksum);
    let syncing: Promise<unknown> | undefined;
    let syncedTo = this.file.size;
    try {
      for await (const block of blocksOf(path, head.size, size)) {
        this.file.append(block);
        if (syncing || this.file.size - syncedTo < SYNC_STRETCH) continue;
        // The disk takes one stretch while the next is copied. A failure stays with the file, and the seal throws it.
        syncedTo = this.file.size;
        syncing = this.file.syncInBackground().then(
          () => (syncing = undefined),
          () => {},
        );
      }
    } finally {
      await syncing;
    }
    this.checksum = joined;
  }

  /** Makes all up to the mark durable. */
  async seal(): Promise<StagedFile> {
    this.flush();
    const staged = this.stored();
    if (staged.size !== this.synced) await this.file.syncInBackground();
    this.synced = staged.size;
    return staged;
  }

  /** The state of the file itself, durable or not. */
  stored(): StagedFile {
    return { path: this.file.path, size: this.file.size, checksum: this.checksum };
  }

  /** Not while a seal is under way. */
  close(): void {
    this.file.close();
    this.buffer.release();
    this.marked = 0;
  }

  private flush(): void {
    const { buffer, marked } = this;
    this.store(buffer.bytes.subarray(0, marked));
    buffer.bytes.copyWithin(0, marked, buffer.length);
    buffer.length -= marked;
    this.marked = 0;
  }

  private store(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.file.append(bytes);
    this.checksum = crc32(bytes, this.checksum);
  }
}
