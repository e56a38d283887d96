import { resolve, sep } from 'node:path';
import { isFile, splitAtFolder, templateParts } from '../artifacts/files/paths.ts';

/** The existing files that an output's absolute path may replace: with a `{column}` in it, all that a value could name. */
export async function filesReplacedBy(path: string): Promise<string[]> {
  const parts = templateParts(path);
  if (parts.length === 1) return isFile(path) ? [path] : [];
  const { escapePath, glob } = await import('tinyglobby');
  const { folder, rest } = splitAtFolder(path);
  parts[0] = parts[0].slice(path.length - rest.length);
  const pattern = parts.map((part, at) => (at % 2 ? '*' : escapePath(part.replaceAll(sep, '/')))).join('');
  // Two columns side by side must not become `**`, which would search every folder below.
  const found = await glob(pattern.replace(/(?<!\\)\*+/g, '*'), {
    cwd: folder,
    caseSensitiveMatch: process.platform === 'linux',
    expandDirectories: false,
  });
  return found.map((file) => resolve(folder, file)).sort();
}
