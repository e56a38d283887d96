import fs from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { StepwellError } from '../../errors.ts';
import { makeFolder, renameDurably, syncFile, syncFolder } from '../../storage/disk.ts';
import { type FileStamp, sameStamp, stampOf } from '../../storage/fingerprint.ts';
import type { BuiltInContext } from '../built-in.ts';
import { isFolder, realPath } from '../files/paths.ts';
import { stagingPath } from '../files/target.ts';
import type { FilesSettings } from './declarations.ts';
import { physicalPath } from './file-selection.ts';

export interface Route {
  from: string;
  to: string;
}

/** A route that was checked. Plain JSON. */
export interface Transfer extends Route {
  source: FileStamp | null;
  /** What stood at `to` when it was checked. */
  replaces: FileStamp | null;
}

const BLOCK = 1 << 20;

async function sameContent(a: string, b: string): Promise<boolean> {
  if (stampOf(a)?.size !== stampOf(b)?.size || isFolder(b)) return false;
  const other = await fs.promises.open(b);
  try {
    for await (const block of fs.createReadStream(a, { highWaterMark: BLOCK }) as AsyncIterable<Buffer>) {
      const { buffer } = await other.read(Buffer.alloc(block.length));
      if (!buffer.equals(block)) return false;
    }
    return true;
  } finally {
    await other.close();
  }
}

function identity(path: string): string | undefined {
  const stats = fs.statSync(path, { bigint: true, throwIfNoEntry: false });
  // Some network disks give no file numbers.
  return stats && (stats.ino === 0n ? realPath(path) : `${stats.dev}:${stats.ino}`);
}

function numbered(path: string, number: number): string {
  const { dir, base } = parse(path);
  const [, stem, extension = ''] = /^(.+?)((?:\.\w+)?\.gz|\.[^.]+)?$/is.exec(base)!;
  return join(dir, `${stem} (${number})${extension}`);
}

function clash(file: string, message: string): StepwellError {
  return new StepwellError('file-exists', message, { place: { file } });
}

const TAKEN = 'A different file has this name already. Remove it, or set "existing" to replace or keepBoth.';

/**
 * Checks every route before any is taken. A target with its source's content is no clash: it is what an interrupted
 * attempt leaves.
 */
export async function planTransfers(
  routes: readonly Route[],
  existing: FilesSettings['existing'],
): Promise<Transfer[]> {
  const sources = new Set(routes.map(({ from }) => identity(from)));
  const claimed = new Map<string, string>();
  const transfers: Transfer[] = [];
  for (const route of routes) {
    const { from } = route;
    let { to } = route;
    if (fs.existsSync(to) && sources.has(identity(to))) {
      throw clash(to, 'This target is itself one of the files in "from". Choose another place for "to".');
    }
    for (let number = 2; ; number++) {
      const rival = claimed.get(physicalPath(to));
      const occupant = rival ?? to;
      if (!fs.existsSync(occupant) || (await sameContent(from, occupant))) break;
      if (existing === 'keepBoth') to = numbered(route.to, number);
      else if (rival) throw clash(to, 'Two different files would get this name. Set "existing" to keepBoth.');
      else if (isFolder(to)) throw clash(to, 'A folder has this name already. Choose another place for "to".');
      else if (existing === 'replace') break;
      else throw clash(to, TAKEN);
    }
    claimed.set(physicalPath(to), from);
    transfers.push({ from, to, source: stampOf(from), replaces: stampOf(to) });
  }
  return transfers;
}

/** Whether the target has its content already. Fails if another file has come there since it was checked. */
async function hasArrived({ from, to, replaces }: Transfer): Promise<boolean> {
  if (!fs.existsSync(to)) return false;
  if (await sameContent(from, to)) return true;
  if (sameStamp(stampOf(to), replaces)) return false;
  throw clash(to, TAKEN);
}

async function copyWhole({ from, to }: Route, context: BuiltInContext): Promise<void> {
  const draft = stagingPath(to, context);
  const before = stampOf(from);
  const { mode, atime, mtime } = fs.statSync(from);
  try {
    fs.rmSync(draft, { force: true });
    await pipeline(
      fs.createReadStream(from, { highWaterMark: BLOCK }),
      fs.createWriteStream(draft, { mode: mode | 0o600 }),
      { signal: context.signal },
    );
    if (!sameStamp(before, stampOf(from))) {
      const message = 'The file changed while it was copied. Wait until it is complete, then resume.';
      throw new StepwellError('file-changed', message, { place: { file: from } });
    }
    fs.utimesSync(draft, atime, mtime);
    syncFile(draft);
    renameDurably(draft, to);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

export async function copyFile(transfer: Transfer, context: BuiltInContext): Promise<void> {
  makeFolder(dirname(transfer.to));
  if (!(await hasArrived(transfer))) await copyWhole(transfer, context);
}

/** False if the target is on another disk. */
function renamed({ from, to }: Route): boolean {
  try {
    renameDurably(from, to);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EXDEV') return false;
    throw error;
  }
}

/** The source goes only once the target is complete and durable. */
export async function moveFile(transfer: Transfer, context: BuiltInContext): Promise<void> {
  const { from, to } = transfer;
  makeFolder(dirname(to));
  if (await hasArrived(transfer)) syncFolder(dirname(to));
  // A link would point nowhere from its new folder, so its content goes instead.
  else if (fs.lstatSync(from).isSymbolicLink() || !renamed(transfer)) await copyWhole(transfer, context);
  else return syncFolder(dirname(from));
  fs.rmSync(from);
  syncFolder(dirname(from));
}
