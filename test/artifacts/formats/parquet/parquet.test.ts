import fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Columns } from '../../../../engine/rows/columns.ts';
import { ROOT } from '../../../support/sandbox.ts';
import { failureOf, harness } from '../../harness.ts';
import { readerRestarts, writerRestarts } from '../../restart-suite.ts';
import { duckdb } from '../../sql/peer.ts';
import { runSql } from '../../sql/querying.ts';

const make = (h, query, name = 'in.parquet', options = '') =>
  duckdb(`copy (${query}) to '${h.box.path(name)}' (format parquet${options})`);
const typesOf = async (path) => (await duckdb(`describe from '${path}'`)).map(([name, type]) => `${name} ${type}`);

readerRestarts('parquetReader', 'parquetReader', async (h) => {
  for (const name of ['a', 'b'])
    await make(h, `select range as id, '${name}' as name from range(7)`, `${name}.parquet`);
  return { path: '*.parquet' };
});
writerRestarts('parquetWriter', 'parquetWriter', { path: 'out.parquet' });

test('every type is read exactly', async () => {
  const cases = [
    ['123.45::decimal(5,2)', 'number', '123.45'],
    ['0.5::decimal(2,2)', 'number', '0.50'],
    ['12345678901234567890.123456789::decimal(38,9)', 'number', '12345678901234567890.123456789'],
    ['18446744073709551615::ubigint', 'number', '18446744073709551615'],
    ['0.1::float', 'number', '0.1'],
    ['1e-7::double', 'number', '0.0000001'],
    ['0.1::double + 0.2::double', 'number', '0.30000000000000004'],
    ["'-inf'::double", 'text', '-inf'],
    ["'007'", 'text', '007'],
    ["''", 'text', ''],
    ['null::varchar', 'null', ''],
    ['true', 'boolean', 'true'],
    ["date '2024-01-31'", 'date', '2024-01-31'],
    ["timestamp_ns '2024-01-31 09:30:00.123456789'", 'datetime', '2024-01-31T09:30:00.123456789'],
    ["timestamptz '2024-01-31 09:30:00+02'", 'datetime', '2024-01-31T07:30:00'],
    ["time '09:30:00'", 'text', '09:30:00'],
    ["encode('Zoë')", 'text', 'Zoë'],
    ["'\\xFF'::blob", 'text', '\\xFF'],
    ["{'a': [1.25, null]}", 'json', '{"a":[1.25,null]}'],
    ["map {'k': 1}", 'json', '{"k":1}'],
  ];
  const h = harness();
  await make(h, `select ${cases.map(([sql], index) => `${sql} as c${index}`)}`);
  const [row] = (await h.read('parquetReader', { path: 'in.parquet' })).rows;
  expect(cases.map(([sql], index) => [sql, row.kind(index), row.text(index)])).toEqual(cases);
});

test.each(['id', 'file_row_number'])('many row groups are read in order, with a column called %s', async (name) => {
  const h = harness();
  await make(h, `select 210000 - range as ${name} from range(210000)`, 'in.parquet', ', row_group_size 50000');
  const { rows } = await h.read('parquetReader', { path: 'in.parquet' });
  expect(rows.length).toBe(210_000);
  expect(rows.every((row, index) => row.text(0) === String(210_000 - index))).toBe(true);
});

test('a path is only a path, and may be packed', async () => {
  const h = harness();
  await make(h, 'select 1 as id');
  const bytes = h.box.bytes('in.parquet');
  for (const [path, content] of [
    ["year=2026/it's [1].parquet", bytes],
    ['packed.parquet.gz', gzipSync(bytes)],
    ['plain.parquet.gz', bytes],
  ]) {
    h.box.write(path, content);
    expect((await h.read('parquetReader', { path })).texts).toEqual([{ id: '1' }]);
  }
});

test('a file that is cut short, or is no Parquet, is refused by name', async () => {
  const h = harness({ 'text.parquet': 'id,name\n1,a rather long name\n', 'empty.parquet': '' });
  await make(h, 'from range(1000)');
  h.box.write('cut.parquet', h.box.bytes('in.parquet').subarray(0, 500));
  for (const path of ['text.parquet', 'empty.parquet', 'cut.parquet']) {
    expect(await failureOf(h.read('parquetReader', { path }))).toContain(`${path}: This is not a Parquet file`);
  }
});

test('CSV columns become numbers and dates where that loses nothing, and all come back as they were', async () => {
  const h = harness({
    'in.csv':
      'n,price,ratio,code,id,version,day,spelled,at,note,none\n' +
      '1,0.10,1,007,12345678901234567890,1.10,2026-01-31,31/01/2026,2026-01-31T09:30:00," a\nb",\n' +
      '-2,1200.50,2.6,12,1,1.1,,01/02/2026,2026-01-31T09:30:00.500,,\n',
  });
  const { rows, columns, texts } = await h.read('csvReader', { path: 'in.csv' });
  await h.write('parquetWriter', { path: 'out.parquet' }, rows, columns);
  expect((await typesOf(h.box.path('out.parquet'))).join()).toBe(
    'n BIGINT,price DECIMAL(18,2),ratio DECIMAL(18,1),code VARCHAR,id DECIMAL(38,0),version VARCHAR,day DATE,' +
      'spelled VARCHAR,at TIMESTAMP,note VARCHAR,none VARCHAR',
  );
  expect((await h.read('parquetReader', { path: 'out.parquet' })).texts).toEqual(texts);
});

