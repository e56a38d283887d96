import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { type FileStamp, sameStamp, stampOf } from '../storage/fingerprint.ts';
import { filesUnder } from './contents.ts';

/** A package's content at the moment it was trusted. The stamps spare hashing the files again at each launch. */
export type Seal = { path: string; stamp: FileStamp | null; sha256: string }[];

/** Merely looking at the folder in Finder or Explorer must not end trust. No import brings such a file. */
function isBrowsersOwn(path: string): boolean {
  return /(^|\/)(\.DS_Store|Thumbs\.db)$/.test(path);
}

export async function sealOf(root: string): Promise<Seal> {
  const seal: Seal = [];
  for (const path of filesUnder(root, isBrowsersOwn)) {
    const stamp = stampOf(join(root, path));
    const hash = createHash('sha256');
    for await (const block of fs.createReadStream(join(root, path))) hash.update(block);
    seal.push({ path, stamp, sha256: hash.digest('hex') });
  }
  return seal;
}

/** The files that were added, changed or removed since the seal was made. */
export function changesSince(seal: Seal, root: string): string[] {
  const present = new Set(filesUnder(root, isBrowsersOwn));
  const changed = seal.filter(({ path, stamp, sha256 }) => {
    if (!present.delete(path)) return true;
    const file = join(root, path);
    const now = stampOf(file);
    if (sameStamp(now, stamp)) return false;
    return now?.size !== stamp?.size || createHash('sha256').update(fs.readFileSync(file)).digest('hex') !== sha256;
  });
  return [...changed.map(({ path }) => path), ...present].sort();
}
