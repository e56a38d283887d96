import { join } from 'node:path';
import { realPath } from '../artifacts/files/paths.ts';
import { Refusal } from '../errors.ts';
import { installedFile } from '../installation.ts';
import { freeName } from '../wording.ts';
import { importPackage } from './importing.ts';
import type { Library } from './library.ts';
import { findManifest } from './manifest.ts';
import type { Package } from './package.ts';

const SAMPLES = installedFile('resources', 'samples');

/** Simplest first. Each holds one job of the same name. */
const NAMES = ['orders', 'branch-sales', 'bank-match', 'log-summary', 'stocktake', 'loganalysis', 'phone-billing'];

export interface Sample {
  name: string;
  description: string;
  /** Its job's name in the library, once installed. */
  job: string | null;
}

function installed(library: Library, name: string): Package | undefined {
  const source = realPath(join(SAMPLES, name));
  return library.packages().find(({ entry }) => entry.source === source && !entry.linked);
}

export function samples(library: Library): Sample[] {
  return NAMES.map((name) => {
    const owner = installed(library, name);
    const description = findManifest([join(SAMPLES, name)])?.description ?? '';
    return { name, description, job: owner ? `${owner.name}/${name}` : null };
  });
}

/** A sample is trusted as it ships. It never replaces a package of the user's, nor a copy that they may have changed. */
export async function installSample(library: Library, name: string): Promise<Package> {
  if (!NAMES.includes(name)) {
    throw new Refusal('no-such-sample', `There is no sample "${name}". The samples are ${NAMES.join(', ')}.`);
  }
  const taken = library.packages().map((owner) => owner.name.toLowerCase());
  const options = { trust: true, name: freeName(name, (candidate) => taken.includes(candidate)) };
  return installed(library, name) ?? importPackage(library, join(SAMPLES, name), options);
}
