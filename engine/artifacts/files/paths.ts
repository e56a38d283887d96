import fs from 'node:fs';
import { dirname, relative, resolve } from 'node:path';

/** Ends the name of every staging file, so that no pattern ever takes one for an input. */
export const STAGING_SUFFIX = '.stepwell-part';

export function isGzip(path: string): boolean {
  return /\.gz$/i.test(path);
}

export function isFile(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isFile();
}

export function isFolder(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isDirectory();
}

/** Splits a path at the deepest folder that exists. Only the rest can be a pattern, whatever that folder is called. */
export function splitAtFolder(path: string): { folder: string; rest: string } {
  let folder = dirname(path);
  while (!isFolder(folder) && dirname(folder) !== folder) folder = dirname(folder);
  return { folder, rest: relative(folder, path) };
}

/** An output path cut at its `{column}` placeholders: text at the even places, column names at the odd ones. */
export function templateParts(path: string): string[] {
  if (!path.includes('{')) return [path];
  const { rest } = splitAtFolder(path);
  const parts = rest.split(/\{([^{}]+)\}/);
  parts[0] = path.slice(0, path.length - rest.length) + parts[0];
  return parts;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** As far as the path exists, with links followed and in the letter case that the disk has. */
export function realPath(path: string): string {
  const { folder, rest } = fs.existsSync(path) ? { folder: path, rest: '' } : splitAtFolder(path);
  // A drive may not be connected.
  return resolve(fs.existsSync(folder) ? fs.realpathSync.native(folder) : folder, rest);
}

export function isPattern(path: string): boolean {
  return !fs.existsSync(path) && /[*?[{]/.test(splitAtFolder(path).rest);
}
