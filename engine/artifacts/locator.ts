import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { findBuiltIn } from './catalog.ts';
import type { Declaration } from './declaration.ts';
import { isFile } from './files/paths.ts';

/** Where a job's own artifacts are looked for. Plain JSON. */
export interface ArtifactHome {
  /** The job file's folder, then the package's root if that is another. */
  folders: string[];
  /** From `META-INF/batch.xml`: id to class. */
  aliases: Record<string, string>;
}

export type Location =
  | { kind: 'module'; file: string; exportName: string }
  | { kind: 'built-in'; declaration: Declaration }
  | { kind: 'missing'; expectedFile: string };

const EXTENSIONS = ['.ts', '.js', '.mjs'];

/** Letter case counts on every disk, or `Transform.ts` would hide the built-in `transform` on Windows and macOS. */
function isFileAsSpelled(path: string): boolean {
  return isFile(path) && fs.readdirSync(dirname(path)).some((name) => name.normalize() === basename(path).normalize());
}

/** Finds what a `ref` names without running any code: an alias, a path, a module in `artifacts/`, or a built-in. */
export function locate(ref: string, { folders, aliases }: ArtifactHome): Location {
  const name = Object.hasOwn(aliases, ref) ? aliases[ref] : ref;
  if (/[\\/]/.test(name)) {
    const [path, exportName = 'default'] = name.split('#');
    const file = folders.map((folder) => resolve(folder, path)).find(isFile);
    return file ? { kind: 'module', file, exportName } : { kind: 'missing', expectedFile: path };
  }
  const lastPart = name.slice(name.lastIndexOf('.') + 1);
  for (const stem of new Set([name, lastPart, ref])) {
    const file = folders
      .flatMap((folder) => EXTENSIONS.map((end) => join(folder, 'artifacts', stem + end)))
      .find(isFileAsSpelled);
    if (file) return { kind: 'module', file, exportName: 'default' };
  }
  const declaration = findBuiltIn(name);
  return declaration
    ? { kind: 'built-in', declaration }
    : { kind: 'missing', expectedFile: `artifacts/${lastPart}.ts` };
}
