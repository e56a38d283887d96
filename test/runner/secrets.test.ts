import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { artifact, hosted, jsl } from '../support/hosted.ts';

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
  const files = fs.readdirSync(box.workspace, { recursive: true }).map((name) => join(box.workspace, name));
  expect(files.filter((file) => fs.statSync(file).isFile() && fs.readFileSync(file).includes('hunter2'))).toEqual([]);
});
