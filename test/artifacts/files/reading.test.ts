import fs from 'node:fs';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { matchingFiles } from '../../../engine/artifacts/files/globs.ts';
import { inputChange } from '../../../engine/artifacts/files/input-change.ts';
import { readerFor, writerFor } from '../../../engine/artifacts/formats/by-extension.ts';
import { SIX } from '../../support/hosted.ts';
import { ON_WINDOWS, withSlashes } from '../../support/sandbox.ts';
import { failureOf, harness, stored } from '../harness.ts';

const ids = ({ texts }) => texts.map(({ id }) => id).join(' ');

async function stoppedAfter(h, properties, count) {
  const reader = await h.create('csvReader', properties);
  await reader.open(null);
  for (let read = 0; read < count; read++) await reader.readItem();
  reader.mark();
  await reader.close();
  return stored(reader.seal());
}

describe('patterns', () => {
  async function matches(names, pattern, declared = []) {
    const { box } = harness(Object.fromEntries(names.map((name) => [name, SIX])));
    const files = declared.map(([step, direction, path]) => ({ step, direction, path: box.path(path) }));
    return (await matchingFiles(box.path(pattern), files)).map((path) =>
      withSlashes(path.slice(box.folder.length + 1)),
    );
  }

  test.each([
    ['are sorted, in any case', ['b.csv', 'a.CSV', 'c.txt', 'sub/d.csv'], '*.csv', ['a.CSV', 'b.csv']],
    ['leave out lock and staging files', ['a.csv', '~$a.csv', 'x.stepwell-part'], '*', ['a.csv']],
    ['give way to a file of that name', ['[ab].csv', 'a.csv'], '[ab].csv', ['[ab].csv']],
    [
      'take a folder that exists literally',
      ['[q] (1)/a (2).csv', 'q 1/a 2.csv'],
      '[q] (1)/* (2).csv',
      ['[q] (1)/a (2).csv'],
    ],
    ['go into folders', ['x/a.csv', 'x/y/b.csv'], '**/*.csv', ['x/a.csv', 'x/y/b.csv']],
    ['may match nothing', [], 'none/*.csv', []],
  ])('%s', async (_, names, pattern, expected) => {
    expect(await matches(names, pattern)).toEqual(expected);
  });

  test("leave out the job's outputs, unless an earlier step's are all that is meant", async () => {
    const names = ['a.csv', 'merged.csv', 'by-north.csv'];
    const declared = [
      ['one', 'output', 'by-{region}.csv'],
      ['two', 'input', 'by-*.csv'],
      ['two', 'output', 'merged.csv'],
    ];
    expect(await matches(names, '*.csv', declared)).toEqual(['a.csv']);
    expect(await matches(names, 'by-*.csv', declared)).toEqual(['by-north.csv']);
    expect(await matches(names, 'm*.csv', declared)).toEqual([]);
  });

  test.each([
    [{ path: 'b.csv' }, /b\.csv: There is no such file/],
    [{ path: '*.tsv' }, /No file matches/],
    [{ path: '.' }, /not an ordinary file/],
    [{ path: '*.csv', expectFiles: '2' }, /is 1 \(a\.csv\), but expectFiles is 2/],
  ])('%j fails', async (properties, message) => {
    expect(await failureOf(harness({ 'a.csv': SIX }).read('csvReader', properties))).toMatch(message);
  });

  test('keep their list across attempts, and count rows by file', async () => {
    const h = harness({ 'b.csv': 'id\n1\n2\n', 'd.csv': 'id\n3\n' });
    const checkpoint = await stoppedAfter(h, { path: '*.csv' }, 1);
    h.box.write('a.csv', SIX);
    h.box.write('c.csv', SIX);
    const rest = await h.read('csvReader', { path: '*.csv' }, {}, checkpoint);
    expect(ids(rest)).toBe('2 3');
    expect(rest.checkpoint.inputs.map(({ path, rows }) => [basename(path), rows])).toEqual([
      ['b.csv', 2],
      ['d.csv', 1],
    ]);
  });

  test("find a later file's header by the first file's names", async () => {
    const h = harness({ 'a.csv': 'id,town\nx,York\n', 'b.csv': 'North\nTOWN,id\nHull,y\n' });
    expect(ids(await h.read('csvReader', { path: '*.csv' }))).toBe('x y');
  });
});

