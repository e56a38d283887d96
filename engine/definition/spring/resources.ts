import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unescape } from 'node:querystring';
import type { ArtifactHome } from '../../artifacts/locator.ts';

const CLASSPATH = /^classpath\*?:\/*/;

/** The folders that stand for the class path: the job's own, and those above it where Java would have its root. */
function classpathFor(name: string, { folders }: ArtifactHome): string[] {
  const [topFolder] = name.split('/');
  const roots = [...folders];
  for (let folder = folders[0]; dirname(folder) !== folder; folder = dirname(folder)) {
    if (/^(resources|classes)$/.test(basename(folder))) roots.push(folder);
    if (basename(folder) === topFolder) roots.push(dirname(folder));
  }
  return roots;
}

export function isAddress(location: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(location) && !/^(file|classpath)/i.test(location);
}

/** Not read as a URL, in which `?` would start a query, `#` a fragment, and a lone `%` would be an error. */
function withoutFilePrefix(location: string): string {
  const [, path] = /^file:(?:\/\/)?\/([a-z]:.*)$/is.exec(location) ?? /^file:\/\/(\/.*)$/is.exec(location) ?? [];
  return path ? unescape(path) : location.replace(/^file:/i, '');
}

/** The path or pattern that one of Spring's resource locations stands for. Without a prefix it stays as it is. */
export function pathOfResource(
  location: string,
  home: ArtifactHome,
  exists: (path: string) => boolean = fs.existsSync,
): string {
  if (!CLASSPATH.test(location)) return withoutFilePrefix(location);
  const name = location.replace(CLASSPATH, '');
  const fixedPart = name.replace(/[^/]*[*?].*/, '');
  const roots = classpathFor(name, home);
  return join(roots.find((root) => exists(join(root, fixedPart))) ?? roots[0], name);
}
