import fs from 'node:fs';
import { join, sep } from 'node:path';
import { escapeRegExp, realPath } from '../artifacts/files/paths.ts';
import { Refusal } from '../errors.ts';
import { isSealed } from '../repository/snapshot.ts';
import type { LiveRun } from './live-run.ts';
import type { Workspace } from './workspace.ts';

/** One spelling for all the paths that lead to a file, whether or not it exists yet. */
export function targetName(path: string): string {
  return process.platform === 'linux' ? realPath(path) : realPath(path).normalize().toLowerCase();
}

/** `out/{region}.csv` stands for a file per value. */
function covers(template: string, name: string): boolean {
  if (template === name) return true;
  const parts = template.split(/\{[^{}]*\}/).map(escapeRegExp);
  return parts.length > 1 && new RegExp(`^${parts.join('[^/\\\\]+')}$`).test(name);
}

export function assertTargetsFree(paths: string[], running: LiveRun[]): void {
  for (const path of running.length > 0 ? paths : []) {
    const name = targetName(path);
    const holder = running.find(({ targets }) => targets.some((held) => covers(held, name) || covers(name, held)));
    if (!holder) continue;
    const { executionId, instance } = holder.record;
    throw new Refusal(
      'target-in-use',
      `Execution ${executionId} of "${instance.jobName}" is writing this file. Wait for it, or choose another output.`,
      { place: { file: path } },
    );
  }
}

/** Other files may lie in a workspace's folder, but replacing one of these would cost the history. */
export function assertNotWorkspaceFiles(paths: string[], { folder, instances }: Workspace): void {
  const own = [join(targetName(folder), 'repository.'), targetName(instances) + sep];
  const file = paths.find((path) => own.some((start) => targetName(path).startsWith(start)));
  if (!file) return;
  throw new Refusal('bad-parameter', 'The workspace keeps its history here. Choose another output.', {
    place: { file },
  });
}

export function assertBackupTarget(file: string, workspace: Workspace): void {
  const refusal = (message: string): Refusal => new Refusal('bad-target', message, { place: { file } });
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  if (existing?.isDirectory()) throw refusal('This is a folder. Name a file in it, such as history.sqlite.');
  if (targetName(file).startsWith(targetName(workspace.folder) + sep)) {
    throw refusal('A backup belongs outside the workspace. Choose another place.');
  }
  if (existing && !(existing.isFile() && (existing.size === 0 || isSealed(file)))) {
    throw refusal(
      'This file exists, and is not an earlier backup as Stepwell wrote it. Choose another name, or delete it.',
    );
  }
}
