import fs from 'node:fs';
import { expect, test } from 'vitest';
import * as jsl from '../conformance/jsl.ts';
import { artifact } from '../support/hosted.ts';
import { sandbox } from '../support/sandbox.ts';
import { tell } from './support/seeded.ts';

const MEGABYTE = 2 ** 20;

// The listener reports the job's process's own peak, which counts buffers as a cap on the heap does not.
const PEAK = `import fs from 'node:fs';
  export default class { afterJob() { fs.writeFileSync('peak', String(process.resourceUsage().maxRSS)); } }`;

test.each([
  ['an unclosed quote', 'csvReader', 'id,note\n1,ok\n2,"open\n', '3,more\n', /line 3: .*quot/],
  ['an unclosed JSON string', 'jsonReader', '[{"id":1},{"id":"', 'more', /16 MB/],
  ['an unclosed XML comment', 'xmlReader', '<r><o a="1"/><o a="2"/><!--', 'more', /16/],
  ['endless nesting', 'jsonReader', '[{"id":', '[', /200/],
  ['no line end', 'lineReader', 'one\n', 'more', /16 MB/],
])('%s in a file of 1 GB is refused in little memory', async (what, ref, head, filling, message) => {
  const [reader, writer] = [
    artifact('reader', ref, { path: 'in' }),
    artifact('writer', 'csvWriter', { path: 'out.csv' }),
  ];
  const body = [jsl.listeners(artifact('listener', 'Peak')), jsl.step('s', jsl.chunk({}, reader, writer))];
  const box = sandbox({ 'j.xml': jsl.tag('job', { id: 'j' }, ...body), 'artifacts/Peak.mjs': PEAK, in: head });
  const block = Buffer.alloc(MEGABYTE, filling);
  for (let count = 0; count < 1024; count++) fs.appendFileSync(box.path('in'), block);

  const started = performance.now();
  const { stdout } = await box.start(['run', 'j.xml', '--json'], { NODE_OPTIONS: '--max-old-space-size=128' }).ended;
  const [seconds, megabytes] = [(performance.now() - started) / 1000, Number(box.read('peak')) / 1024];
  tell(`${what} in 1 GB: refused after ${seconds.toFixed(1)} s, in ${Math.round(megabytes)} MB`);
  expect(JSON.parse(stdout).failures).toMatchObject([{ message: expect.stringMatching(message) }]);
  expect([megabytes < 256, box.exists('out.csv')]).toEqual([true, false]);
});
