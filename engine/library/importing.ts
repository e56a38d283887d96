import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { realPath } from '../artifacts/files/paths.ts';
import { Refusal } from '../errors.ts';
import type { ExecutionView } from '../operator/views.ts';
import { makeFolder, renameDurably, syncFolder } from '../storage/disk.ts';
import { publishFile } from '../storage/publish-file.ts';
import { counted, freeName, safeName } from '../wording.ts';
import { noJobs, soundJobs } from './checks.ts';
import { filesUnder } from './contents.ts';
import { CLASS_ROOTS, definitionsOf, jobsAt, type PackageJob } from './layout.ts';
import { keyPrefixOf, type Library } from './library.ts';
import { findManifest } from './manifest.ts';
import { missingArtifacts } from './missing.ts';
import { type Entry, Package } from './package.ts';
import { changesSince } from './seal.ts';
import { contentOf, copyFiles, isArchive, sourceAt, stage } from './staging.ts';

const SCRATCH = '.scratch';

export interface ImportOptions {
  /** The package's name, in place of the one that the source suggests. */
  name?: string;
  trust?: boolean;
  /** When it may take the place of a package that is there; `always` unless given. */
  replace?: 'never' | 'unedited' | 'always';
}

/** A package of that name with none of these jobs is another package, unless the user chose the name. */
function placeFor(library: Library, wanted: string, jobs: PackageJob[], { chosen = false, source = '' }): Package {
  const packages = new Map(library.packages().map((owner) => [owner.name.toLowerCase(), owner]));
  const isAnother = (name: string): boolean => {
    const owner = packages.get(name.toLowerCase());
    if (!owner || chosen || owner.entry.source === source) return false;
    return !owner.jobs.some(({ id }) => jobs.some((job) => job.id === id));
  };
  const name = freeName(safeName(wanted), isAnother);
  const blank: Entry = { name, version: 0, source, linked: false, importTime: 0, edited: false, trust: null };
  return packages.get(name.toLowerCase()) ?? new Package(join(realPath(library.folder), name), blank);
}

function nextVersion({ folder, entry }: Package, changes: Partial<Entry>): Package {
  makeFolder(folder);
  return new Package(folder, { ...entry, version: entry.version + 1, importTime: Date.now(), ...changes });
}

/** Lends an empty folder on the library's disk. Whatever a crash left there goes first. */
async function withScratch<Result>(library: Library, use: (folder: string) => Promise<Result>): Promise<Result> {
  makeFolder(library.folder, 0o700);
  const folder = join(realPath(library.folder), SCRATCH);
  const clear = (): Promise<void> => fs.promises.rm(folder, { recursive: true, force: true });
  await clear();
  fs.mkdirSync(folder);
  return use(folder).finally(clear);
}

/** A new build of a jar still needs the modules that were written for its Java classes. */
async function carryOverArtifacts(earlier: Package, root: string, jobs: PackageJob[]): Promise<boolean> {
  const { edited, linked } = earlier.entry;
  if (!edited || linked || missingArtifacts(definitionsOf(jobs)).length === 0) return false;
  const own = filesUnder(earlier.root)
    .filter((path) => CLASS_ROOTS.some((base) => path.startsWith(base ? `${base}/artifacts/` : 'artifacts/')))
    .filter((path) => !fs.existsSync(join(root, path)));
  await copyFiles(earlier.root, own, root);
  return own.length > 0;
}

/** Modules that carry over are not lost, but a job's XML that was saved since its import is. */
function losesEdits({ entry, jobs }: Package, carriedOver: boolean): boolean {
  if (!entry.edited || entry.linked) return false;
  return !carriedOver || jobs.some(({ file }) => Math.floor(fs.statSync(file).mtimeMs) > entry.importTime);
}

function assertReplaceable(earlier: Package, { replace = 'always' }: ImportOptions, carriedOver = false): void {
  if (replace === 'always' || earlier.entry.version === 0) return;
  const edited = losesEdits(earlier, carriedOver);
  if (replace === 'never') {
    const jobs = earlier.jobs.map(({ id }) => id);
    const loss = edited ? ' It was made or edited here, and that work is lost unless you export it first.' : '';
    throw new Refusal(
      'package-exists',
      `The library already has the package "${earlier.name}", with ${counted(jobs.length, 'job')}: ${jobs.join(', ')}. This one would replace it.${loss}`,
    );
  }
  if (!edited) return;
  throw new Refusal(
    'package-edited',
    `This would replace "${earlier.name}", which was made or edited in the library. Keep both with --name, or replace it with --force.`,
  );
}

