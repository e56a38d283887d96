import fs from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, extname, join, parse, resolve } from 'node:path';
import type { FolderEntry, FolderListing, PathFacts } from './views.ts';

const MAX_ENTRIES = 2000;

export interface FolderQuery {
  folder?: string;
  /** A part of the name. Hidden entries are listed only if it starts with a dot. */
  filter?: string;
  /** Without dots. Other files are left out. */
  extensions?: string[];
}

export function absolutePath(from: string, typed: string): string {
  return resolve(from, typed.replace(/^"(.*)"$/, '$1').replace(/^~(?=$|[/\\])/, homedir));
}

export async function pathFacts(path: string): Promise<PathFacts> {
  const stats = await fs.stat(path).catch(() => undefined);
  const kind = stats ? (stats.isDirectory() ? 'folder' : 'file') : 'missing';
  return { path, kind, size: stats?.size ?? null, modified: stats?.mtimeMs ?? null };
}

async function isFolder(path: string): Promise<boolean> {
  return (await pathFacts(path)).kind === 'folder';
}

async function places(workingFolder: string): Promise<FolderListing['places']> {
  const home = homedir();
  const drives = process.platform === 'win32' ? [...'CDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter) => `${letter}:\\`) : ['/'];
  const usual = ['Desktop', 'Documents', 'Downloads'].map((name) => join(home, name));
  const paths = [...new Set([workingFolder, home, ...usual, ...drives])];
  const present = await Promise.all(paths.map(isFolder));
  return paths
    .filter((_, index) => present[index])
    .map((path) => ({ name: path === home ? 'Home' : basename(path) || (path === '/' ? 'Computer' : path), path }));
}

/** A folder that has gone, such as the one used last, gives way to the nearest that is there. */
async function nearestFolder(path: string): Promise<string> {
  return path === parse(path).root || (await isFolder(path)) ? path : nearestFolder(dirname(path));
}

export async function listFolder(query: FolderQuery, workingFolder: string): Promise<FolderListing> {
  const { filter = '', extensions } = query;
  const folder = await nearestFolder(absolutePath(workingFolder, query.folder ?? ''));
  const suits = (name: string): boolean => extensions?.includes(extname(name).slice(1).toLowerCase()) ?? true;
  const order = new Intl.Collator(undefined, { numeric: true });
  const matches = (await fs.readdir(folder, { withFileTypes: true }))
    .filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()))
    .filter(({ name }) => filter.startsWith('.') || !/^(\.|~\$)/.test(name))
    .filter((entry) => !entry.isFile() || suits(entry.name))
    .sort((a, b) => Number(a.isFile()) - Number(b.isFile()) || order.compare(a.name, b.name));
  const facts = await Promise.all(matches.slice(0, MAX_ENTRIES).map(({ name }) => pathFacts(join(folder, name))));
  const entries = facts.flatMap(({ path, kind, size, modified }): FolderEntry[] =>
    kind === 'missing'
      ? []
      : [{ name: basename(path), path, folder: kind === 'folder', size: size!, modified: modified! }],
  );
  return {
    folder,
    parent: folder === dirname(folder) ? null : dirname(folder),
    entries,
    more: matches.length - facts.length,
    places: await places(workingFolder),
  };
}
