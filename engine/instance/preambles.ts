import { dirname, join } from 'node:path';
import type { BuiltInReader, Preamble } from '../artifacts/built-in.ts';
import type { Reject } from '../runtime/executions.ts';
import { syncFolder } from '../storage/disk.ts';
import { appendEntries, readEntries } from '../storage/shared-list.ts';
import { stepFileName } from './commit-log.ts';

function preamblePath(instanceFolder: string, step: string): string {
  return join(instanceFolder, 'rejects', `${stepFileName(step)}.preambles`);
}

/**
 * Keeps the header of each input that has rejects, as the input may be moved or replaced before they are exported.
 * A step's partitions append to one file, a JSON line at a time.
 */
export class PreambleFile {
  private readonly known = new Set<string | null>([null]);
  private readonly wanted: string[] = [];

  constructor(
    private readonly instanceFolder: string,
    private readonly step: string,
    private readonly reader: Pick<BuiltInReader, 'preambleOf'> | undefined,
  ) {}

  want(rejects: readonly Reject[]): void {
    for (const { file } of rejects) {
      if (this.known.has(file)) continue;
      this.known.add(file);
      this.wanted.push(file!);
    }
  }

  async save(): Promise<void> {
    for (const file of this.wanted.splice(0)) {
      // An input that cannot be read again fails the step by itself, with the better message.
      const preamble = await this.reader?.preambleOf?.(file).catch(() => undefined);
      if (!preamble) continue;
      const path = preamblePath(this.instanceFolder, this.step);
      appendEntries(path, [[file, preamble]]);
      syncFolder(dirname(path));
    }
  }
}

/** By input file. A later line stands for a later reading. */
export function readPreambles(instanceFolder: string, step: string): Map<string, Preamble> {
  return new Map(readEntries<[string, Preamble]>(preamblePath(instanceFolder, step)));
}
