import fs from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { tableOf, workbookBytes } from '../../../../engine/artifacts/formats/excel/write-workbook.ts';
import { sandbox } from '../../../support/sandbox.ts';
import { failureOf, harness } from '../../harness.ts';
import { writerRestarts } from '../../restart-suite.ts';
import { partOf, sheetsOf, textsIn, workbookOf } from './workbooks.ts';

const OUT = { path: 'out.xlsx' };

async function written(items) {
  const h = harness();
  await h.write('excelWriter', OUT, items);
  return h.box.path('out.xlsx');
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe('cells', () => {
  const KEPT = {
    number: ['0', '-12', '1200.50', '0.000001', '123456789012345', '1.000000000000000'],
    date: ['2024-01-31', '1900-03-01', '9999-12-31'],
    datetime: ['2024-01-31T09:30:00', '2024-01-31T00:00:00', '2024-01-31T23:59:59.999'],
    text: [
      '007',
      '12345678901234567890',
      '1234567890123456',
      '0.12345678901234567',
      '1e5',
      '+1',
      '-0',
      '1.',
      ' 1',
      'true',
      '2024-02-30',
      '1899-12-31',
      '0024-01-01',
      '2024-01-31T24:00:00',
      '2024-01-31T09:30:00+01:00',
      '03/04/2026',
      '=1+1',
      '@SUM(A1)',
      ' a ',
      'a\r\nb\t',
      '<&">',
      '\0\x1f\uffff',
      '\ud800',
      '_x0041_',
      '😀',
      'x'.repeat(32_767),
    ],
  };

  test.each(Object.entries(KEPT))('text is written as %s where that loses nothing', async (kind, texts) => {
    const { step } = await sheetsOf(await written(texts.map((v) => ({ v }))));
    expect(step.slice(1).map((row) => [row.texts[0], row.kinds[0]])).toEqual(texts.map((text) => [text, kind]));
  });

  test("a user's values keep their kinds", async () => {
    const item = { n: 1 / 3, big: 2n ** 70n, yes: true, day: new Date('2024-01-31'), none: null, list: [1, 'a'] };
    const { step } = await sheetsOf(await written([item]));
    expect(step[1].texts).toEqual([
      '0.3333333333333333',
      '1180591620717411303424',
      'true',
      '2024-01-31',
      '',
      '[1,"a"]',
    ]);
    expect(step[1].kinds).toEqual(['number', 'text', 'boolean', 'date', 'null', 'text']);
  });

  test("a file's own spelling settles its numbers and dates, and a column declared as text stays text", async () => {
    const h = harness({ 'in.csv': 'a;b;c;d\n1.200,50;1.234;31.01.2024;12\n' });
    await h.write('excelWriter', OUT, (await h.read('csvReader', { path: 'in.csv', types: 'd text' })).rows);
    expect((await sheetsOf(h.box.path('out.xlsx'))).step[1]).toMatchObject({
      texts: ['1200.50', '1.234', '2024-01-31', '12'],
      kinds: ['number', 'text', 'date', 'text'],
    });
  });

  test('an over-long cell is rejected singly, by name', async () => {
    await expect(written([{ note: 'a' }, { note: 'x'.repeat(32_768) }])).rejects.toMatchObject({
      name: 'ConversionError',
      itemIndex: 1,
      message: expect.stringContaining('"note" has 32768 characters'),
    });
  });
});

test('a sheet has a frozen header, a filter and fitting widths, and holds no formula', async () => {
  const xml = await partOf(await written([{ id: '=1+1', note: 'x'.repeat(30) }]), 'xl/worksheets/sheet1.xml');
  expect(xml).toContain('state="frozen"');
  expect(xml).toContain('<autoFilter ref="A1:B2"/>');
  expect([...xml.matchAll(/ width="(\d+)"/g)].map((match) => match[1])).toEqual(['8', '32']);
  expect(xml).toMatch(/t="inlineStr"><is><t>=1\+1</);
});

test('the bytes depend on neither the clock nor the time zone', async () => {
  const { folder } = sandbox();
  const bytesIn = async (zone, now) => {
    vi.stubEnv('TZ', zone);
    vi.useFakeTimers({ now, toFake: ['Date'] });
    vi.resetModules();
    const fresh = await import('../../../../engine/artifacts/formats/excel/write-workbook.ts');
    const rows = () => [['2024-01-31', new Date(1e12)]];
    await fs.promises.writeFile(`${folder}/out`, fresh.workbookBytes([fresh.tableOf('S', ['a', 'b'], rows)]));
    return fs.readFileSync(`${folder}/out`);
  };
  expect(await bytesIn('Pacific/Kiritimati', 1e12)).toEqual(await bytesIn('America/Los_Angeles', 2e12));
});

test('a table goes on over further sheets, each with the header', async () => {
  const path = sandbox().path('out.xlsx');
  await fs.promises.writeFile(path, workbookBytes([tableOf('a/b', ['n'], () => [[1], [2], [3], [4]])], 3));
  expect(await textsIn(path)).toEqual({ a_b: [['n'], ['1'], ['2']], 'a_b (2)': [['n'], ['3'], ['4']] });
});

test('more rows than a sheet holds are all read back, and their sheets can be replaced', async () => {
  const h = harness();
  await h.write('excelWriter', OUT, [...Array(1_048_574).fill({ n: null }), { n: 1 }, { n: 2 }, { n: 3 }]);
  const { rows } = await h.read('excelReader', OUT);
  expect(rows.map((row) => [row.text(0), row.origin().line])).toEqual([
    ['1', 1_048_576],
    ['2', 2],
    ['3', 3],
  ]);
  expect(rows[2].origin().file).toMatch(/\[step \(2\)\]$/);
  await h.write('excelWriter', OUT, [{ n: 1 }]);
  expect(await textsIn(h.box.path('out.xlsx'))).toEqual({ step: [['n'], ['1']] });
});

test('partitions whose columns come in another order join into the serial bytes', async () => {
  const first = { a: '<007>', b: '1.50', c: '2024-01-31', d: true, e: '2024-01-31T09:30:00', f: null };
  const second = Object.fromEntries(Object.entries(first).reverse());
  const h = harness();
  const pieces = [first, second].map((item, index) =>
    h.stage('excelWriter', OUT, [item], null, { partition: { index } }),
  );
  await h.publish('excelWriter', OUT, await Promise.all(pieces));
  expect(h.box.bytes('out.xlsx')).toEqual(fs.readFileSync(await written([first, second])));
});

test.each([
  ['a sheet that this job does not write: "Mine"', () => workbookOf({ step: [], Mine: [['x']] })],
  ['a sheet that this job does not write: "step (2)"', () => workbookOf({ step: [['x']], 'step (2)': [['x']] })],
  ['may hold sheets that this job does not write', () => Buffer.from('d0cf11e0a1b11ae1', 'hex')],
])('a workbook that is there first, or appears meanwhile, is kept: %s', async (cause, bytes) => {
  const h = harness();
  const piece = await h.stage('excelWriter', OUT, [{ n: 1 }]);
  const before = await bytes();
  h.box.write('out.xlsx', before);
  expect(await failureOf(h.publish('excelWriter', OUT, [piece]))).toContain(cause);
  expect(await failureOf(h.stage('excelWriter', OUT, []))).toContain(cause);
  expect(h.box.bytes('out.xlsx')).toEqual(before);
});

const FAIL_FIRST_RENAME = `const fs = require('node:fs');
const rename = fs.renameSync;
fs.renameSync = (from, to) => {
  if (!to.endsWith('.xlsx')) return rename(from, to);
  fs.renameSync = rename;
  throw Object.assign(new Error('EIO'), { code: 'EIO' });
};`;

describe('several steps fill one workbook', () => {
  const step = (id, next = '') => `<step id="${id}" ${next && `next="${next}"`}><chunk item-count="2">
    <reader ref="csvReader"><properties><property name="path" value="${id}.csv"/><property name="types" value="n decimal"/></properties></reader>
    <writer ref="excelWriter"><properties><property name="path" value="out.xlsx"/></properties></writer>
  </chunk></step>`;
  const job = (body) => `<job id="book" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">${body}</job>`;
  const FILES = {
    'serial.xml': job(step('z', 'b') + step('b', 'c') + step('c')),
    'split.xml': job(
      `<split id="all">${['z', 'b', 'c'].map((id) => `<flow id="f${id}">${step(id)}</flow>`).join('')}</split>`,
    ),
    'z.csv': 'id,n,day\n007,1.50,2024-01-31\n',
    'b.csv': 'n\n1\n2\n3\n',
    'c.csv': 'n,note\n',
  };

  test('to the same bytes in turn, after a resume, and at once', async () => {
    const [whole, resumed, split] = [sandbox(FILES), sandbox({ ...FILES, 'b.csv': 'n\n1\n2\nx\n' }), sandbox(FILES)];
    expect((await whole.stepwell('run', 'serial.xml')).code).toBe(0);
    expect(Object.entries(await textsIn(whole.path('out.xlsx')))).toEqual([
      [
        'z',
        [
          ['id', 'n', 'day'],
          ['007', '1.50', '2024-01-31'],
        ],
      ],
      ['b', [['n'], ['1'], ['2'], ['3']]],
      ['c', [['n', 'note']]],
    ]);

    expect((await resumed.stepwell('run', 'serial.xml')).code).toBe(1);
    resumed.write('b.csv', FILES['b.csv']);
    expect((await resumed.stepwell('restart', '1')).code).toBe(0);
    expect(resumed.bytes('out.xlsx')).toEqual(whole.bytes('out.xlsx'));

    expect((await split.stepwell('run', 'split.xml')).code).toBe(0);
    expect(split.bytes('out.xlsx')).toEqual(whole.bytes('out.xlsx'));
  });

  test('a sheet waits for an earlier one that could not be put in place', async () => {
    const goOn = step('z').replace('</step>', '<next on="*" to="b"/></step>');
    const box = sandbox({ ...FILES, 'job.xml': job(goOn + step('b')), 'fail-once.cjs': FAIL_FIRST_RENAME });
    const first = await box.start(['run', 'job.xml'], { NODE_OPTIONS: `--require ${box.path('fail-once.cjs')}` }).ended;
    expect(first.stdout + first.stderr).toContain('Step "z" has yet to put its version of this file in place');
    expect((await box.stepwell('restart', '1')).code).toBe(0);
    expect(Object.keys(await textsIn(box.path('out.xlsx')))).toEqual(['z', 'b']);
  });
});

writerRestarts('excelWriter', 'excelWriter', OUT);
writerRestarts('excelWriter by value', 'excelWriter', { path: 'out/{group}.xlsx', sheet: 'Rows' });
