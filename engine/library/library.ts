import fs from 'node:fs';
import { join, parse } from 'node:path';
import { realPath } from '../artifacts/files/paths.ts';
import { Refusal } from '../errors.ts';
import { Turns } from '../operator/turns.ts';
import { didYouMean } from '../suggestion.ts';
import type { PackageJob } from './layout.ts';
import { ENTRY_FILE, Package } from './package.ts';

export interface LibraryJob {
  /** The same over all versions of its package. */
  key: string;
  /** `package/job`, which finds it whatever else is imported later. */
  name: string;
  file: string;
  jobName: string;
  /** Whether it may run now. */
  trusted: boolean;
}

export interface Shelved {
  owner: Package;
  job: PackageJob;
}

export function qualifiedName({ owner, job }: Shelved): string {
  return `${owner.name}/${job.id}`;
}

/** How the keys of all its jobs begin, over all versions. */
export function keyPrefixOf(owner: Package): string {
  return `library:${owner.name}/`;
}

export function keyOf({ owner, job }: Shelved): string {
  return keyPrefixOf(owner) + job.id;
}

/** A workspace's packages, each in a folder of its own under `library/`. Nothing is cached: links change under it. */
export class Library {
  readonly folder: string;
  private static readonly changes = new Turns();

  constructor(readonly workspaceFolder: string) {
    this.folder = join(workspaceFolder, 'library');
  }

  /** By `job` or `package/job`. A name that several packages hold is a `Refusal`. */
  find(name: string): LibraryJob | undefined {
    const shelved = this.lookUp(name);
    if (!shelved) return undefined;
    const { owner, job } = shelved;
    return {
      key: keyOf(shelved),
      name: qualifiedName(shelved),
      file: job.file,
      jobName: job.definition?.name ?? job.id,
      trusted: owner.judge().trusted,
    };
  }

  packages(): Package[] {
    if (!fs.existsSync(this.folder)) return [];
    const root = realPath(this.folder);
    return fs
      .readdirSync(root)
      .sort()
      .filter((name) => !name.startsWith('.') && fs.existsSync(join(root, name, ENTRY_FILE)))
      .map((name) => new Package(join(root, name)));
  }

  /** As `find`, but an unknown name is refused too. */
  job(name: string): Shelved {
    return this.lookUp(name) ?? this.refuseUnknown('job', name);
  }

  /** By its own name, or that of one of its jobs. */
  package(name: string): Package {
    const owner = this.packages().find((candidate) => candidate.name === name) ?? this.lookUp(name)?.owner;
    return owner ?? this.refuseUnknown('package or job', name);
  }

  /** Makes changes one at a time, so that two imports never claim one version. */
  change<Result>(make: () => Promise<Result>): Promise<Result> {
    return Library.changes.take(this.folder, make);
  }

  private lookUp(name: string): Shelved | undefined {
    const packages = this.packages();
    const named = packages.find((owner) => name.startsWith(`${owner.name}/`));
    const id = named ? name.slice(named.name.length + 1) : name;
    const all = (named ? [named] : packages).flatMap((owner) => owner.jobs.map((job) => ({ owner, job })));
    const tests = [
      (job: PackageJob) => job.id === id,
      (job: PackageJob) => job.definition?.name === id,
      (job: PackageJob) => parse(job.file).name === id,
    ];
    const matches = tests.map((test) => all.filter(({ job }) => test(job))).find(({ length }) => length > 0) ?? [];
    if (matches.length <= 1) return matches[0];
    const names = matches.map(qualifiedName).join(', ');
    throw new Refusal('ambiguous-job', `The library has several jobs named "${name}". Use one of: ${names}.`);
  }

  private refuseUnknown(kind: string, name: string): never {
    const known = this.packages().flatMap((owner) => [owner.name, ...owner.jobs.map(({ id }) => id)]);
    const hint = didYouMean(name, known) || ' "stepwell jobs" lists what it has.';
    throw new Refusal('no-such-job', `The library has no ${kind} "${name}".${hint}`);
  }
}
