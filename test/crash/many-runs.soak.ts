import fs from 'node:fs';
import { expect, test } from 'vitest';
import { hosted } from '../support/hosted.ts';
import { tell } from './support/seeded.ts';

const RUNS = Number(process.env.STEPWELL_RUNS ?? 2000);

test.skipIf(process.platform !== 'linux')("a host's memory and open files stay level over many runs", async () => {
  const box = await hosted();
  let done = 0;
  async function levelAfter(runs) {
    for (; done < runs; done++) {
      const { status } = await box.run('copy.xml', { input: 'in.csv', output: 'out.csv' }, { again: true });
      if (status !== 'COMPLETED') throw new Error(`Run ${done} ended as ${status}.`);
    }
    globalThis.gc();
    const { heapUsed, rss } = process.memoryUsage();
    const level = { heap: heapUsed / 2 ** 20, resident: rss / 2 ** 20, files: fs.readdirSync('/proc/self/fd').length };
    tell(
      `after ${runs} runs: heap ${level.heap.toFixed(1)} MB, resident ${level.resident.toFixed(0)} MB, ${level.files} open files`,
    );
    return level;
  }
  const [early, late] = [await levelAfter(RUNS / 10), await levelAfter(RUNS)];
  expect(late.files).toBeLessThanOrEqual(early.files);
  expect(late.heap / early.heap).toBeLessThan(1.1);
  // The history itself is held in memory.
  expect(late.resident / early.resident).toBeLessThan(1.3);
});
