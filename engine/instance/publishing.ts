import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Publication, StagedFile } from '../artifacts/built-in.ts';
import { StepwellError } from '../errors.ts';
import { renameDurably, syncFolder } from '../storage/disk.ts';
import { checksumOf, stampOf } from '../storage/fingerprint.ts';
import { type Change, type SavedStep, stagedOf, type StepState } from './state.ts';

// Virus scanners and indexers hold a new file for a moment on Windows.
const RETRY_AFTER_MS = [20, 80, 300, 600];

async function renamePatiently(from: string, to: string): Promise<void> {
  for (const delay of RETRY_AFTER_MS) {
    try {
      return renameDurably(from, to);
    } catch (error) {
      const { code } = ((error as Error).cause ?? {}) as NodeJS.ErrnoException;
      if ((code !== 'EBUSY' && code !== 'EPERM') || !fs.existsSync(from)) throw error;
      await sleep(delay);
    }
  }
  renameDurably(from, to);
}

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

export function checkDistinctTargets(publications: readonly Publication[]): void {
  const targets = new Set<string>();
  for (const { target } of publications) {
    if (targets.has(target)) {
      const message = 'Partitions write this file with different settings. Give them equal settings or separate paths.';
      throw new StepwellError('shared-target', message, { place: { file: target } });
    }
    targets.add(target);
  }
}

/** Carries out a recorded intent, from wherever a crash left it, and gives the changes that record it as done. */
export async function publish(step: string, state: StepState): Promise<Change[]> {
  const changes: Change[] = [{ kind: 'step', step, state: { ...state, published: true } }];
  for (const { path, target, checksum } of state.publications ?? []) {
    if (fs.existsSync(path)) await renamePatiently(path, target);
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
  const left = paths.filter((path) => fs.existsSync(path));
  for (const path of left) fs.rmSync(path, { force: true, recursive: true });
  // Or a power cut would bring them back, with no run left to remove them.
  for (const folder of new Set(left.map(dirname))) syncFolder(folder);
}