describe('encodings', () => {
  const TEXT = 'id\nZoë\n';
  test.each([
    ['utf-16le', true, {}],
    ['utf-16be', true, {}],
    ['utf-32le', true, {}],
    ['utf-8', true, { encoding: 'windows-1252' }],
    ['utf-16be', false, { encoding: 'UTF-16BE' }],
    ['windows-1252', false, { encoding: 'cp1252' }],
  ])('%s, mark %s, %j', async (encoding, addBOM, properties) => {
    const bytes = iconv.encode(TEXT, encoding, { addBOM });
    const h = harness({ 'in.csv': bytes, 'in.csv.gz': gzipSync(bytes) });
    for (const path of ['in.csv', 'in.csv.gz'])
      expect(ids(await h.read('csvReader', { path, ...properties }))).toBe('Zoë');
  });

  test('a file in which only some letters would pass for UTF-8 is read as declared', async () => {
    const h = harness({ 'in.csv': iconv.encode('id\nCAFÉ”\nZoë\n', 'windows-1252') });
    expect(ids(await h.read('csvReader', { path: 'in.csv', encoding: 'windows-1252' }))).toBe('CAFÉ” Zoë');
  });

  test('characters may be split between blocks', async () => {
    const value = '😀'.repeat(100_000);
    const h = harness({ 'in.csv': iconv.encode(`id\n${value}\nx${value}\n`, 'utf-16') });
    expect(ids(await h.read('csvReader', { path: 'in.csv' })) === `${value} x${value}`).toBe(true);
  });

  test.each([
    [
      'Latin-1 as UTF-8',
      Buffer.from(`id\r\n${'1\r\n'.repeat(90_000)}Zoë\r\n2\r\n`, 'latin1'),
      {},
      /line 90002: .*UTF-8.*"encoding"/,
    ],
    ['a last character cut short', Buffer.from('id\n1\nZoë').subarray(0, -1), {}, /line 3: .*UTF-8/],
    ['bad Shift_JIS', Buffer.from('id\n1\n\x82\x20\n', 'latin1'), { encoding: 'shift_jis' }, /line 3: .*SHIFT_JIS/],
    ['UTF-8 as windows-1252', TEXT, { encoding: 'windows-1252' }, /is UTF-8, and as windows-1252.*"encoding"/],
    ['UTF-8 that shows late', `id\n${'1\n'.repeat(200_000)}Zoë`, { encoding: 'latin1' }, /is UTF-8/],
    ['a workbook under an encoding', 'PK\x03\x04', { encoding: 'latin1' }, /excelReader/],
    ['Parquet', 'PAR1\x15\x04', {}, /parquetReader/],
    ['UTF-16 with no mark', Buffer.from(TEXT, 'utf16le'), {}, /"encoding" to utf-16le/],
    ['an unknown encoding', TEXT, { encoding: 'ansi' }, /"ansi" is not a known encoding/],
    ['gzip under a plain name', gzipSync(TEXT), {}, /ends in \.gz/],
  ])('%s fails, naming the cause', async (_, content, properties, message) => {
    expect(
      await failureOf(harness({ 'in.csv': content }).read('csvReader', { path: 'in.csv', ...properties })),
    ).toMatch(message);
  });

  test('gzip that is cut short fails', async () => {
    const h = harness({ 'in.gz': gzipSync(SIX).subarray(0, -6) });
    expect(await failureOf(h.read('csvReader', { path: 'in.gz' }))).toMatch(/in\.gz: This is not a complete gzip file/);
  });
});

describe('a file of another format, given to csvReader', () => {
  const read = (content) => harness({ 'in.csv': content }).read('csvReader', { path: 'in.csv' });

  test.each([
    ['[{"a":1},{"a":2}]', 'jsonReader'],
    ['\uFEFF[\n  {\n    "a": 1\n  }\n]\n', 'jsonReader'],
    ['{"a":1,"b":2}\n{"a":3,"b":4}\n', 'jsonReader'],
    ['[[1,2],[3,4]]', 'jsonReader'],
    ['[]\n', 'jsonReader'],
    ['<?xml version="1.0"?><rows/>', 'xmlReader'],
    ['<rows>\n<row a="1"/></rows>', 'xmlReader'],
    ['<!DOCTYPE html>\n<title>Sign in</title>', 'web page'],
  ])('%j is refused', async (content, remedy) => {
    expect(await failureOf(read(content))).toContain(remedy);
  });

  test.each(['[id],[name]', '[2025],[2026]', '{id},{name}', '<TICKER>,<DATE>', '<TICKER>\t<DATE>'])(
    '%j is a header',
    async (header) => {
      expect((await read(`${header}\n${header.replace(/\w+/g, '1')}\n`)).texts).toHaveLength(1);
    },
  );
});

describe.each([
  ['in.csv', (text) => text],
  ['in.csv.gz', (text) => gzipSync(text)],
  ['wide.csv', (text) => iconv.encode(text, 'utf-16')],
])('a change to %s after a checkpoint', (path, saved) => {
  test.each([
    ['saved again once all was read', SIX, 7, SIX, 'none'],
    ['the next row edited', SIX, 2, SIX.replace('3', '30'), 'past-checkpoint'],
    ['a row put in front', SIX, 2, SIX.replace('1', '0\n1'), 'consumed'],
    ['cut short', SIX, 2, 'id\n1\n', 'consumed'],
    ['the last value lengthened', 'id\n1\n2', 2, 'id\n1\n20', 'consumed'],
    ['a row added once all was read', SIX, 7, `${SIX}7\n`, 'consumed'],
  ])('%s', async (_, before, count, after, change) => {
    const h = harness({ [path]: saved(before) });
    const checkpoint = await stoppedAfter(h, { path }, count);
    h.box.write(path, saved(after));
    fs.utimesSync(h.box.path(path), 1, 1);
    expect(await inputChange(checkpoint.inputs[0])).toBe(change);
    if (change === 'past-checkpoint') expect(ids(await h.read('csvReader', { path }, {}, checkpoint))).toBe('30 4 5 6');
    fs.rmSync(h.box.path(path));
    expect(await inputChange(checkpoint.inputs[0])).toBe('missing');
  });
});

