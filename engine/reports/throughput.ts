import fs from 'node:fs';
import { join } from 'node:path';
import type { Tally } from '../runtime/executions.ts';
import type { Attempt } from './model.ts';

const SHORTEST_GAP = 200;
/** The gap grows with the run, so that a minute leaves about 190 samples and a week about 1,100. */
const GAP_SHARE = 0.01;

function fileOf(instanceFolder: string, executionId: number): string {
  return join(instanceFolder, `throughput-${executionId}.txt`);
}

export function rowsRead(steps: readonly Pick<Tally, 'counts'>[]): number {
  return steps.reduce((sum, { counts }) => sum + counts.read + counts.readSkip, 0);
}

/** Notes now and then how many rows an execution has read, a line each, so that a crash keeps the series. */
export class ThroughputLog {
  private readonly file: string;
  private readonly start = Date.now();
  private next = this.start + SHORTEST_GAP;

  constructor(instanceFolder: string, executionId: number) {
    this.file = fileOf(instanceFolder, executionId);
  }

  sample(steps: Iterable<Pick<Tally, 'counts'>>, time = Date.now()): void {
    if (time < this.next) return;
    this.next = time + Math.max(SHORTEST_GAP, (time - this.start) * GAP_SHARE);
    // A chart is not worth failing a run for.
    fs.appendFile(this.file, `${time} ${rowsRead([...steps])}\n`, { mode: 0o600 }, () => {});
  }
}

export function readThroughput(instanceFolder: string, executionId: number): Attempt['throughput'] {
  const file = fileOf(instanceFolder, executionId);
  const text = fs.existsSync(file) ? fs.readFileSync(file, 'latin1') : '';
  return [...text.matchAll(/^(\d+) (\d+)\n/gm)]
    .map(([, time, rows]) => ({ time: Number(time), rows: Number(rows) }))
    .sort((a, b) => a.time - b.time);
}
