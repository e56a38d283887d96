import fs from 'node:fs';
import { expect, test } from 'vitest';
import { RejectFile } from '../../engine/instance/rejects.ts';
import { sandbox } from '../support/sandbox.ts';

test("rejects can be read back, whatever a user's reader gave as the line", async () => {
  const path = sandbox().path('rejects/step.jsonl');
  const rejects = [7, null, 'Sheet1!A3', NaN].map((line) => ({ step: 's', file: null, line, reason: 'Bad', raw: '' }));
  const file = new RejectFile(path, 0);
  file.add(rejects);
  await file.seal();
  file.close();
  expect(fs.readFileSync(path, 'utf8')).toBe(rejects.map((reject) => `${JSON.stringify(reject)}\n`).join(''));
});
