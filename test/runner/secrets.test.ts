import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { decodeValue, encodeValue, withholdSecrets } from '../../engine/instance/stored-value.ts';
import { artifact, hosted, jsl, withJobs } from '../support/hosted.ts';

function filesHolding(text, { workspace }) {
  const files = fs.readdirSync(workspace, { recursive: true }).map((name) => join(workspace, name));
  return files.filter((file) => fs.statSync(file).isFile() && fs.readFileSync(file).includes(text));
}

const READER = `
  import fs from 'node:fs';
  export default class {
    left = 2;
    constructor(context) { this.context = context; }
    open(checkpoint) {
      const { job, step } = this.context;
      const kept = [checkpoint?.address, step.persistentUserData, step.executionContext.get('key'), job.executionContext.get('key')];
      fs.writeFileSync('kept.json', JSON.stringify(kept));
    }
    readItem() {
      const { job, step } = this.context;
      step.persistentUserData = job.parameters.password;
      for (const { executionContext } of [job, step]) executionContext.set('key', job.parameters.password);
      if (--this.left === 0) throw new Error('Told to fail');
      return { n: 1 };
    }
    checkpointInfo() { return { address: '/orders?key=' + this.context.job.parameters.password }; }
  }`;

test('a secret in what an artifact keeps is not stored, and comes back as the resume was given it', async () => {
  const chunk = `<chunk item-count="1"><reader ref="Pages"/>${artifact('writer', 'csvWriter', { path: 'out.csv' })}</chunk>`;
  const box = await hosted({ 'job.xml': jsl('job', `<step id="one">${chunk}</step>`), 'artifacts/Pages.mjs': READER });
  await box.run('job.xml', { password: 'first"hunter2' });
  await box.restart(1, { password: 'second"hunter2' });
  expect(JSON.parse(box.read('kept.json'))).toEqual(['/orders?key=second"hunter2', ...Array(3).fill('second"hunter2')]);
  expect(filesHolding('hunter2', box)).toEqual([]);
});

test.each([
  ['a short one', 'pw12', 'pw34', (secret) => `/orders?key=${secret}&page=2`],
  ['one in an address', 'p@ss', 'w/rd', (secret) => `/orders?key=${encodeURIComponent(secret)}`],
  ['one in JSON', 'a"bc', 'd"ef', (secret) => JSON.stringify({ secret })],
  ['a key', 'pw12', 'pw34', (secret) => ({ [secret]: 'password' })],
  ['a PIN beside a number that holds its digits', '4711', '9001', (secret) => `pin=${secret};row=147110`],
])('%s is withheld from a checkpoint', (_, password, next, checkpoint) => {
  withholdSecrets({ password });
  const stored = encodeValue(checkpoint(password), 'It');
  withholdSecrets({ password: next });
  expect(decodeValue(stored)).toEqual(checkpoint(next));
});

describe('a secret that sqlReader selects', () => {
  const query = 'select range::text as id, $password as word from range(1, 6)';
  const steps = `<step id="one"><chunk item-count="1">${artifact('reader', 'sqlReader', { query })}<processor ref="Hold"/>
    ${artifact('writer', 'csvWriter', { path: 'out.csv' })}</chunk></step>`;
  const files = { 'job.xml': jsl('job', steps), hold: '' };

  test('goes with its runner, and the resume gives all rows', async () => {
    const box = await hosted(files);
    const run = await box.launch('job.xml', { password: 'hunter2' });
    process.kill(await box.reached(), 'SIGKILL');
    expect((await box.wait(run)).steps[0].account.written).toBe(2);
    expect(filesHolding('hunter2', box)).toEqual([]);
    box.remove('hold');
    await box.restart(1, { password: 'hunter2' });
    expect(box.read('out.csv')).toBe(`id,word\n${[1, 2, 3, 4, 5].map((id) => `${id},hunter2\n`).join('')}`);
  });

  test('goes when the workspace is next opened, if the host was killed', async () => {
    const box = withJobs(files);
    const { child, ended } = box.start(['run', 'job.xml', 'password=hunter2']);
    await box.reached();
    child.kill('SIGKILL');
    await ended;
    expect(filesHolding('hunter2', box)).toHaveLength(1);
    await box.stepwell('history');
    expect(filesHolding('hunter2', box)).toEqual([]);
  });
});
