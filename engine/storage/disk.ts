import fs from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { explainFileError } from '../errors.ts';

// Every write, sync and rename that a promise rests on goes through this file, and through the `fs` object,
// so that tests can count them, fail them and cut the power between them.

const LARGE_FILE = 1 << 20;

function onFile<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw explainFileError(error, path);
  }
}

/** A file that grows at its end and can be cut back. After a failed write or sync it never reports durable again. */
export class GrowingFile {
  readonly path: string;
  size: number;
  private readonly descriptor: number;
  private failure: unknown;
  private entrySynced = false;
  private closed = false;

  /** Opens or creates the file, and cuts it to `size`. */
  constructor(path: string, size = 0, mode = 0o666) {
    this.path = path;
    this.size = size;
    this.descriptor = onFile(path, () => fs.openSync(path, fs.constants.O_RDWR | fs.constants.O_CREAT, mode));
    try {
      this.truncate(size);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** `room` zeros follow the bytes, and later appends overwrite them. */
  append(bytes: Uint8Array, room = 0): void {
    const padded = room > 0 ? Buffer.concat([bytes], bytes.length + room) : bytes;
    this.guarded(() => {
      for (let done = 0; done < padded.length;) {
        done += fs.writeSync(this.descriptor, padded, done, padded.length - done, this.size + done);
      }
    });
    this.size += bytes.length;
  }

  truncate(size: number): void {
    this.guarded(() => fs.ftruncateSync(this.descriptor, size));
    this.size = size;
  }

  /** Makes the content durable, and the file's name with it. */
  sync(): void {
    this.guarded(() => {
      fs.fdatasyncSync(this.descriptor);
      this.syncEntry();
    });
  }

  /** As `sync`, off this thread. Wait for it before `close`. */
  async syncInBackground(): Promise<void> {
    await promisify(fs.fdatasync)(this.descriptor).catch((error: unknown) => {
      this.failure ??= explainFileError(error, this.path);
    });
    this.guarded(() => this.syncEntry());
  }

  /** Once closed it never uses its descriptor again, which may by then be another file's. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.failure ??= new Error(`${this.path} is closed.`);
    onFile(this.path, () => fs.closeSync(this.descriptor));
  }

  private syncEntry(): void {
    if (!this.entrySynced) syncFolder(dirname(this.path));
    this.entrySynced = true;
  }

  private guarded(action: () => void): void {
    if (this.failure) throw this.failure;
    try {
      action();
    } catch (error) {
      throw (this.failure = explainFileError(error, this.path));
    }
  }
}

function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** Makes a folder's entries durable. Windows cannot sync a folder, and nor can some network shares. */
export function syncFolder(folder: string): void {
  if (process.platform === 'win32') return;
  try {
    syncPath(folder, 'r');
  } catch (error) {
    if (codeOf(error) !== 'EINVAL' && codeOf(error) !== 'ENOTSUP') throw error;
  }
}

/** Makes durable a file that a library wrote. */
export function syncFile(path: string): void {
  syncPath(path, 'r+');
}

function syncPath(path: string, flags: string): void {
  onFile(path, () => {
    const descriptor = fs.openSync(path, flags);
    try {
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** Creates a folder and any missing parents, durably. */
export function makeFolder(folder: string, mode = 0o777): void {
  // Windows refuses to make the root of a drive, even with `recursive`.
  if (dirname(folder) === folder) return;
  const first = onFile(folder, () => fs.mkdirSync(folder, { recursive: true, mode }));
  if (first === undefined) return;
  for (let made = folder; made.length >= first.length; made = dirname(made)) syncFolder(dirname(made));
}

/** Removes a file or a folder. Freeing a large file's blocks takes a while, and happens off this thread. */
export function removeNow(path: string): void {
  const stats = fs.statSync(path);
  // Windows may keep the name for as long as the file is open.
  const held = stats.size > LARGE_FILE && process.platform !== 'win32' ? fs.openSync(path, 'r') : undefined;
  try {
    fs.rmSync(path, { force: true, recursive: true });
  } finally {
    if (held !== undefined) fs.close(held, () => {});
  }
}

// Windows cannot rename a file, or replace one, while a virus scanner or another reader holds it for a moment.
const RETRY_AFTER_MS = [20, 80, 300, 600];

export function renamePatiently(from: string, to: string): void {
  for (const delay of RETRY_AFTER_MS) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      if (codeOf(error) !== 'EBUSY' && codeOf(error) !== 'EPERM') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    }
  }
  fs.renameSync(from, to);
}

/** Gives a synced file its final name, atomically and durably. */
export function renameDurably(from: string, to: string): void {
  onFile(to, () => renamePatiently(from, to));
  syncFolder(dirname(to));
}

/** Replaces a workspace file: after a crash it holds the old content or the new, never a mixture. */
export function replaceFile(path: string, content: Uint8Array | string): void {
  const draft = `${path}.new`;
  onFile(path, () => fs.writeFileSync(draft, content, { mode: 0o600 }));
  syncFile(draft);
  renameDurably(draft, path);
}
