import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { explainFileError } from '../errors.ts';
import { makeFolder, renameDurably } from './disk.ts';

/** Saves a file for the user by way of a draft beside it, so that an existing one is replaced only by a complete one. */
export async function publishFile(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  // Where a file stands in the folder's place, opening the draft says so better than `mkdir` would.
  if (!fs.existsSync(dirname(path))) makeFolder(dirname(path));
  const draft = join(dirname(path), `.stepwell-${randomUUID()}`);
  try {
    await write(draft);
    const handle = await fs.promises.open(draft, 'r+');
    await handle.sync().finally(() => handle.close());
    renameDurably(draft, path);
  } catch (error) {
    if (fs.existsSync(draft)) await fs.promises.rm(draft);
    const about = (error as NodeJS.ErrnoException).path ?? draft;
    throw explainFileError(error, about === draft ? path : about);
  }
}
