import fs from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { Refusal } from '../errors.ts';
import { figure } from '../wording.ts';

export const MAX_FILES = 20_000;
export const MAX_BYTES = 2 ** 30;

/** Refuses a package past the limits, before any of it is copied. */
export function checkSize(source: string, files: number, bytes: number): void {
  const excess =
    files > MAX_FILES
      ? `${figure(MAX_FILES)} files and folders`
      : bytes > MAX_BYTES
        ? `${MAX_BYTES / 2 ** 30} GB`
        : undefined;
  if (!excess) return;
  throw new Refusal(
    'package-too-large',
    `A package may hold at most ${excess}, and this one holds more. Keep large data outside it and pass it as a parameter.`,
    { place: { file: source } },
  );
}

function refuseLink(source: string, name: string): never {
  throw new Refusal(
    'unsafe-package',
    `"${name}" is a link or a special file, which a package may not hold. Replace it with the file itself.`,
    { place: { file: source } },
  );
}

/** The path within `root`, with `/`, or the whole path if it lies outside. */
export function pathWithin(root: string, file: string): string {
  const path = relative(root, file);
  return path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path) ? file : path.replaceAll(sep, '/');
}

/** What systems and tools leave in a folder, such as `.git`, `.env` and `__MACOSX`, is no part of a package. */
export function isClutter(path: string): boolean {
  return path.split('/').some((part) => /^\.[^.]|^__MACOSX$|^Thumbs\.db$/.test(part));
}

/** The files under a folder, as sorted relative paths with `/`. Refuses links, and a folder past the limits. */
export function filesUnder(root: string, leaveOut: (path: string) => boolean = () => false): string[] {
  const files: string[] = [];
  const folders = [''];
  let bytes = 0;
  for (const folder of folders) {
    for (const entry of fs.readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (leaveOut(path)) continue;
      if (entry.isDirectory()) folders.push(`${path}/`);
      else if (entry.isFile()) {
        files.push(path);
        bytes += fs.statSync(join(root, path)).size;
      } else refuseLink(root, path);
      checkSize(root, files.length + folders.length - 1, bytes);
    }
  }
  return files.sort();
}
