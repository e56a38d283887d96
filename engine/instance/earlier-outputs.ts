import fs from 'node:fs';
import { dirname } from 'node:path';
import { makeFolder } from '../storage/disk.ts';
import type { LeftFile } from './state.ts';

// A job's ledger of the outputs that it put among the files of a pattern that it had read. Under a dated name, last
// week's output is no path of this week's job, and would be read as input. The ledger outlives pruning, as outputs do.

export interface EarlierOutput extends LeftFile {
  pattern: string;
}

/** Runs of one job may append at once, so each entry is a line that stands alone. */
export function recordOutputs(ledger: string, outputs: readonly EarlierOutput[]): void {
  if (outputs.length === 0) return;
  makeFolder(dirname(ledger), 0o700);
  fs.appendFileSync(ledger, outputs.map((output) => `\n${JSON.stringify(output)}`).join(''), { flush: true });
}

/** The latest state in which the job left each output that it made from this pattern, by path. */
export function earlierOutputs(ledger: string | undefined, pattern: string): Map<string, LeftFile> {
  const outputs = new Map<string, LeftFile>();
  for (const line of ledger && fs.existsSync(ledger) ? fs.readFileSync(ledger, 'utf8').split('\n') : []) {
    try {
      const output: EarlierOutput = JSON.parse(line);
      if (output.pattern === pattern) outputs.set(output.path, output);
    } catch {
      // The entry was torn by a crash, which came before its output was published.
    }
  }
  return outputs;
}
