import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { isFile } from '../artifacts/files/paths.ts';
import { StepwellError } from '../errors.ts';
import { replaceFile } from '../storage/disk.ts';
import { type Capability, capabilitiesOf } from './capabilities.ts';
import { filesUnder } from './contents.ts';
import { definitionsOf, jobsAt, type PackageJob } from './layout.ts';
import { type MissingArtifact, missingArtifacts } from './missing.ts';
import { changesSince, type Seal, sealOf } from './seal.ts';

export const ENTRY_FILE = 'entry.json';

/** What the library records of a package. Replacing this one file is what commits an import. */
export interface Entry {
  name: string;
  version: number;
  /** The file or folder that it was imported from, or is linked to. */
  source: string;
  linked: boolean;
  importTime: number;
  /** The copy holds work that exists nowhere else: skeletons, or changes made in the editor. */
  edited: boolean;
  /** A copy is trusted for its content. A link is there to be edited, so it is trusted for its place. */
  trust: Seal | 'linked' | null;
}

export interface Trust {
  /** Whether its jobs may run now. */
  trusted: boolean;
  /** Empty if it needs no trust. */
  capabilities: Capability[];
  /** The files that differ from when it was last trusted. */
  changes: string[];
}

export function readRecord<Record>(file: string): Record {
  const text = fs.readFileSync(file, 'utf8');
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new StepwellError('damaged-library', 'This file of the library is damaged. Delete it and import again.', {
      place: { file },
      cause,
    });
  }
}

/** One package as it is now. Its jobs are read once, so make a new one for each request. */
export class Package {
  private scanned: PackageJob[] | undefined;

  constructor(
    /** Holds its entry, its presets and a folder for each version. */
    readonly folder: string,
    readonly entry: Entry = readRecord(join(folder, ENTRY_FILE)),
  ) {}

  get name(): string {
    return this.entry.name;
  }

  /** A folder, or the one file that was linked. */
  get location(): string {
    const { linked, source, version, importTime } = this.entry;
    // Never used twice, so that a removed package's stored definition cannot find the code of an untrusted namesake.
    return linked ? source : join(this.folder, `v${version}-${importTime.toString(36)}`);
  }

  get root(): string {
    return isFile(this.location) ? dirname(this.location) : this.location;
  }

  get jobs(): PackageJob[] {
    return (this.scanned ??= jobsAt(this.location));
  }

  /** None for a link, whose folder may hold anything. */
  private get files(): string[] {
    return this.entry.linked ? [] : filesUnder(this.root);
  }

  missingArtifacts(): MissingArtifact[] {
    return missingArtifacts(definitionsOf(this.jobs), this.files);
  }

  judge(): Trust {
    const { trust } = this.entry;
    const capabilities = capabilitiesOf(this.root, definitionsOf(this.jobs), this.files);
    if (capabilities.length === 0 || trust === 'linked') return { trusted: true, capabilities, changes: [] };
    const changes = trust ? changesSince(trust, this.root) : [];
    return { trusted: trust !== null && changes.length === 0, capabilities, changes };
  }

  /** Trusts it as it stands, and saves its entry. */
  async trust(): Promise<void> {
    this.entry.trust = this.entry.linked ? 'linked' : await sealOf(this.root);
    this.save();
  }

  distrust(): void {
    this.entry.trust = null;
    this.save();
  }

  save(): void {
    replaceFile(join(this.folder, ENTRY_FILE), JSON.stringify(this.entry));
  }
}
