import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ORDERS, ROOT, sandbox } from '../support/sandbox.ts';

const PROGRAM = `
const [library, job, input] = process.argv.slice(2);
const launcher = new (require(library).JobLauncher)({ workspace: 'workspace' });
launcher.start(job, { input, output: 'out.csv' }).catch((error) => console.log(error.code));
`;

test.each([
  ['stays for a run that it started', 'orders.xml', '', true],
  ['ends when its launch is refused', 'absent.xml', 'no-such-job', false],
])('a program that never closes the library %s', (_, job, printed, hasOutput) => {
  const box = sandbox({ 'program.cjs': PROGRAM });
  const args = ['program.cjs', join(ROOT, 'dist/node/index.cjs'), join(ORDERS, job), join(ORDERS, 'orders.csv')];
  const output = execFileSync(process.execPath, args, { cwd: box.folder, encoding: 'utf8', timeout: 30_000 });
  expect([output.trim(), box.exists('out.csv')]).toEqual([printed, hasOutput]);
});
