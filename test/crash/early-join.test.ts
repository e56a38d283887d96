import fs from 'node:fs';
import { expect, test } from 'vitest';
import { artifact, jsl, withJobs } from '../support/hosted.ts';
import { isAlive, until } from '../support/sandbox.ts';

const ROWS = 6000;
const INPUT = `id,text\n${Array.from({ length: ROWS }, (_, at) => `${ROWS - at},${'x'.repeat(2000)}\n`).join('')}`;
const JOB = jsl(
  'halves',
  `<step id="copy"><chunk item-count="500">
    ${artifact('reader', 'csvReader', { path: 'in.csv' })}<processor ref="Hold"/>
    ${artifact('writer', 'csvWriter', { path: 'out/all.csv' })}
  </chunk><partition>${artifact('mapper', 'fileRanges', { partitions: 2, threads: 2 })}</partition></step>`,
);

test('a piece is copied while its partition runs, and a kill then loses nothing', async () => {
  const box = withJobs({ 'in.csv': INPUT, 'halves.xml': JOB, hold: '' });
  const { child } = box.start(['run', 'halves.xml']);
  const runner = await box.reached();
  const largest = () => Math.max(...fs.readdirSync(box.path('out')).map((name) => box.bytes(`out/${name}`).length));
  await until(() => largest() > INPUT.length * 0.8);
  child.kill('SIGKILL');
  await until(() => !isAlive(runner));
  box.remove('hold');
  const { body } = await box.json('run', 'halves.xml');
  expect(body).toMatchObject({ status: 'COMPLETED', attempt: 2, steps: [{ account: { in: ROWS, written: ROWS } }] });
  expect(body.steps[0].counts.read).toBeLessThanOrEqual(500);
  expect(fs.readdirSync(box.path('out'))).toEqual(['all.csv']);
  expect(box.read('out/all.csv') === INPUT).toBe(true);
});
