import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { explainFileError } from '../errors.ts';
import { makeFolder, renameDurably } from './disk.ts';

/** Saves a file for the user by way of a draft beside it, so that an existing one is replaced only by a complete one. */
export async function publishFile(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  makeFolder(dirname(path));
  const draft = join(dirname(path), `.stepwell-${randomUUID()}`);
  try {
    await write(draft);
    const handle = await fs.promises.open(draft, 'r+');
    await handle.sync().finally(() => handle.close());
    renameDurably(draft, path);
  } catch (error) {
    await fs.promises.rm(draft, { force: true });
    const about = (error as NodeJS.ErrnoException).path ?? draft;
    throw explainFileError(error, about === draft ? path : about);
  }
}
