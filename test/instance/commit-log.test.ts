import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CommitLog, readInstance } from '../../engine/instance/commit-log.ts';
import { patchBetween, patched } from '../../engine/instance/patch.ts';
import { blankCommit } from '../../engine/instance/state.ts';
import { sandbox } from '../support/sandbox.ts';

const stored = (value) => JSON.parse(JSON.stringify([value]))[0];

test('a stored patch leads from any JSON value to any other, and leaves the first as it was', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { depthSize: 'small' },
      fc.constantFrom(null, 0, 1, '', 'a', true),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('a', 'b', '0'), fc.option(tie('value'), { nil: undefined })),
    ),
  }));
  const property = fc.property(value, value, (first, now) => {
    const old = stored(first);
    const patch = patchBetween(old, now);
    expect(stored(patch ? patched(old, stored(patch)) : old)).toEqual(stored(now));
    expect(old).toEqual(stored(first));
  });
  fc.assert(property, { seed: 3, numRuns: 3000 });
});

test('a commit over many files costs only what changed, even where that was changed in place', () => {
  const box = sandbox();
  const log = new CommitLog(box.path('instance'));
  const inputs = Array.from({ length: 500 }, (_, number) => ({ path: `/data/${number}.csv`, rows: 0 }));
  const commit = { ...blankCommit(), inputs };
  const save = () => log.save([{ kind: 'commit', step: 'load', partition: null, commit }]);
  const length = () => fs.readFileSync(box.path('instance/commits')).lastIndexOf('\n');
  log.save([{ kind: 'step', step: 'load', state: {} }]);
  save();
  const first = length();
  for (let count = 0; count < 100; count++) {
    commit.tally.account.in = ++inputs[499].rows;
    save();
  }
  expect((length() - first) / 100).toBeLessThan(200);
  // Enough for the log to be compacted on the way.
  for (let count = 0; count < 30; count++) {
    commit.userData = String(count).repeat(10_000);
    save();
  }
  log.close();
  expect(length()).toBeLessThan(400_000);
  expect(readInstance(box.path('instance')).commitOf('load', null)).toEqual(commit);
});
