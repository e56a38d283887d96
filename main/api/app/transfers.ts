import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Refusal } from '../../../engine/errors.ts';
import { RECEIPT } from '../../../engine/operator/copies.ts';
import { Workspace } from '../../../engine/operator/workspace.ts';

// Files cross to and from a browser in pieces, so that no request is large and the host never holds a whole one.

const PIECE_BYTES = 2 ** 20;

export interface DropPiece {
  /** The same for all the files of one drop. */
  drop: string;
  /** Within the drop, with `/` between folders. */
  name: string;
  offset: number;
  /** Base64. */
  data: string;
}

/** Gives the path of the first part of the name: the file, or the folder that was dropped. */
export async function receiveDrop({ drop, name, offset, data }: DropPiece, workspace: string): Promise<string> {
  const parts = name.split(/[/\\]/);
  if (parts.some((part) => /^\.{0,2}$/.test(part))) throw new Refusal('bad-name', `"${name}" is not a file's name.`);
  const folder = join(new Workspace(workspace).dropped, drop);
  const path = join(folder, ...parts);
  await fs.mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await fs.writeFile(path, Buffer.from(data, 'base64'), { flag: offset === 0 ? 'w' : 'a' });
  await fs.writeFile(join(folder, RECEIPT), name);
  return join(folder, parts[0]);
}

/** `next` is where to read on, or null at the end. */
export async function readPiece(path: string, offset: number): Promise<{ data: string; next: number | null }> {
  const file = await fs.open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(PIECE_BYTES), 0, PIECE_BYTES, offset);
    return { data: buffer.toString('base64', 0, bytesRead), next: bytesRead > 0 ? offset + bytesRead : null };
  } finally {
    await file.close();
  }
}
