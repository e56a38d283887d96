import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { contest } from './contest.mjs';
import { comparingWith } from './outputs.mjs';

test('the benchmark runs a workload through each interface beside a peer, and checks their outputs', () => {
  const box = sandbox();
  const args = ['^copy', '--rows', '100', '--runs', '0', '--who', 'Stepwell|DuckDB', '--through', 'cli,api,library'];
  const printed = execFileSync(process.execPath, [join(import.meta.dirname, 'main.mjs'), ...args], {
    env: { ...process.env, BENCH_FOLDER: box.folder },
    encoding: 'utf8',
  });
  const rows = printed.trim().split('\n').slice(4);
  expect(rows.map((row) => row.split('|').map((cell) => cell.trim())).map((cells) => [cells[3], cells[8]])).toEqual([
    ['Stepwell, parallel, command line', ''],
    ['Stepwell, parallel, API of an open app', 'same bytes'],
    ['Stepwell, parallel, library', 'same bytes'],
    ['DuckDB', 'same bytes'],
  ]);
});

test('a contender with a wrong output is marked, and one that outlasts the patience is stopped', async () => {
  const box = sandbox();
  const node = (name, code) => ({ name, command: ({ output }) => [process.execPath, '-e', code, output] });
  const writing = (text) => node(text, `fs.writeFileSync(process.argv[1], '${text}')`);
  const endless = { ...node('endless', 'setInterval(() => {}, 1000)'), slow: true };
  const workload = { name: 'made up', extension: 'txt', contenders: [writing('right'), writing('wrong'), endless] };
  const options = { folder: box.folder, who: /./, interfaces: ['cli'], runs: 2, long: 100, patience: 0.05 };
  expect(await contest(workload, undefined, options)).toMatchObject([
    { name: 'right', runs: 2 },
    { name: 'wrong', output: 'DIFFERS' },
    { name: 'endless', runs: 1, wasStopped: true },
  ]);
});

const REFERENCES = {
  csv: 'id,total\n07,1.5\n8,2\n',
  xml: '<?xml version="1.0"?>\n<r>\n  <a>x y</a>\n</r>\n',
};

test.each([
  ['other quotes and spellings of a total', 'csv', 'id,total\r\n"07",1.50\r\n8,2.0\r\n', 'same cells'],
  ['another total', 'csv', 'id,total\n07,1.51\n8,2\n', 'DIFFERS'],
  ['a lost zero', 'csv', 'id,total\n7,1.5\n8,2\n', 'DIFFERS'],
  ['another order', 'csv', 'id,total\n8,2\n07,1.5\n', 'DIFFERS'],
  ['a lost row', 'csv', 'id,total\n07,1.5\n', 'DIFFERS'],
  ['another header', 'csv', 'key,total\n07,1.5\n8,2\n', 'DIFFERS'],
  ['no indentation', 'xml', '<r><a>x y</a></r>', 'same cells'],
  ['other text', 'xml', '<r><a>xy</a></r>', 'DIFFERS'],
])('an output with %s', async (_, extension, text, verdict) => {
  const box = sandbox();
  const compare = comparingWith(box.write(`ours.${extension}`, REFERENCES[extension]));
  const theirs = box.write(`theirs.${extension}`, text);
  expect(await compare(theirs)).toBe(verdict);
  expect(await compare(theirs, { exact: true })).toBe('DIFFERS');
});
