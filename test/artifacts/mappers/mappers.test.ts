import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DataError } from '../../../engine/errors.ts';
import { table } from '../formats/csv/generated.ts';
import { failureOf, harness, stored, textsOf } from '../harness.ts';

async function planOf(h, ref, properties, reader, readerRef = 'csvReader') {
  const stepReader = reader ? { ref: readerRef, properties: reader, place: {} } : null;
  return stored(await (await h.create(ref, properties, { stepReader })).mapPartitions());
}

async function readParts(h, plan, reader, ref = 'csvReader') {
  const parts = [];
  for (const [index, share] of plan.shares.entries())
    parts.push(await h.read(ref, reader, { partition: { index, share } }));
  return parts;
}

const described = (entries) =>
  entries.map((entry) => (entry instanceof DataError ? [entry.place, entry.raw] : [entry.origin(), textsOf(entry)]));

/** Checks that the partitions together see what one reader sees, and gives their number. */
async function partitionsLikeSerial(h, reader, partitions, ref = 'csvReader') {
  const plan = await planOf(h, 'fileRanges', { partitions: String(partitions) }, reader, ref);
  const parts = await readParts(h, plan, reader, ref);
  const serial = await h.read(ref, reader);
  expect(described(parts.flatMap(({ entries }) => entries))).toEqual(described(serial.entries));
  const passedOver = {};
  for (const [kind, count] of parts.flatMap((part) => Object.entries(part.passedOver)))
    passedOver[kind] = (passedOver[kind] ?? 0) + count;
  expect(passedOver).toEqual(serial.passedOver);
  return plan.partitions;
}

const lines = (count, line) => Array.from({ length: count }, (_, id) => `${line(id)}\n`).join('');

describe('fileRanges', () => {
  test('generated files with quoted line breaks and stray quotes are cut only between records', async () => {
    const h = harness();
    let cuts = 0;
    await fc.assert(
      fc.asyncProperty(table(30), fc.integer({ min: 2, max: 9 }), async ({ content, delimiter }, partitions) => {
        h.box.write('in.csv', content);
        cuts += (await partitionsLikeSerial(h, { path: 'in.csv', delimiter, skipLines: '0' }, partitions)) - 1;
      }),
      { seed: 4180, numRuns: 80 },
    );
    expect(cuts).toBeGreaterThan(150);
  });

  test.each([
    ['no quotes', `id,n\n${lines(60, (id) => `${id},1`)}`, {}],
    ['cells that hold what looks like rows', `id,n\n${lines(30, (id) => `${id},"x\n1,2\n3,4\n5,6"`)}`, {}],
    ['an odd number of stray quotes', `id,n\n0,5" pipe\n${lines(60, (id) => `${id},"a\nb"`)}`, {}],
    [
      'a title, ragged rows and blank lines',
      `\uFEFFReport\n\nid;n\n${lines(60, (id) => ['1;2,5', 'bad', '', ';'][id % 4])}`,
      {},
    ],
    ['comments that hold quotes', `id,n\n${lines(60, (id) => (id % 3 ? `${id},1` : '#,"'))}`, { comment: '#' }],
    ['one column with empty values', `n\n${lines(90, (id) => (id % 3 ? '' : id))}`, {}],
    ['a totals row, then empty rows', `id,n\n${lines(60, (id) => `${id},2`)}Total,120\n${lines(80, () => ',')}`, {}],
    [
      'a totals row with long footnotes',
      `id,n\n${lines(60, (id) => `${id},2`)}Total,120\n${lines(3, () => 'x'.repeat(60))}`,
      {},
    ],
    ['a trailer', `id,n\n${lines(60, (id) => `${id},2`)}END,60\n`, { trailer: 'END,{count}' }],
  ])('%s', async (_, content, properties) => {
    const h = harness({ 'in.csv': content });
    for (const partitions of [2, 3, 7]) {
      expect(await partitionsLikeSerial(h, { path: 'in.csv', ...properties }, partitions)).toBeGreaterThan(1);
    }
  });

  const pattern = '^(?<id>\\d+) (?<text>.*)';
  const LOG = `\uFEFF${lines(90, (id) => [`${id} é`, '  at x', '', '# note', 'stray', `${id} b\r`, `${id} c\r${id} d`][id % 7])}`;
  const FIXED = `Report\nid  name\n--- ----\n${lines(90, (id) => ['123 Ann ', '', '1', '#', '456 Zoë \r'][id % 5])}`;
  const JSON_LINES = `${lines(90, (id) => [`{"id":${id}}`, '', '{"id":', '7', '{"ID":1}\r'][id % 5])}{"late":"é"}`;
  test.each([
    ['lineReader', { pattern }, LOG],
    ['lineReader', { pattern, unmatched: 'append', comment: '#' }, LOG],
    ['lineReader', { pattern, unmatched: 'append', keepBlankLines: 'true' }, LOG],
    ['lineReader', { pattern, unmatched: 'skip', skipLines: '50' }, LOG],
    ['lineReader', { pattern, comment: '#', trailer: 'END' }, `${LOG}END\n${lines(200, () => '#')}`],
    ['lineReader', { keepBlankLines: 'true' }, LOG],
    ['fixedWidthReader', { layout: 'id:4, name:4', comment: '#' }, FIXED],
    ['fixedWidthReader', { layout: 'id:4, name:4', skipLines: '40', trailer: 'END' }, `${FIXED}END${'\n'.repeat(300)}`],
    ['jsonReader', {}, JSON_LINES],
  ])('the parts of %s with %j are the serial run', async (ref, properties, content) => {
    const h = harness({ 'in.txt': content });
    for (const partitions of [2, 3, 7, 40]) {
      expect(await partitionsLikeSerial(h, { path: 'in.txt', ...properties }, partitions, ref)).toBeGreaterThan(1);
    }
  });

  test.each([
    ['jsonReader', {}, `[\n${lines(90, (id) => `{"id":${id}},`)}{"id":0}]`],
    ['lineReader', { pattern, unmatched: 'append' }, `1 trace\n${lines(90, () => '  at x')}`],
  ])('%s leaves whole a file whose lines start no records', async (ref, properties, content) => {
    expect(await partitionsLikeSerial(harness({ 'in.txt': content }), { path: 'in.txt', ...properties }, 4, ref)).toBe(
      1,
    );
  });

  test('an unclosed quote fails the partition that holds it, at its true line', async () => {
    const h = harness({ 'in.csv': `id,n\n${lines(90, (id) => (id === 40 ? '40,"open' : `${id},1`))}` });
    const plan = await planOf(h, 'fileRanges', { partitions: '3' }, { path: 'in.csv' });
    expect(plan.partitions).toBe(3);
    expect(await failureOf(readParts(h, plan, { path: 'in.csv' }))).toMatch(/line 42: A quote opens/);
  });

  const TEXT = `id,n\n${lines(50, (id) => `${id},1`)}`;
  test.each([
    ['a small file', { 'in.csv': TEXT }, { path: 'in.csv' }, {}],
    ['gzip', { 'in.csv.gz': gzipSync(TEXT) }, { path: 'in.csv.gz' }, { partitions: '4' }],
    ['UTF-16', { 'in.csv': Buffer.from(`\uFEFF${TEXT}`, 'utf16le') }, { path: 'in.csv' }, { partitions: '4' }],
    ['an empty file', { 'in.csv': '' }, { path: 'in.csv' }, { partitions: '4' }],
    ['a range of items', { 'in.csv': TEXT }, { path: 'in.csv', lastItem: '9' }, { partitions: '4' }],
  ])('%s gives one partition', async (_, files, reader, properties) => {
    expect((await planOf(harness(files), 'fileRanges', properties, reader)).partitions).toBe(1);
  });

  test('a pattern is shared out by runs of whole files', async () => {
    const h = harness(Object.fromEntries([...'abcdef'].map((name) => [`${name}.csv`, TEXT])));
    expect(await partitionsLikeSerial(h, { path: '*.csv' }, 3)).toBe(3);
  });

  test('a step with no built-in file reader is told so', async () => {
    expect(await failureOf(planOf(harness(), 'fileRanges', {}, null))).toMatch(/built-in file reader/);
  });
});