async function syncTree(root: string): Promise<void> {
  const files = filesUnder(root).map((path) => join(root, path));
  for (const file of files) {
    const handle = await fs.promises.open(file, 'r+');
    await handle.sync().finally(() => handle.close());
  }
  for (const folder of new Set([root, ...files.map((file) => dirname(file))])) syncFolder(folder);
}

/** Copies a package into the library, as the next version of any that it replaces. All or nothing. */
export function importPackage(library: Library, path: string, options: ImportOptions = {}): Promise<Package> {
  return library.change(() =>
    withScratch(library, async (scratch) => {
      const { source } = sourceAt(path);
      const staged = await stage(path, scratch, [library.workspaceFolder]);
      const jobs = soundJobs(staged);
      const suggested = staged.name === undefined ? jobs[0].id : (findManifest([staged.root])?.name ?? staged.name);
      const earlier = placeFor(library, options.name ?? suggested, jobs, { chosen: !!options.name, source });
      const edited = await carryOverArtifacts(earlier, staged.root, jobs);
      assertReplaceable(earlier, options, edited);
      const seal = Array.isArray(earlier.entry.trust) ? earlier.entry.trust : null;
      const unchanged = seal !== null && changesSince(seal, staged.root).length === 0;
      await syncTree(staged.root);
      const next = nextVersion(earlier, { source, linked: false, edited, trust: seal });
      renameDurably(staged.root, next.location);
      if (options.trust || unchanged) await next.trust();
      else next.save();
      return next;
    }),
  );
}

/** Lists a folder or job file where it lies. It may be broken, as it is there to be edited. */
export function linkPackage(library: Library, path: string, options: ImportOptions = {}): Promise<Package> {
  return library.change(async () => {
    const { source, kind } = sourceAt(path);
    if (kind === 'archive') {
      throw new Refusal('not-linkable', 'An archive cannot be edited where it lies. Import it, or unpack it first.', {
        place: { file: path },
      });
    }
    const jobs = jobsAt(source);
    if (jobs.length === 0) throw noJobs(path);
    makeFolder(library.folder, 0o700);
    const linked = library.packages().find(({ entry }) => entry.linked && entry.source === source);
    const name = options.name ?? linked?.name ?? (kind === 'folder' ? basename(source) : jobs[0].id);
    const earlier = placeFor(library, name, jobs, { chosen: !!options.name, source });
    if (earlier.name !== linked?.name) assertReplaceable(earlier, options);
    const kept = earlier.entry.trust === 'linked' && earlier.entry.source === source;
    const next = nextVersion(earlier, { source, linked: true, trust: options.trust || kept ? 'linked' : null });
    next.save();
    return next;
  });
}

/** Writes the current version as an archive. Presets and trust stay behind. */
export async function exportPackage(library: Library, owner: Package, file: string): Promise<void> {
  if (!isArchive(file)) {
    throw new Refusal('bad-extension', 'A package is exported as an archive. End the name in .zip.', {
      place: { file },
    });
  }
  const { root, files } = contentOf(owner.location, [file, library.workspaceFolder]);
  const { pack } = await import('./archive.ts');
  await publishFile(file, (draft) => pack(owner.name, root, files, draft));
}

export function trustPackage(
  library: Library,
  name: string,
  { version, revoke }: { version?: number; revoke?: boolean } = {},
): Promise<Package> {
  return library.change(async () => {
    const owner = library.package(name);
    if (version !== undefined && version !== owner.entry.version) {
      throw new Refusal('package-changed', `"${owner.name}" has been imported again. Look at the new version first.`);
    }
    if (revoke) owner.distrust();
    else await owner.trust();
    return owner;
  });
}

/** Takes a package out of the library with all its versions and presets. What a link points at is left alone. */
export async function removePackage(
  library: Library,
  owner: Package,
  { force, running = [] }: { force?: boolean; running?: ExecutionView[] } = {},
): Promise<void> {
  const run = running.find(({ jobKey }) => jobKey.startsWith(keyPrefixOf(owner)));
  if (run) {
    throw new Refusal('package-in-use', `Execution ${run.executionId} is running "${run.jobName}". Stop it first.`);
  }
  if (owner.entry.edited && !force) {
    throw new Refusal(
      'package-edited',
      `"${owner.name}" holds files that were written or edited in the library. Export it to keep them, then remove it with --force.`,
    );
  }
  await library.change(() =>
    withScratch(library, async (scratch) => {
      renameDurably(owner.folder, join(scratch, 'removed'));
      syncFolder(library.folder);
    }),
  );
}
