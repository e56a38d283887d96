import fs from 'node:fs';
import { expect, test } from 'vitest';
import { classes } from '../conformance/jsl.ts';
import { artifact, hosted, jsl, SIX } from '../support/hosted.ts';

const CSV_IN = artifact('reader', 'csvReader', { path: 'in.csv' });
const CSV_OUT = artifact('writer', 'csvWriter', { path: 'out.csv' });
const RETRY = classes('retryable', 'Flaky');

/** `once(error)` throws for as long as a file `fail` exists, which it removes. */
const PRELUDE = `import fs from 'node:fs';
  class Flaky extends Error {}
  function once(error) { if (fs.existsSync('fail')) { fs.rmSync('fail'); throw error; } }`;

function withOwn(parts, own, after = '') {
  const files = Object.entries(own).map(([name, body]) => [
    `artifacts/${name}.mjs`,
    `${PRELUDE} export default class { ${body} }`,
  ]);
  const job = jsl('j', `<step id="s"><chunk item-count="2">${parts}</chunk>${after}</step>`);
  return hosted({ 'j.xml': job, 'in.csv': SIX, fail: '', ...Object.fromEntries(files) });
}

const messagesOf = ({ failures }) => failures.map(({ message }) => message);

test.each([
  ['a resume', ''],
  ['a retry', RETRY],
])("a processor's checkpoint keeps a running total exact through %s", async (_, lists) => {
  const Total = `open(total) { this.total = total ?? 0; }
    checkpointInfo() { return this.total; }
    processItem({ id }) { this.total += Number(id); if (id === '4') once(new Flaky('no')); return { total: this.total }; }`;
  const box = await withOwn(`${CSV_IN}<processor ref="Total"/>${CSV_OUT}${lists}`, { Total });
  expect((await box.run('j.xml')).status).toBe(lists ? 'COMPLETED' : 'FAILED');
  if (!lists) await box.run('j.xml');
  expect(box.read('out.csv')).toBe('total\n1\n3\n6\n10\n15\n21\n');
});

const FORGETFUL = `n = 0; readItem() { if (this.n === 3) once(new Flaky('no')); return this.n < 6 ? ++this.n : null; }`;

test('a reader with no checkpoint is not resumed into a built-in writer, which would repeat rows', async () => {
  const box = await withOwn(`<reader ref="Own"/>${CSV_OUT}`, { Own: FORGETFUL });
  await box.run('j.xml');
  expect(messagesOf(await box.run('j.xml'))).toEqual([
    expect.stringMatching(/no checkpointInfo\(\), so after a resume/),
  ]);
  expect(box.exists('out.csv')).toBe(false);
});

test('nor rolled back, which would lose them', async () => {
  const box = await withOwn(`<reader ref="Own"/>${CSV_OUT}${RETRY}`, { Own: FORGETFUL });
  expect(messagesOf(await box.run('j.xml'))).toEqual([
    expect.stringMatching(/no checkpointInfo\(\), so after a retry/),
  ]);
});

test("an error in a reader's checkpointInfo is retried in front of a built-in writer too", async () => {
  const Own = `open(n) { this.n = n ?? 0; }
    readItem() { return this.n < 3 ? ++this.n : null; }
    checkpointInfo() { once(new Flaky('no')); return this.n; }`;
  const box = await withOwn(`<reader ref="Own"/>${CSV_OUT}${RETRY}`, { Own });
  expect([messagesOf(await box.run('j.xml')), box.read('out.csv')]).toEqual([[], 'value\n1\n2\n3\n']);
});

test.each([
  [`throw new Error('fetch failed', { cause: new Error('No route.') });`, /fetch failed \(No route\.\)/],
  ['return { rate: Promise.resolve(1) };', /holds a promise\. Await it/],
])('a failure says what lies behind it: %s', async (body, message) => {
  const box = await withOwn(`${CSV_IN}<processor ref="Own"/>${CSV_OUT}`, { Own: `processItem() { ${body} }` });
  expect(messagesOf(await box.run('j.xml'))).toEqual([expect.stringMatching(message)]);
});

test("an instance's getters are columns", async () => {
  const Own = `processItem({ id }) { return id > 1 ? null : new (class { #id = id; name = 'a'; get id() { return this.#id; } })(); }`;
  const box = await withOwn(`${CSV_IN}<processor ref="Own"/>${CSV_OUT}`, { Own });
  await box.run('j.xml');
  expect(box.read('out.csv')).toBe('name,id\na,1\n');
});

test('a plan of no partitions says that it left the old output', async () => {
  const None = 'mapPartitions() { return { partitions: 0 }; }';
  const box = await withOwn(CSV_IN + CSV_OUT, { None }, '<partition><mapper ref="None"/></partition>');
  fs.writeFileSync(box.path('out.csv'), 'old');
  expect((await box.run('j.xml')).notes).toEqual([expect.stringMatching(/no partitions, so it wrote no file/)]);
});
