import type { DeclaredFile } from '../artifacts/built-in.ts';
import { checksumOf, sameStamp, stampOf } from '../storage/fingerprint.ts';
import { readInstance } from './commit-log.ts';
import { type Change, inputsOf, type InstanceState, type LeftFile } from './state.ts';

export interface UsedFile {
  step: string;
  path: string;
  role: 'read' | 'wrote';
  size: number;
  /** CRC-32. */
  checksum?: number;
  rows?: number;
}

/** The files that the instance's built-ins have read and published, step by step. */
export function filesOf(instanceFolder: string): UsedFile[] {
  return [...readInstance(instanceFolder).steps].flatMap(([step, saved]): UsedFile[] => {
    const { publications = [], published } = saved.state;
    return [
      ...inputsOf(saved).map(({ path, stamp, checksum, rows }) => {
        return { step, path, role: 'read' as const, size: stamp.size, checksum, rows };
      }),
      ...(published ? publications : []).map(({ target, size, checksum, rows }) => {
        return { step, path: target, role: 'wrote' as const, size, checksum, rows };
      }),
    ];
  });
}

/** Whether a file differs from how the instance left it. One that was only touched or copied back does not. */
export async function hasChanged({ path, stamp, checksum }: LeftFile): Promise<boolean> {
  const now = stampOf(path);
  if (sameStamp(now, stamp)) return false;
  return checksum === undefined || now?.size !== stamp?.size || (await checksumOf(path)) !== checksum;
}

/** Takes what has happened to the instance's files as its own doing, after a step that may have touched them. */
export function restamped({ files }: InstanceState): Change[] {
  return [...files.values()].flatMap(({ path, stamp }): Change[] => {
    const now = stampOf(path);
    return sameStamp(now, stamp) ? [] : [{ kind: 'file', file: { path, stamp: now } }];
  });
}

/** The last step but `asker` to publish a file, unless a later step has read it or may have done so unseen. */
export function unreadPublisher({ steps }: InstanceState, path: string, asker: string): string | undefined {
  for (const [step, saved] of [...steps].reverse()) {
    if (step === asker) continue;
    const { published, publications, effects } = saved.state;
    if (published && publications?.some(({ target }) => target === path)) return step;
    const inputs = inputsOf(saved);
    if (effects !== 'staged' || inputs.length === 0 || inputs.some((input) => input.path === path)) break;
  }
  return undefined;
}

/** Whether running the job again would find other input than this completed instance did. */
export async function inputsChanged(
  instanceFolder: string,
  declared: readonly DeclaredFile[],
  outputLedger?: string,
): Promise<boolean> {
  const { steps, files } = readInstance(instanceFolder);
  for (const [step, saved] of steps) {
    const inputs = inputsOf(saved);
    for (const input of inputs) {
      if (await hasChanged(files.get(input.path) ?? input)) return true;
    }
    if (inputs.length === 0) continue;
    const { matchingFiles } = await import('../artifacts/files/globs.ts');
    const paths = declared.filter((file) => file.step === step && file.direction === 'input').map(({ path }) => path);
    for (const path of new Set([...paths, ...inputs.flatMap(({ pattern }) => pattern ?? [])])) {
      if ((await matchingFiles(path, declared, outputLedger)).some((match) => !files.has(match))) return true;
    }
  }
  return false;
}
