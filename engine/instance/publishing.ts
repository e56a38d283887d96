import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Publication, StagedFile } from '../artifacts/built-in.ts';
import { StepwellError } from '../errors.ts';
import { removeNow, renameDurably, syncFolder } from '../storage/disk.ts';
import { checksumOf, stampOf } from '../storage/fingerprint.ts';
import { type Change, type SavedStep, stagedOf, type StepState } from './state.ts';

/** Whether the file begins with the bytes that were staged. */
export async function holdsStaged({ path, size, checksum }: StagedFile): Promise<boolean> {
  const stamp = stampOf(path);
  return stamp !== null && stamp.size >= size && (await checksumOf(path, size)) === checksum;
}

async function isComplete(publication: Publication, path: string): Promise<boolean> {
  return stampOf(path)?.size === publication.size && holdsStaged({ ...publication, path });
}

/** The first output of an earlier attempt's intent that is neither waiting in its staging file nor in place. */
export async function lostPublication(publications: readonly Publication[]): Promise<Publication | undefined> {
  for (const publication of publications) {
    const waiting = fs.existsSync(publication.path);
    if (!(await isComplete(publication, waiting ? publication.path : publication.target))) return publication;
  }
  return undefined;
}

/** The files that an unfinished intent has already replaced: the step failed between a rename and the record of it. */
export async function replacedUnrecorded({ publications = [], published }: StepState): Promise<string[]> {
  const targets: string[] = [];
  for (const publication of published ? [] : publications) {
    const { path, target } = publication;
    if (!fs.existsSync(path) && (await isComplete(publication, target))) targets.push(target);
  }
  return targets;
}

export function checkDistinctTargets(publications: readonly Publication[]): void {
  const targets = new Set<string>();
  for (const { target } of publications) {
    // The disks of Windows and macOS ignore letter case, so one output would replace the other.
    const name = process.platform === 'linux' ? target : target.normalize().toUpperCase();
    if (targets.has(name)) {
      const message = 'Partitions write this file with different settings. Give them equal settings or separate paths.';
      throw new StepwellError('shared-target', message, { place: { file: target } });
    }
    targets.add(name);
  }
}

/** Carries out a recorded intent, from wherever a crash left it, and gives the changes that record it as done. */
export function publish(step: string, state: StepState): Change[] {
  const changes: Change[] = [{ kind: 'step', step, state: { ...state, published: true } }];
  for (const { path, target, checksum } of state.publications ?? []) {
    if (fs.existsSync(path)) renameDurably(path, target);
    else syncFolder(dirname(target));
    changes.push({ kind: 'file', file: { path: target, stamp: stampOf(target), checksum } });
  }
  return changes;
}

/** Removes a step's staging files, including any that a crash left before a commit could name them. */
export function removeStaging(saved: SavedStep): void {
  const { staging, publications = [] } = saved.state;
  const paths = [...stagedOf(saved), ...publications].map(({ path }) => path);
  for (const folder of new Set([...staging.folders, ...paths.map(dirname)])) {
    const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
    paths.push(...names.filter((name) => name.includes(staging.tag)).map((name) => join(folder, name)));
  }
  const left = [...new Set(paths)].filter((path) => fs.existsSync(path));
  for (const path of left) removeNow(path);
  // Or a power cut would bring them back, with no run left to remove them.
  for (const folder of new Set(left.map(dirname))) syncFolder(folder);
}
