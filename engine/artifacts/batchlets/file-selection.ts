import fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { StepwellError } from '../../errors.ts';
import type { BuiltInContext } from '../built-in.ts';
import { matchingFiles } from '../files/globs.ts';
import { isFile, isFolder, isPattern, realPath, splitAtFolder, STAGING_SUFFIX } from '../files/paths.ts';

export interface Selection {
  kind: 'file' | 'folder' | 'pattern';
  /** Files keep their paths below this folder. */
  base: string;
  files: string[];
}

/** Whether the path is the folder, or lies in it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The path with the links among its folders followed, whether or not it exists. */
export function physicalPath(path: string): string {
  const { folder, rest } = splitAtFolder(path);
  return join(realPath(folder), rest);
}

export function unsafePath(message: string, file: string): StepwellError {
  return new StepwellError('unsafe-path', `${message} Check that no parameter in the path is empty.`, {
    place: { file },
  });
}

/** One name, alone or after a drive or a share: `Z:\x.csv`. No empty parameter leaves a path like that. */
const PLACED_NAME = /^(?:[a-z]:[\\/]|[\\/]{2}(?:[^\\/]+[\\/]){2}|\.[\\/])?[^\\/:]+$/i;

/** Refuses what an empty parameter makes of a path: `/`, `/*` or `/old.csv`, to which Windows then adds a drive. */
export function refuseRoot(path: string, written: string): void {
  const real = isFolder(path) ? realPath(path) : physicalPath(path);
  const isRoot = (folder: string): boolean => dirname(folder) === folder;
  const { folder, rest } = splitAtFolder(real);
  const inRoot = isRoot(folder) && !isFolder(real) && (!rest.includes(sep) || /^[^\\/]*[*?[{]/.test(rest));
  if (isRoot(real) || (inRoot && (isPattern(real) || !PLACED_NAME.test(written)))) {
    throw unsafePath('The files step does not work on the root of a disk.', path);
  }
}

/** Refuses to empty a folder on which much else depends. */
export function refuseClearing(from: string, { workingFolder, scratchFolder }: BuiltInContext): void {
  const { folder, rest } = isFolder(from) ? { folder: from, rest: '*' } : splitAtFolder(from);
  if (!/^[*.\\/]+$/.test(rest)) return;
  const real = realPath(folder);
  const kept = { 'working folder': workingFolder, 'home folder': homedir(), workspace: scratchFolder };
  for (const [name, path] of Object.entries(kept)) {
    if (isWithin(real, physicalPath(path))) throw unsafePath(`This would clear out your ${name}.`, from);
  }
}

function filesUnder(folder: string): string[] {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.endsWith(STAGING_SUFFIX))
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(join(folder, entry.name)) : join(folder, entry.name)));
}

/** The files that `from` stands for. A link to a folder elsewhere is not followed. */
export async function selectFiles(from: string, context: BuiltInContext): Promise<Selection> {
  if (fs.existsSync(from) && !isFolder(from)) return { kind: 'file', base: dirname(from), files: [from] };
  const kind = isFolder(from) ? 'folder' : 'pattern';
  const base = kind === 'folder' ? from : splitAtFolder(from).folder;
  const found = kind === 'folder' ? filesUnder(from).sort() : await matchingFiles(from, []);
  const realBase = realPath(base);
  const files = found.filter((file) => isFile(file) && isWithin(realBase, physicalPath(file)));
  if (files.length < found.length) {
    context.note(`Left out of ${from}, as special files or behind links to folders: ${found.length - files.length}.`);
  }
  return { kind, base, files };
}
