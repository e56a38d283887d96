import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

// macOS holds 103 bytes of a socket's path, and Node 20 cuts a longer one silently.
const LONGEST_PATH = 100;

/** An unused address for a local socket that only this user can reach: in the private `folder` if the path fits. */
export function newSocketPath(folder: string): string {
  const name = randomBytes(8).toString('hex');
  if (process.platform === 'win32') return `\\\\.\\pipe\\stepwell-${name}`;
  const path = join(folder, `${name}.sock`);
  if (Buffer.byteLength(path) <= LONGEST_PATH) return path;
  return join(fs.mkdtempSync(join(tmpdir(), 'stepwell-')), 'sock');
}

/** Removes what a dead listener left on disk. A pipe leaves nothing, and a workspace from Windows may name one. */
export function removeSocket(path: string): void {
  if (path.endsWith('.sock')) fs.rmSync(path, { force: true });
  else if (/\/stepwell-\w{6}\/sock$/.test(path)) fs.rmSync(dirname(path), { recursive: true, force: true });
}

/** Whether a process listens there. Unlike a process id, the answer cannot outlive the process. */
export function isListening(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on('error', ({ code }: NodeJS.ErrnoException) => resolve(code !== 'ECONNREFUSED' && code !== 'ENOENT'));
  });
}
