import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hosted } from '../support/hosted.ts';
import { ON_WINDOWS } from '../support/sandbox.ts';
import { CASES, JOBS, outputsIn, prepareFolder, RECORDED, summaryOf } from './cases.mjs';

// Holds Stepwell to what real Spring Batch did with the same jobs, as `npm run oracle` last recorded it.

const recorded = JSON.parse(fs.readFileSync(RECORDED, 'utf8'));

const REFUSALS = {
  'already-processed': 'JobInstanceAlreadyCompleteException',
  'not-restartable': 'JobRestartException',
  'missing-parameter': 'InvalidJobParametersException',
};

const replacing = (from, to) => (text) => text.replace(from, to);
const without =
  (...files) =>
  ({ outputs }) =>
    files.forEach((file) => delete outputs[file]);
const FAILS_AT_ONCE = without('processed.txt', 'trace.txt');

/** The differences that docs/spring-batch.md lists: how Spring's record changes to be ours, and what is not compared. */
const DIFFERENCES = {
  'G14: retries that run out, and a read that is never retried': [
    replacing(/rollback=4/g, 'rollback=3'),
    FAILS_AT_ONCE,
  ],
  'G13: a skip policy': [replacing('skipWrite 3\\nskipRead', 'skipWrite 3')],
  'G13: a skip policy that refuses': [replacing('rollback=3', 'rollback=2'), FAILS_AT_ONCE],
  'partitions, of which only the failed one runs again': [
    replacing('commit=5 read=7 write=7', 'commit=1 read=1 write=1'),
  ],
  MultiResourceItemWriter: [replacing('null\\n5', 'null\\n4\\n5')],
  'values are left as they were': [replacing('7;Lagos', '007;Lagos')],
};

/** Spring's writers end lines as the system does, and the record was made on Linux. */
const comparable = (result) => (ON_WINDOWS ? JSON.parse(JSON.stringify(result).replaceAll('\\r\\n', '\\n')) : result);

test.each(Object.entries(CASES))('%s', async (name, [job, ...launches]) => {
  const { run, path } = await hosted();
  const workingFolder = path('work');
  fs.mkdirSync(workingFolder);
  prepareFolder(workingFolder);
  const summaries = [];
  for (const parameters of launches) {
    const ended = await run(join(JOBS, job), parameters, { workingFolder, rules: 'spring' }).catch((error) => ({
      refusal: REFUSALS[error.code] ?? error.message,
    }));
    const steps = ended.steps?.flatMap((step) => [step, ...step.partitions.filter((partition) => partition.name)]);
    summaries.push(summaryOf({ ...ended, steps }));
    for (const { account } of ended.steps ?? []) {
      expect(account.in).toBe(account.written + account.filtered + account.rejected);
    }
  }
  const [change = (text) => text, leaveOut] = DIFFERENCES[name] ?? [];
  const ours = { launches: summaries, outputs: outputsIn(workingFolder) };
  const springs = JSON.parse(change(JSON.stringify(recorded[name])));
  for (const result of [ours, springs]) leaveOut?.(result);
  expect(comparable(ours)).toEqual(comparable(springs));
});
