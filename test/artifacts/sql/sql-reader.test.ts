import fs from 'node:fs';
import { expect, test } from 'vitest';
import { inputChange } from '../../../engine/artifacts/files/input-change.ts';
import { failureOf, harness, stored } from '../harness.ts';
import { readerRestarts } from '../restart-suite.ts';

const ROWS = Array.from(
  { length: 3000 },
  (_, index) => `k${(index * 7919) % 2500},"é ${index}\nsecond line of the note"\n`,
);
const UNORDERED = { query: "select k, any_value(note) as note, count(*) as n from 'in.csv' group by k" };

readerRestarts('sqlReader, with no fixed order,', 'sqlReader', ({ box }) => {
  box.write('in.csv', `k,note\n${ROWS.join('')}`);
  return UNORDERED;
});

async function afterOneRow(h, properties) {
  const reader = await h.create('sqlReader', properties);
  await reader.open(null);
  await reader.readItem();
  reader.mark();
  await reader.close();
  return stored(reader.seal());
}

test('a resume whose kept result is gone runs the query again', async () => {
  const h = harness({ 'in.csv': 'k,note\na,x\nb,y\n' });
  const checkpoint = await afterOneRow(h, UNORDERED);
  fs.rmSync(h.box.path('.scratch'), { recursive: true });
  expect((await h.read('sqlReader', UNORDERED, {}, checkpoint)).texts).toEqual([{ k: 'b', note: 'y', n: '1' }]);
});

test('and is refused if the query then gives other rows', async () => {
  const h = harness();
  const checkpoint = await afterOneRow(h, { query: 'from range(3)' });
  fs.rmSync(h.box.path('.scratch'), { recursive: true });
  expect(await failureOf(h.read('sqlReader', { query: 'from range(1, 4)' }, {}, checkpoint))).toMatch(/other rows/);
});

test('any change to an input counts as consumed', async () => {
  const h = harness({ 'in.csv': 'k,note\na,x\nb,y\n' });
  const { inputs } = await afterOneRow(h, UNORDERED);
  fs.appendFileSync(h.box.path('in.csv'), 'a,z\n');
  expect(await inputChange(inputs[0])).toBe('consumed');
});

test('cells have the kinds of their SQL types, and carried text keeps its spelling', async () => {
  const h = harness({ 'in.csv': 'n;d;v;s\n1;2026-01-31;1,50;\n' });
  const { rows } = await h.read('sqlReader', {
    query: "select *, n > 0, {'a': n}, n::varchar, null::varchar, 'nan'::double from 'in.csv'",
  });
  expect(rows[0].columns.names.map((_, index) => [rows[0].kind(index), rows[0].text(index)])).toEqual([
    ['number', '1'],
    ['date', '2026-01-31'],
    ['text', '1,50'],
    ['null', ''],
    ['boolean', 'true'],
    ['json', '{"a":1}'],
    ['text', '1'],
    ['null', ''],
    ['text', 'nan'],
  ]);
  expect(rows[0].spelling(2).decimalMark).toBe(',');
});

test('work that cannot spill gets more memory, unless the step sets a limit', async () => {
  const query = "select len(list(repeat('x', 1000) || range)) as n from range(250000)";
  expect((await harness().read('sqlReader', { query })).texts).toEqual([{ n: '250000' }]);
  expect(await failureOf(harness().read('sqlReader', { query, memory: '160' }))).toMatch(/ran out of memory/);
});

test('a row longer than a block is read whole', async () => {
  const long = 'é\n'.repeat(200_000).trim();
  const h = harness({ 'in.csv': `a,b\n"${long}",1\nx,2\n` });
  const { texts } = await h.read('sqlReader', { query: "from 'in.csv'" });
  expect(texts).toEqual([
    { a: long, b: '1' },
    { a: 'x', b: '2' },
  ]);
});
