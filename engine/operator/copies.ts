import fs from 'node:fs';
import { join } from 'node:path';
import { definitionsOf } from '../library/layout.ts';
import type { Library } from '../library/library.ts';
import type { Package } from '../library/package.ts';
import { MANIFEST } from '../library/manifest.ts';
import { PRESETS_FILE } from '../library/presets.ts';
import type { Workspace } from './workspace.ts';

// A workspace holds copies of the user's files: packages as they were imported, and what was dropped on a browser.
// Each lies in a folder whose name is unique, so whatever needs a copy spells that name out.

export interface Copy {
  name: string;
  folder: string;
  /** When the copying ended. */
  time: number;
}

/** Written beside the files of a drop after each piece. */
export const RECEIPT = '.received';

const COPY_NAME = /\b(?:v\d+-[\da-z]+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\b/g;

export function copiesNamedIn(texts: string[]): Set<string> {
  return new Set(texts.flatMap((text) => text.match(COPY_NAME) ?? []));
}

export function textOf(file: string): string {
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
}

/** All in which a package may name a file: its jobs, their defaults, its presets and what it is linked to. */
export function textsOfPackage(owner: Package): string[] {
  const definitions = definitionsOf(owner.jobs);
  const manifests = definitions.flatMap(({ home }) => home.folders.map((folder) => join(folder, MANIFEST)));
  const broken = owner.jobs.filter(({ definition }) => !definition).map(({ file }) => file);
  return [
    owner.location,
    ...definitions.flatMap(({ sources }) => Object.values(sources)),
    ...[...new Set(manifests), ...broken, join(owner.folder, PRESETS_FILE)].map(textOf),
  ];
}

export function versionsIn(library: Library): Copy[] {
  return library.packages().flatMap(({ folder }) =>
    fs.readdirSync(folder).flatMap((name) => {
      const [, importTime] = /^v\d+-([\da-z]+)$/.exec(name) ?? [];
      return importTime ? { name, folder: join(folder, name), time: parseInt(importTime, 36) } : [];
    }),
  );
}

export function dropsIn({ dropped }: Workspace): Copy[] {
  return (fs.existsSync(dropped) ? fs.readdirSync(dropped) : []).flatMap((name) => {
    const receipt = join(dropped, name, RECEIPT);
    return fs.existsSync(receipt) ? { name, folder: join(dropped, name), time: fs.statSync(receipt).ctimeMs } : [];
  });
}

/** False once it holds work that exists nowhere else: an edit, or an output that a job put there. */
export function isMereCopy({ folder, time }: Copy): boolean {
  return fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).every((name) => {
    const stats = fs.lstatSync(join(folder, name));
    // A file that was moved here keeps its mtime.
    return stats.isDirectory() || Math.floor(stats.ctimeMs) <= time;
  });
}