describe('eachFile', () => {
  const FILES = { 'in/north.csv': 'id,n\n1,"a,b"\n', 'in/south.csv': 'N;ID\nc;2\n;3\n', 'in/west.csv': 'id\n4\n' };

  test('files whose columns differ join into the serial output', async () => {
    const h = harness(FILES);
    const reader = { path: 'in/*.csv' };
    const parts = await readParts(h, await planOf(h, 'eachFile', {}, reader), reader);
    for (const path of ['out.csv', 'split/{id}.csv']) {
      const pieces = [];
      for (const [index, { rows, columns }] of parts.entries()) {
        pieces.push(await h.stage('csvWriter', { path }, rows, columns, { partition: { index } }));
      }
      await h.publish('csvWriter', { path }, pieces);
    }
    const serial = await h.read('csvReader', reader);
    await h.write('csvWriter', { path: 'serial.csv' }, serial.rows, serial.columns);
    expect(h.box.read('out.csv')).toBe('id,n\n1,"a,b"\n2,c\n3,\n4,\n');
    expect(h.box.read('serial.csv')).toBe(h.box.read('out.csv'));
    expect(h.box.read('split/2.csv')).toBe('id,n\n2,c\n');
  });

  test('with a path of its own it names each file in the plan, and watches them', async () => {
    const h = harness(FILES);
    const plan = await planOf(h, 'eachFile', { path: 'in/*.csv' }, null);
    const folder = h.box.path('in');
    expect(plan.partitionProperties[1]).toEqual({
      file: h.box.path('in/south.csv'),
      name: 'south',
      fileName: 'south.csv',
      folder,
      index: 1,
    });
    expect(plan.inputs).toHaveLength(3);
    expect(await failureOf(planOf(h, 'eachFile', { path: 'in/*.csv', expectFiles: '4' }, null))).toMatch(
      /is 3 .* expectFiles is 4/,
    );
  });
});
