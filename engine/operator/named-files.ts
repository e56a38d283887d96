import { resolve } from 'node:path';
import { isFile } from '../artifacts/files/paths.ts';
import { filesOf, hasChanged } from '../instance/files.ts';
import type { ExecutionRecord, FileState } from '../repository/records.ts';
import { checksumOf, stampOf } from '../storage/fingerprint.ts';

// Built-ins report the files they use. What a user's reader or a command reads can only be guessed, from the
// parameters that name an existing file.

export type NamedFiles = Record<string, FileState>;

/** The existing files that these values name, bar those that the instance's built-ins know better. */
export function namedPaths(values: string[], workingFolder: string, instanceFolder?: string): string[] {
  const paths = new Set(values.map((value) => resolve(workingFolder, value)).filter(isFile));
  if (instanceFolder && paths.size > 0) for (const { path } of filesOf(instanceFolder)) paths.delete(path);
  return [...paths];
}

export function stampFiles(paths: string[]): NamedFiles {
  const stamps = paths.map((path) => [path, stampOf(path)] as const);
  return Object.fromEntries(stamps.flatMap(([path, stamp]) => (stamp ? [[path, { stamp }]] : [])));
}

/** As a run leaves them, so that what it wrote itself never counts as a change. */
export async function filesAsLeft(
  record: ExecutionRecord,
  instanceFolder: string,
  completed: boolean,
): Promise<NamedFiles> {
  const values = record.parameters.map(({ value }) => value);
  const files = stampFiles(namedPaths(values, record.workingFolder, instanceFolder));
  // With a checksum, the same file delivered twice is still known.
  if (completed) for (const [path, state] of Object.entries(files)) state.checksum = await checksumOf(path);
  return files;
}

/** Those of the paths that are new or different. */
export async function changedSince(left: NamedFiles, paths: string[]): Promise<string[]> {
  const changed: string[] = [];
  for (const path of paths) {
    if (!Object.hasOwn(left, path) || (await hasChanged({ path, ...left[path] }))) changed.push(path);
  }
  return changed;
}
