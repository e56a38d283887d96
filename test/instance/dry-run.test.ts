import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chunk, step, tag } from '../conformance/jsl.ts';
import { artifact } from '../support/hosted.ts';
import { commandsHere } from '../support/commands.ts';
import { ORDERS } from '../support/sandbox.ts';

const csv = (from, select, to) =>
  chunk({}, artifact('reader', 'csvReader', { path: from }), artifact('processor', 'transform', { select }), to);
const toFile = (path) => artifact('writer', 'csvWriter', { path });
const TOUCHING = `import fs from 'node:fs';
  export default class { process() { fs.writeFileSync('ran', ''); } open() { this.process(); } writeItems() { this.process(); } }`;

test('a dry run shows the first rows of each chunk step, and leaves no file and no history', async () => {
  const box = commandsHere({
    'in.csv': 'n\n1\n2\n3\n',
    'mid.csv': 'stale\n9\n',
    'artifacts/Touching.js': TOUCHING,
    'j.xml': tag(
      'job',
      { id: 'j' },
      step('a>b', csv('in.csv', 'n * 2 as twice', toFile('mid.csv'))),
      step('b>c', csv('mid.csv', 'twice + 1 as odd', toFile('new/{odd}.csv'))),
      step('c>d', artifact('batchlet', 'Touching')),
      step('d>e', csv('made-by-c.csv', 'x', toFile('d.csv'))),
      step('e', csv('in.csv', 'n', artifact('writer', 'Touching'))),
    ),
  });
  const { code, body } = await box.json('run', 'j.xml', '--dry-run=2');
  expect([code, ...body.steps.map(({ columns, rows }) => [...columns, ...rows].join(' '))]).toEqual([
    0,
    'twice 2 4',
    'odd 3 5',
    '',
    '',
    'n 1 2',
  ]);
  expect(body.steps[0].outputs).toEqual([{ path: box.path('mid.csv'), exists: true }]);
  expect(body.steps[3].notes[0]).toContain('unless an earlier step makes it');
  expect(fs.readdirSync(box.folder).toSorted()).toEqual(['.workspace', 'artifacts', 'in.csv', 'j.xml', 'mid.csv']);
  expect([box.read('mid.csv'), (await box.json('history')).body]).toEqual(['stale\n9\n', []]);
});

test.each([
  ['a missing input', ['input=none.csv', 'output=out.csv'], /none\.csv/],
  ['a missing column', ['input=few.csv', 'output=out.csv'], /orders-parallel\.xml, line 10: There is no column "date"/],
  ['an output that is a folder', ['input=in.csv', 'output=.workspace'], /a folder/],
  ['a bad row', ['input=in.csv', 'output=out.csv'], /in\.csv, line 2: "x" in column "qty"/],
])('a dry run reports %s', async (_, parameters, message) => {
  const orders = fs.readFileSync(join(ORDERS, 'orders.csv'), 'utf8');
  const box = commandsHere({ 'in.csv': orders.replace(',3,', ',x,'), 'few.csv': 'order_id\n1\n' });
  const { code, stdout } = await box.stepwell('run', join(ORDERS, 'orders-parallel.xml'), ...parameters, '--dry-run');
  expect([code, stdout.slice(stdout.indexOf('Would fail'))]).toEqual([1, expect.stringMatching(message)]);
});

test('a dry run waits for a virus scanner to let go of an output', async () => {
  const box = commandsHere({
    'in.csv': 'n\n1\n',
    'j.xml': tag('job', { id: 'j' }, step('a', csv('in.csv', 'n', toFile('out.csv')))),
    'scanner.cjs': `const fs = require('node:fs');
      const rename = fs.renameSync;
      fs.renameSync = (from, to) => {
        if (!to.endsWith('out.csv') || fs.existsSync('held')) return rename(from, to);
        fs.writeFileSync('held', '');
        throw Object.assign(new Error('EBUSY'), { code: 'EBUSY' });
      };`,
  });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(box.path('scanner.cjs'))}` };
  const { code } = await box.start(['run', 'j.xml', '--dry-run'], env).ended;
  expect([code, box.exists('held')]).toEqual([0, true]);
});
