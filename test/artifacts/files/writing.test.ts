import fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Columns } from '../../../engine/rows/columns.ts';
import { ON_WINDOWS } from '../../support/sandbox.ts';
import { failureOf, harness, stored } from '../harness.ts';

const ROWS = [{ id: 'a' }, { id: 'b' }];
const listing = (folder) => fs.readdirSync(folder, { recursive: true }).sort();

function failing(call, code) {
  const spy = vi.spyOn(fs, call).mockImplementation(() => {
    throw Object.assign(new Error(code), { code });
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}

// Windows has no permission bits.
test.skipIf(ON_WINDOWS)('the target is untouched until it is published, and keeps its permissions', async () => {
  const { box, stage, publish } = harness({ 'out.csv': 'old' });
  fs.chmodSync(box.path('out.csv'), 0o640);
  const piece = await stage('csvWriter', { path: 'out.csv' }, ROWS);
  expect(box.read('out.csv')).toBe('old');
  expect(fs.statSync(piece.staged[0].path).mode & 0o007).toBe(0);
  await publish('csvWriter', { path: 'out.csv' }, [piece]);
  expect([box.read('out.csv'), fs.statSync(box.path('out.csv')).mode & 0o777]).toEqual(['id\na\nb\n', 0o640]);
  expect(listing(box.folder)).toEqual(['out.csv']);
});

// On Windows, making a link to a file takes a privilege.
test.skipIf(ON_WINDOWS)('a link is followed, even to a file that is not there yet', async () => {
  const { box, write } = harness();
  fs.symlinkSync('real/out.csv', box.path('link.csv'));
  await write('csvWriter', { path: 'link.csv' }, ROWS);
  expect([box.read('real/out.csv'), fs.lstatSync(box.path('link.csv')).isSymbolicLink()]).toEqual(['id\na\nb\n', true]);
});

test('the longest name that a disk takes will do', async () => {
  const { box, write } = harness();
  const path = `${'王'.repeat(83)}.gz`;
  await write('csvWriter', { path }, ROWS);
  expect(gunzipSync(box.bytes(path)).toString()).toBe('id\na\nb\n');
});

test('a gzip output of several blocks is one member, with the checksum and length of all', async () => {
  const { box, write } = harness();
  const rows = Array.from({ length: 3000 }, (_, id) => ({ id: `${id} ${`é${id % 97}`.repeat(300)}` }));
  await write('csvWriter', { path: 'out.csv.gz' }, rows);
  const text = Buffer.from(`id\n${rows.map(({ id }) => `${id}\n`).join('')}`);
  const packed = box.bytes('out.csv.gz');
  expect(text.length).toBeGreaterThan(3 << 20);
  expect(gunzipSync(packed).equals(text)).toBe(true);
  expect(packed.readUInt32LE(packed.length - 4)).toBe(text.length);
});

test('a target that cannot be replaced fails on opening', async () => {
  const { create } = harness({ 'out.csv': 'old', 'folder/x': '' });
  const open = async (path) => (await create('csvWriter', { path })).open(null, null);
  expect(await failureOf(open('folder'))).toMatch(/This is a folder/);
  // Windows has no error of its own for this.
  expect(await failureOf(open('out.csv/x.csv'))).toMatch(ON_WINDOWS ? /out\.csv/ : /is a file, not a folder/);
  failing('openSync', 'EBUSY');
  expect(await failureOf(open('out.csv'))).toMatch(/out\.csv: The file is in use/);
});

test('after a full disk nothing is reported durable, even with room again', async () => {
  const writer = await harness().create('csvWriter', { path: 'out.csv' });
  await writer.open(null, null);
  writer.writeItems(ROWS);
  writer.mark();
  const full = failing('writeSync', 'ENOSPC');
  expect(await failureOf(writer.seal())).toMatch(/The disk is full/);
  full.mockRestore();
  expect(await failureOf(writer.seal())).toMatch(/The disk is full/);
  await writer.close();
});

test('a header that is corrected before the first row is written anew', async () => {
  const { box, create, stage, publish } = harness();
  const writer = await create('csvWriter', { path: 'out.csv' });
  await writer.open(await stage('csvWriter', { path: 'out.csv' }, [], new Columns(['idd'])), new Columns(['id']));
  await publish('csvWriter', { path: 'out.csv' }, [await writer.seal()]);
  await writer.close();
  expect(box.read('out.csv')).toBe('id\n');
});

test('a further column fails, and is never dropped', async () => {
  const failure = await failureOf(harness().write('csvWriter', { path: 'out.csv' }, [...ROWS, { id: 'c', note: 'x' }]));
  expect(failure).toMatch(/The column "note" is not among those of the first rows \(id\)/);
});

describe("a later partition whose first rows lack some of the output's columns", () => {
  const first = [{ key: 'k', id: '1', note: 'a,b', more: '1.5' }];
  const later = [
    { key: 'k', id: '2' },
    { id: '3', key: 'l', more: '2.5' },
    { key: 'k', id: '4' },
    { key: 'k', note: 'x\ny', id: '5' },
  ];
  const inPartition = { partition: { index: 1 }, stagingTag: 'second' };

  test.each([
    ['csvWriter', 'out.csv', ['out.csv']],
    ['csvWriter', '{key}.csv', ['k.csv', 'l.csv']],
    ['excelWriter', 'out.xlsx', ['out.xlsx']],
    ['parquetWriter', 'out.parquet', ['out.parquet']],
  ])('gives the bytes of a serial run, also if it is resumed and rewound: %s to %s', async (ref, path, outputs) => {
    const { box, create, stage, publish, write } = harness();
    await write(ref, { path }, [...first, ...later]);
    const serial = outputs.map(box.bytes);
    const pieces = [
      await stage(ref, { path }, first),
      await stage(ref, { path }, later.slice(0, 2), null, inPartition),
    ];
    const resumed = await create(ref, { path }, inPartition);
    await resumed.open(pieces[1], null);
    resumed.writeItems([{ key: 'k', undone: 'x' }]);
    resumed.rewind();
    resumed.writeItems(later.slice(2));
    resumed.mark();
    pieces[1] = stored(await resumed.seal());
    await resumed.close();
    await publish(ref, { path }, pieces);
    expect(outputs.map(box.bytes)).toEqual(serial);
  });

  test.each(['out.csv', '{key}.csv'])('still fails at a column that %s has no place for', async (path) => {
    const { read, stage, publish } = harness({ 'in.csv': 'key,other\n\nk,x\n' });
    const items = [...later, ...(await read('csvReader', { path: 'in.csv' })).rows];
    const pieces = [
      await stage('csvWriter', { path }, first),
      await stage('csvWriter', { path }, items, null, inPartition),
    ];
    expect(await failureOf(publish('csvWriter', { path }, pieces))).toMatch(
      /in\.csv, line 3: The column "other" is not/,
    );
  });
});

describe('encodings', () => {
  test.each([
    [{ encoding: 'utf-16' }, 'fffee9000a00'],
    [{ encoding: 'utf-16be' }, '00e9000a'],
    [{ encoding: 'utf-16be', byteOrderMark: 'true' }, 'feff00e9000a'],
    [{ encoding: 'windows-1252', dialect: 'excel' }, 'e90d0a'],
    [{ byteOrderMark: 'true' }, 'efbbbfc3a90a'],
  ])('%j', async (properties, hex) => {
    const { box, write } = harness();
    await write('csvWriter', { path: 'out.csv', header: 'false', ...properties }, [{ id: 'é' }]);
    expect(box.bytes('out.csv').toString('hex')).toBe(hex);
  });

  test('a character that does not fit rejects its own row, and nothing of the chunk is written', async () => {
    const { box, create, publish } = harness();
    const properties = { path: 'out.csv', encoding: 'latin1' };
    const writer = await create('csvWriter', properties);
    await writer.open(null, null);
    expect(() => writer.writeItems([{ x: 'é' }, { x: '王' }])).toThrow(
      expect.objectContaining({ name: 'ConversionError', itemIndex: 1, message: expect.stringContaining('"王"') }),
    );
    writer.writeItems(ROWS);
    writer.mark();
    await publish('csvWriter', properties, [await writer.seal()]);
    await writer.close();
    expect(box.read('out.csv')).toBe('id\na\nb\n');
  });
});

describe('one file for each value', () => {
  test('names are safe and distinct', async () => {
    const names = {
      North: 'North',
      north: 'north~2',
      'north~2': 'north~2~2',
      '': '(blank)',
      '../up': '%2E.%2Fup',
      'a:b%': 'a%3Ab%25',
      NUL: '%4EUL',
      'Zürich ': 'Zürich%20',
      ['x'.repeat(300)]: 'x'.repeat(120),
      ['x'.repeat(301)]: `${'x'.repeat(120)}~2`,
    };
    const { box, write } = harness();
    await write(
      'csvWriter',
      { path: 'out/{Region}.csv', header: 'false' },
      Object.keys(names).map((region, id) => ({ id, region })),
    );
    expect(listing(box.path('out'))).toHaveLength(10);
    Object.entries(names).forEach(([value, name], id) => expect(box.read(`out/${name}.csv`)).toBe(`${id},${value}\n`));
  });

  test('rows keep their order, also past what is held in memory', async () => {
    const { box, write } = harness();
    const rows = Array.from({ length: 600 }, (_, id) => ({ a: id % 2, b: id % 3, text: String(id).padEnd(40_000) }));
    const publications = await write('csvWriter', { path: '{a}/{b}.csv' }, rows);
    expect(publications.map((publication) => publication.rows)).toEqual(Array(6).fill(100));
    const lines = rows.filter(({ a, b }) => a === 1 && b === 2).map(({ text }) => `1,2,${text}\n`);
    expect(box.read('1/2.csv') === `a,b,text\n${lines.join('')}`).toBe(true);
  });

  test('an unknown column, too many values and a value that names the input each fail', async () => {
    const { box, write } = harness(
      { 'a.csv': 'input' },
      { declaredFiles: () => [{ step: 'step', direction: 'input', path: box.path('a.csv') }] },
    );
    const many = Array.from({ length: 10_001 }, (_, id) => ({ id }));
    expect(await failureOf(write('csvWriter', { path: '{idd}.csv' }, ROWS))).toMatch(
      /no column "idd".*Did you mean "id"/,
    );
    expect(await failureOf(write('csvWriter', { path: '{id}.csv' }, many))).toMatch(/more than 10000 files/);
    expect(await failureOf(write('csvWriter', { path: '{id}.csv' }, ROWS))).toMatch(/written over this input/);
    expect(box.read('a.csv')).toBe('input');
  });
});