test.each([
  ['grows', (path) => fs.appendFileSync(path, '7\n')],
  ['shrinks', (path) => fs.truncateSync(path, 5)],
  // On Windows, a file that is open may linger after it is deleted.
  ...(ON_WINDOWS ? [] : [['vanishes', (path) => fs.rmSync(path)]]),
])('an input that %s while it is read fails, and never seems to have ended', async (_, change) => {
  const h = harness({ 'in.csv': SIX });
  const reader = await h.create('csvReader', { path: 'in.csv' });
  await reader.open(null);
  change(h.box.path('in.csv'));
  const drain = async () => {
    while (await reader.readItem());
  };
  expect(await failureOf(drain())).toMatch(/changed while it was being read/);
  expect(await failureOf(drain())).toMatch(/changed while it was being read/);
  await reader.close();
});

test('rows stay whole until a mark passes them, however far reading goes on', async () => {
  const lines = Array.from({ length: 9000 }, (_, id) => `${id},${'x'.repeat(id % 800)}`);
  const reader = await harness({ 'in.csv': `id,text\n${lines.join('\n')}` }).create('csvReader', { path: 'in.csv' });
  await reader.open(null);
  const seen = [];
  for (const size of [1, 700, 10, 2500, 3, 1500, 900, 3386]) {
    const chunk = [];
    while (chunk.length < size) chunk.push(await reader.readItem());
    seen.push(...chunk.map((row) => `${row.text(0)},${row.text(1)}`));
    reader.mark();
  }
  await reader.close();
  expect(seen.findIndex((line, id) => line !== lines[id])).toBe(-1);
});

test('progress follows bytes, over all attempts', async () => {
  const h = harness({ 'in.csv': 'line\n'.repeat(10) });
  const properties = { path: 'in.csv', header: 'false' };
  const reader = await h.create('csvReader', properties);
  await reader.open(await stoppedAfter(h, properties, 4));
  expect(reader.progress()).toEqual({ done: 20, total: 50 });
  await reader.close();
});

test('firstItem and lastItem count records over all files', async () => {
  const h = harness({ 'a.csv': 'id,n\n1,x\n\n2,x\n', 'b.csv': 'id,n\n3,x\n4,x\n5,"x\n' });
  const result = await h.read('csvReader', { path: '*.csv', firstItem: '2', lastItem: '4' });
  expect([ids(result), result.passedOver]).toEqual(['2 3 4', { blank: 1, 'before firstItem': 1 }]);
});

describe('a declared trailer', () => {
  const read = (content, trailer = 'END,{count},{sum(amt)}') =>
    harness({ 'in.csv': content }).read('csvReader', { path: 'in.csv', trailer });

  test.each([
    ['id,amt\n1,0.10\n2,0.20\nEND,2,0.30\n', undefined],
    ['id;amt\r\n1;0,10\r\n2;0,20\r\n"End";002;0,3;\r\n', undefined],
    ['id,amt\n1,-5\n2,1\nT0002  -4\n', 'T{count:4}{sum(amt):4}'],
    ['id,amt\n1,5\n2,5\nMade on Monday\n', '*'],
  ])('is passed over in %j', async (content, trailer) => {
    const result = await read(content, trailer);
    expect([ids(result), result.rejects, result.passedOver]).toEqual(['1 2', [], { trailer: 1 }]);
  });

  test.each([
    ['id,amt\n1,0.10\n2,0.20\nEND,3,0.30\n', /line 4: The trailer gives 3 as the number of rows, but the file has 2/],
    ['id,amt\n1,0.10\n2,0.20\nEND,2,0.31\n', /gives 0\.31 as the sum of "amt", but the rows add up to 0\.30/],
    ['id,amt\n1,0.10\n2,0.20\n', /does not end with the trailer/],
    ['id,amt\n', /does not end with the trailer/],
    ['id,amount\nEND,0,0\n', /no column "amt"/],
  ])('fails in %j', async (content, message) => {
    expect(await failureOf(read(content))).toMatch(message);
  });
});

test('an extension names a reader and a writer', () => {
  expect(['a.TSV', 'a.jsonl.gz', 'a.b.xlsx', 'a'].map(readerFor)).toEqual([
    'csvReader',
    'jsonReader',
    'excelReader',
    'csvReader',
  ]);
  expect(writerFor('a.parquet')).toBe('parquetWriter');
});