test('the last row has its say in the types', async () => {
  const h = harness({ 'in.csv': `a,b,c\n${'1,1,1\n'.repeat(40_000)}x,1.25,2\n` });
  const { rows } = await h.read('csvReader', { path: 'in.csv' });
  await h.write('parquetWriter', { path: 'out.parquet' }, rows);
  const path = h.box.path('out.parquet');
  expect(await typesOf(path)).toEqual(['a VARCHAR', 'b DECIMAL(18,2)', 'c BIGINT']);
  expect(await duckdb(`select max(a), sum(b)::varchar from '${path}'`)).toEqual([['x', '40001.25']]);
});

test('a reader that is closed while the next part is on its way leaves nothing behind', async () => {
  const h = harness();
  await make(h, 'from range(210000)', 'in.parquet', ', row_group_size 50000');
  const reader = await h.create('parquetReader', { path: 'in.parquet' });
  await reader.open(null);
  await reader.close();
  expect(fs.readdirSync(h.box.path('.scratch/step'))).toEqual([]);
});

test("a user's values keep their kinds", async () => {
  const h = harness();
  const items = [
    { x: 0.1 + 0.2, yes: true, tags: ['a'], s: '', big: 1e300 },
    { x: 1, yes: null, tags: null, s: null, big: 1 },
  ];
  await h.write('parquetWriter', { path: 'out.parquet', compression: 'zstd' }, items);
  expect(await typesOf(h.box.path('out.parquet'))).toEqual([
    'x DOUBLE',
    'yes BOOLEAN',
    'tags JSON',
    's VARCHAR',
    'big DOUBLE',
  ]);
  expect(await duckdb(`from '${h.box.path('out.parquet')}'`)).toEqual([
    [0.1 + 0.2, true, '["a"]', '', 1e300],
    [1, null, null, null, 1],
  ]);
});

test('rows that are too wide are refused', async () => {
  const written = harness().write('parquetWriter', { path: 'out.parquet' }, [Array(19_999).fill('x')]);
  expect(await failureOf(written)).toContain('more than 19998 columns');
});

test('no rows still give a file with its columns', async () => {
  const h = harness();
  await h.write('parquetWriter', { path: 'out.parquet' }, [], new Columns(['a', 'b'], {}, [undefined, 'date']));
  expect(await typesOf(h.box.path('out.parquet'))).toEqual(['a VARCHAR', 'b DATE']);
  const { rows, columns } = await h.read('parquetReader', { path: 'out.parquet' });
  expect([rows, columns.names]).toEqual([[], ['a', 'b']]);
  await h.write('parquetWriter', { path: 'unknown.parquet' }, []);
  expect(await duckdb(`from '${h.box.path('unknown.parquet')}'`)).toEqual([]);
});

test('sql reads and writes Parquet, one file for each value', async () => {
  const h = harness();
  await make(h, "from (values ('N', '01', 1.10), ('S', '2', 2.25), ('n', '01', 1.00)) t(region, code, amount)");
  const query = 'select region, code, sum(amount) as total from $file group by all';
  const { box } = await runSql({}, { query, path: 'out/{region}.parquet' }, { file: h.box.path('in.parquet') });
  expect(fs.readdirSync(box.path('out')).filter((name) => name[0] !== '.')).toEqual(['N.parquet', 'S.parquet']);
  expect(await duckdb(`from '${box.path('out/S.parquet')}'`)).toEqual([['S', '2', '2.25']]);
  expect(await duckdb(`from '${box.path('out/N.parquet')}'`)).toEqual([['N', '01', '2.10']]);
});

test('a number is text where its file may mean thousands, and odd characters survive', async () => {
  const h = harness({ 'in.csv': 'a;b;c\n\ufeffx;1.234;0,5\n"\x1e\x1f\r""";2.000;1,5\n' });
  const { rows, texts } = await h.read('csvReader', { path: 'in.csv' });
  await h.write('parquetWriter', { path: 'out.parquet' }, [...rows, { a: '\0', b: '', c: '' }]);
  expect(await typesOf(h.box.path('out.parquet'))).toEqual(['a VARCHAR', 'b VARCHAR', 'c VARCHAR']);
  expect((await h.read('parquetReader', { path: 'out.parquet' })).texts).toEqual([...texts, { a: '\0', b: '', c: '' }]);
});

test('partitions whose columns differ in order are joined by name', async () => {
  const h = harness();
  const pieces = [];
  for (const item of [
    { a: 1, b: 'x' },
    { b: null, a: 2 },
  ]) {
    pieces.push(
      await h.stage('parquetWriter', { path: 'out.parquet' }, [item], null, { partition: { index: pieces.length } }),
    );
  }
  await h.publish('parquetWriter', { path: 'out.parquet' }, pieces);
  expect(await duckdb(`from '${h.box.path('out.parquet')}'`)).toEqual([
    ['1', 'x'],
    ['2', null],
  ]);
});

test('a decimal that would lose digits is refused by name', async () => {
  const path = join(ROOT, 'test/fixtures/parquet/long-decimal.parquet');
  expect(await failureOf(harness().read('parquetReader', { path }))).toMatch(
    /"big" is a decimal of more than 38 digits/,
  );
});
