import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../../support/sandbox.ts';
import { failureOf, harness } from '../../harness.ts';
import { duckdb } from '../../sql/peer.ts';

const TABLE = { path: 'books.duckdb', table: 'my "orders"' };
const ITEMS = [
  { id: '007', amount: '1200.50' },
  { id: '8', amount: '0.10' },
  { id: '9', amount: '' },
];
const STORED = [
  ['007', '1200.50'],
  ['8', '0.10'],
  ['9', null],
];
const rowsIn = (h, table = '"my ""orders"""') => duckdb(`from ${table}`, h.box.path(TABLE.path));

test('the table is replaced only by assemble, once however often that runs, and others are left alone', async () => {
  const h = harness();
  await duckdb(
    `create table other as select 1 as a; create table "my ""orders""" as select 'old' as b`,
    h.box.path(TABLE.path),
  );
  const piece = await h.stage('tableWriter', TABLE, ITEMS);
  expect(await rowsIn(h)).toEqual([['old']]);
  expect(await (await h.create('tableWriter', TABLE)).assemble([piece])).toEqual([]);
  await h.publish('tableWriter', TABLE, [piece]);
  expect([await rowsIn(h), await rowsIn(h, 'other')]).toEqual([STORED, [[1]]]);
  expect(fs.readdirSync(h.box.folder).sort()).toEqual(['.scratch', 'books.duckdb']);
});

test('a resume, and partitions, give each row once', async () => {
  const h = harness();
  const partition = (index) => ({ partition: { index } });
  const first = await h.stage('tableWriter', TABLE, ITEMS.slice(0, 1), null, partition(0));
  const pieces = [];
  for (const items of [ITEMS, ITEMS.slice(1, 2)]) {
    const writer = await h.create('tableWriter', TABLE, partition(0));
    await writer.open(first, null);
    await writer.writeItems(items);
    writer.mark();
    pieces[0] = await writer.seal();
    await writer.close();
  }
  pieces.push(await h.stage('tableWriter', TABLE, ITEMS.slice(2), null, partition(1)));
  await h.publish('tableWriter', TABLE, pieces);
  expect(await rowsIn(h)).toEqual(STORED);
});

test('steps that end together each get their table into one new file', async () => {
  const h = harness();
  await Promise.all(
    ['a', 'b', 'c'].map(async (table) => {
      const [properties, context] = [{ ...TABLE, table }, { stagingTag: table }];
      const piece = await h.stage('tableWriter', properties, [{ table }], null, context);
      await (await h.create('tableWriter', properties, context)).assemble([piece]);
    }),
  );
  expect(await rowsIn(h, 'a, b, c')).toEqual([['a', 'b', 'c']]);
});

test('a query joins the tables of a database with files', async () => {
  const h = harness({ 'names.csv': 'id,name\n007,Bond\n' });
  await h.write('tableWriter', { ...TABLE, table: 'orders' }, ITEMS);
  const query = "select name, round(amount / 2, 2) as half from orders join 'names.csv' using (id) where name = 'BOND'";
  const { texts, checkpoint } = await h.read('sqlReader', { database: TABLE.path, query });
  expect(texts).toEqual([{ name: 'Bond', half: '600.25' }]);
  expect(checkpoint.inputs.map(({ path }) => path)).toContain(h.box.path(TABLE.path));
  expect(await failureOf(h.read('sqlReader', { database: TABLE.path, query: 'from ordres' }))).toMatch(
    /^There is no table "ordres"\. Did you mean "orders"/,
  );
  expect(await failureOf(h.read('sqlReader', { database: 'gone.duckdb', query }))).toMatch(
    /gone\.duckdb: There is no such file/,
  );
});

test('a file that is no database is refused before any row, and kept', async () => {
  const h = harness({ 'data.csv': 'a,b\n1,2\n' });
  expect(await failureOf(h.stage('tableWriter', { ...TABLE, path: 'data.csv' }, []))).toMatch(
    /data\.csv: This is not a DuckDB database/,
  );
  expect(h.box.read('data.csv')).toBe('a,b\n1,2\n');
});

test('a database that another program holds is refused before any row', async () => {
  const h = harness();
  const hold =
    "require('@duckdb/node-api').DuckDBInstance.create(process.argv[1]).then((db) => { console.log('open'); setInterval(() => db, 1000); })";
  const holder = spawn(process.execPath, ['-e', hold, h.box.path(TABLE.path)], { cwd: ROOT });
  onTestFinished(() => void holder.kill('SIGKILL'));
  await once(holder.stdout, 'data');
  expect(await failureOf(h.stage('tableWriter', TABLE, ITEMS))).toMatch(/books\.duckdb: The database is in use/);
});
