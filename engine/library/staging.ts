import fs from 'node:fs';
import { basename, dirname, extname, isAbsolute, join, parse, sep } from 'node:path';
import { locate } from '../artifacts/locator.ts';
import type { Problem } from '../definition/definition.ts';
import { loadDefinitions } from '../definition/load.ts';
import { artifactsOf } from '../definition/outline.ts';
import { explainFileError, Refusal, StepwellError } from '../errors.ts';
import { targetName } from '../operator/targets.ts';
import { filesUnder, isClutter, pathWithin } from './contents.ts';
import { jobFilesOf } from './layout.ts';
import { MANIFEST } from './manifest.ts';

/** A package's files, copied or unpacked to where they can be checked. */
export interface Staged {
  root: string;
  /** What `root` is called in messages. */
  shownAs: string;
  /** What the source suggests calling the package; nothing for a single job, which has its own name. */
  name: string | undefined;
}

export function isArchive(path: string): boolean {
  return ['.zip', '.jar', '.war', '.stepwell'].includes(extname(path).toLowerCase());
}

/** The real path of what the user named. */
export function sourceAt(path: string): { source: string; kind: 'folder' | 'archive' | 'job' } {
  let source: string;
  try {
    source = fs.realpathSync.native(path);
  } catch (thrown) {
    const error = explainFileError(thrown, path);
    throw error instanceof StepwellError ? new Refusal(error.code, error.message, error) : error;
  }
  const stats = fs.statSync(source);
  if (stats.isDirectory()) return { source, kind: 'folder' };
  if (stats.isFile() && isArchive(path)) return { source, kind: 'archive' };
  if (stats.isFile() && extname(path).toLowerCase() === '.xml') return { source, kind: 'job' };
  throw new Refusal('not-a-package', "A package is a zip, jar or war, a folder, or a job's XML file.", {
    place: { file: path },
  });
}

/** One job file with what it needs of its surroundings: its imports, its modules and its `stepwell.json`. */
function singleJob(file: string): { root: string; files: string[] } {
  const { definitions } = loadDefinitions(file);
  const folders = definitions[0]?.home.folders ?? [dirname(file)];
  const root = folders.at(-1)!;
  const modules = definitions
    .flatMap((definition) => artifactsOf(definition).map(({ ref }) => locate(ref, definition.home)))
    .flatMap((location) => (location.kind === 'module' ? location.file : []));
  const beside = (name: string): string[] => folders.map((folder) => join(folder, name)).filter(fs.existsSync);
  const helpers = (modules.length > 0 ? beside('artifacts') : []).flatMap((folder) =>
    filesUnder(folder, isClutter).map((path) => join(folder, path)),
  );
  const imported = definitions.flatMap(({ sources }) => Object.keys(sources));
  const all = [file, ...imported, ...modules, ...helpers, ...beside(MANIFEST), ...beside('META-INF/batch.xml')];
  return { root, files: [...new Set(all.map((path) => pathWithin(root, path)))].filter((path) => !isAbsolute(path)) };
}

/** What belongs to the package at a folder or job file. `foreign` are paths that may lie inside without belonging. */
export function contentOf(location: string, foreign: string[]): { root: string; files: string[] } {
  if (!fs.statSync(location).isDirectory()) return singleJob(location);
  const others = foreign.map(targetName);
  const leaveOut = (path: string): boolean => isClutter(path) || others.includes(targetName(join(location, path)));
  return { root: location, files: filesUnder(location, leaveOut) };
}

export async function copyFiles(root: string, files: string[], target: string): Promise<void> {
  for (const path of files) {
    const copy = join(target, path);
    await fs.promises.mkdir(dirname(copy), { recursive: true });
    await fs.promises.copyFile(join(root, path), copy);
    await fs.promises.chmod(copy, (await fs.promises.stat(copy)).mode | 0o600);
  }
}

/** Zipping a folder puts everything under that folder's name. */
function unwrapped(folder: string): string {
  const entries = fs.readdirSync(folder, { withFileTypes: true });
  const wrapped = entries.length === 1 && entries[0].isDirectory() && jobFilesOf(folder).length === 0;
  return wrapped ? unwrapped(join(folder, entries[0].name)) : folder;
}

/** Without Maven's version or a browser's ` (1)`, which would make each new copy another package. */
function archiveName(archive: string): string {
  const { name, ext } = parse(archive);
  const plain = name.replace(/ \(\d+\)$/, '');
  return ext.toLowerCase() === '.zip' ? plain : plain.replace(/-(\d+\.\d.*|\d+-SNAPSHOT)$/, '');
}

/** Puts a package's files into an empty folder. Runs none of its code. */
export async function stage(path: string, folder: string, foreign: string[] = []): Promise<Staged> {
  const { source, kind } = sourceAt(path);
  if (kind === 'archive') {
    const name = await (await import('./archive.ts')).unpack(source, folder);
    const root = unwrapped(folder);
    return { root, shownAs: path + root.slice(folder.length), name: name ?? archiveName(path) };
  }
  const { root, files } = contentOf(source, foreign);
  await copyFiles(root, files, folder);
  return { root: folder, shownAs: root, name: kind === 'folder' ? basename(source) : undefined };
}

/** Text that names the files where the user knows them, not where they are staged. */
export function shown(text: string, { root, shownAs }: Staged): string {
  return text.replaceAll(root + sep, () => shownAs + sep);
}

export function shownProblem(problem: Problem, staged: Staged): Problem {
  return { ...problem, message: shown(problem.message, staged), file: problem.file && shown(problem.file, staged) };
}
