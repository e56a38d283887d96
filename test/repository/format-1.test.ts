import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NOWHERE, relocate } from '../fixtures/workspace-1/relocate.mjs';
import { ROOT, sandbox } from '../support/sandbox.ts';

// Every later version must pass this with the fixture as it is.
test('a workspace of format 1 opens, shows its finished run, and resumes its interrupted one', async () => {
  const box = sandbox();
  relocate({ source: join(ROOT, 'test/fixtures/workspace-1/made'), was: NOWHERE, target: box.folder, now: box.folder });
  const stepwell = async (...args) => (await box.json(...args, '--workspace', 'workspace')).body;
  const account = { in: 7, written: 5, filtered: 0, rejected: 2 };

  expect(await stepwell('show', '1')).toMatchObject({ status: 'COMPLETED', steps: [{}, { account }] });
  expect(await stepwell('run', 'ledger.xml', 'month=1')).toMatchObject({ error: { code: 'already-processed' } });
  expect(await stepwell('show', '2')).toMatchObject({
    interrupted: true,
    resumable: true,
    steps: [{ status: 'COMPLETED' }, { status: 'FAILED', account: { in: 4, written: 3, rejected: 1 } }],
  });

  // It reads only the three rows after the checkpoint, and numbers them on from there.
  expect(await stepwell('run', 'ledger.xml', 'month=2')).toMatchObject({
    status: 'COMPLETED',
    attempt: 2,
    steps: [{ name: 'number', counts: { read: 3 }, account }],
  });
  expect(box.read('ledger-2.csv')).toBe(box.read('ledger-1.csv'));
  const { stdout } = await box.stepwell('rejects', '3', '--workspace', 'workspace');
  expect(stdout.match(/\w+,0/g)).toEqual(['nut,0', 'latch,0']);
});
