import { dirname } from 'node:path';
import { makeFolder } from '../storage/disk.ts';
import { appendEntries, readEntries } from '../storage/shared-list.ts';
import type { LeftFile } from './state.ts';

// A job's ledger of the outputs that it put among the files of a pattern that it had read. Under a dated name, last
// week's output is no path of this week's job, and would be read as input. The ledger outlives pruning, as outputs do.

export interface EarlierOutput extends LeftFile {
  pattern: string;
}

export function recordOutputs(ledger: string, outputs: readonly EarlierOutput[]): void {
  if (outputs.length === 0) return;
  makeFolder(dirname(ledger), 0o700);
  appendEntries(ledger, outputs);
}

/** The latest state in which the job left each output that it made from this pattern, by path. */
export function earlierOutputs(ledger: string | undefined, pattern: string): Map<string, LeftFile> {
  const outputs = ledger ? readEntries<EarlierOutput>(ledger) : [];
  return new Map(outputs.filter((output) => output.pattern === pattern).map((output) => [output.path, output]));
}
