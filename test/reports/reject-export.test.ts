import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { tableOf, workbookBytes } from '../../engine/artifacts/formats/excel/write-workbook.ts';
import { artifact, given, hosted, jsl } from '../support/hosted.ts';

/** A step that rejects the rows whose `qty` is no number, and writes the others to `<id>.out.csv`. */
function step(id, reader, properties, { next = '', partition = '' } = {}) {
  return `<step id="${id}" ${next && `next="${next}"`}><chunk item-count="1" skip-limit="${given('skips')}">
    ${artifact('reader', reader, properties)}
    ${artifact('processor', 'transform', { select: 'name, qty * 2 as twice' })}
    ${artifact('writer', 'csvWriter', { path: `${id}.out.csv` })}
    <skippable-exception-classes><include class="DataError"/></skippable-exception-classes>
  </chunk>${partition}</step>`;
}

const ROWS = [
  ['Zoë', '1'],
  ['Åsa', 'x'],
  ['Bob', '3'],
  ['Eve', 'y'],
];
const lines = (rows, line, between = '') => rows.map(line).join(between);
const object = ([name, qty]) => `{"name": "${name}", "qty": "${qty}"}`;
const semicolons = (rows) => `Stock;\r\n\r\nname;qty\r\n${lines(rows, (row) => `${row.join(';')}\r\n`)}`;
const cells = (rows) => [['Stock'], [], ...[['name', 'qty'], ...rows].map((row) => ['', ...row])];

/** For each file: its reader, that reader's properties, and its content for some rows. */
const LAYOUTS = {
  'titled.csv': ['csvReader', {}, (rows) => `\uFEFF${semicolons(rows)}`],
  'western.csv': ['csvReader', { encoding: 'windows-1252' }, (rows) => iconv.encode(semicolons(rows), 'windows-1252')],
  'wide.txt': ['csvReader', {}, (rows) => Buffer.from(`\uFEFF${semicolons(rows)}`, 'utf16le')],
  'bare.csv': ['csvReader', { columns: 'name,qty' }, (rows) => lines(rows, (row) => `${row}\n`)],
  'fixed.dat': ['fixedWidthReader', { layout: 'name 4, qty 1' }, (rows) => lines(rows, (row) => `${row.join(' ')}\n`)],
  'each.jsonl': ['jsonReader', {}, (rows) => lines(rows, (row) => `${object(row)}\n`)],
  'nested.json': [
    'jsonReader',
    { records: 'rows' },
    (rows) => `{"note": "[", "rows": [\n  ${lines(rows, object, ',\n  ')}\n]}\n`,
  ],
  'tree.xml': [
    'xmlReader',
    { record: 'row' },
    (rows) =>
      `<?xml version="1.0"?>\n<a><b/><c d="/">\n${lines(rows, ([name, qty]) => ` <row name="${name}" qty="${qty}"/>\n`)}</c></a>\n`,
  ],
  'book.xlsx': [
    'excelReader',
    { sheet: 'March', range: 'B3:C' },
    (rows) => buffer(workbookBytes([tableOf('March', null, () => cells(rows))])),
  ],
};

test("rejects come out in each input's own layout, even once it is gone, and can be fixed and fed back", async () => {
  const names = Object.keys(LAYOUTS);
  const steps = names.map((name, index) =>
    step(name, LAYOUTS[name][0], { path: name, ...LAYOUTS[name][1] }, { next: names[index + 1] }),
  );
  const box = await hosted({ 'all.xml': jsl('all', steps.join('')) });
  for (const name of names) box.write(name, await LAYOUTS[name][2](ROWS));
  expect(await box.run('all.xml')).toMatchObject({ status: 'COMPLETED', failures: [] });
  names.forEach(box.remove);

  const { body: saved } = await box.json('rejects', '1', '--out');
  expect(saved).toEqual(names.map((name) => ({ file: box.path(name.replace('.', '-rejects.')), step: name, rows: 2 })));
  for (const { file, step: name } of saved) {
    const expected = Buffer.from(await LAYOUTS[name][2]([ROWS[1], ROWS[3]]));
    if (!name.endsWith('.xlsx')) expect(box.bytes(file).toString('latin1'), name).toBe(expected.toString('latin1'));
    fs.copyFileSync(file, box.path(name));
  }

  box.write('all.xml', box.read('all.xml').replaceAll('qty * 2', 'upper(qty)'));
  expect(await box.run('all.xml')).toMatchObject({ status: 'COMPLETED', failures: [] });
  for (const name of names) expect(box.read(`${name}.out.csv`), name).toBe('name,twice\nÅsa,X\nEve,Y\n');
});

test('the header is found by a resumed step and by a partition that starts in mid-file', async () => {
  const content = `name,qty\n${'Ann,1\n'.repeat(400_000)}"B\nob",x\n`;
  const partition = `<partition>${artifact('mapper', 'fileRanges', { partitions: '2' })}</partition>`;
  const box = await hosted({
    'short.csv': 'name,qty\nAnn,1\n"B\nob",x\n',
    'long.csv': content,
    'short.xml': jsl('short', step('one', 'csvReader', { path: 'short.csv' })),
    'long.xml': jsl(
      'long',
      step('one', 'csvReader', { path: 'long.csv' }, { partition }).replace('item-count="1"', ''),
    ),
  });
  expect((await box.run('short.xml', { skips: '0' })).status).toBe('FAILED');
  const parallel = await box.run('long.xml');
  expect(parallel.steps[0].partitions.map(({ account }) => account.rejected)).toEqual([0, 1]);
  for (const { executionId } of [await box.restart(1, { skips: '1' }), parallel]) {
    await box.call('exportRejects', { executionId, file: box.path('fix.csv') });
    expect(box.read('fix.csv')).toBe('name,qty\n"B\nob",x\n');
  }
});

test('inputs share a file only if they share a header, and no file is replaced unasked', async () => {
  const box = await hosted({
    'in/a.csv.gz': gzipSync('name,qty\nAnn,x\n'),
    'in/b.csv.gz': gzipSync('qty,name\ny,Bob\n'),
    'in/c.csv.gz': gzipSync('name,qty\nCy,z\n'),
    'many.xml': jsl('many', step('one', 'csvReader', { path: 'in/*.gz' })),
    'fix.csv': 'corrections',
  });
  const { executionId } = await box.run('many.xml');
  const save = (name) => box.call('exportRejects', { executionId, file: box.path(name) });
  expect((await save('fix.csv.gz')).map(({ file }) => file)).toEqual(['fix.csv.gz', 'fix-2.csv'].map(box.path));
  expect(gunzipSync(box.bytes('fix.csv.gz')).toString()).toBe('name,qty\nAnn,x\nCy,z\n');
  expect([box.read('fix-2.csv'), box.read('fix.csv')]).toEqual(['qty,name\ny,Bob\n', 'corrections']);
  await expect(save('in/a.csv.gz')).rejects.toThrow('The run read or wrote this file.');
  await expect(save('fix.xlsx')).rejects.toThrow('did not come from a workbook');
});

test("rows of Parquet, a query and a user's reader are saved as JSON Lines", async () => {
  const parquet = artifact('batchlet', 'sql', { query: "from 'in.csv'", path: 'in.parquet' });
  const steps = [
    `<step id="make" next="columns">${parquet}</step>`,
    step('columns', 'parquetReader', { path: 'in.parquet' }, { next: 'query' }),
    step('query', 'sqlReader', { query: "from 'in.csv'" }, { next: 'own' }),
    step('own', 'Own', {}),
  ];
  const box = await hosted({
    'in.csv': 'name,qty\n007,x\n',
    'all.xml': jsl('all', steps.join('')),
    'artifacts/Own.mjs': `export default class {
      items = [{ name: '007', qty: 'x' }];
      readItem() { return this.items.pop() ?? null; }
    }`,
  });
  const { executionId } = await box.run('all.xml');
  const { body: saved } = await box.json('rejects', '1', '--out');
  const names = ['in-rejects.jsonl', 'query-rejects.jsonl', 'own-rejects.jsonl'];
  expect(saved.map(({ file }) => file)).toEqual(names.map(box.path));
  for (const name of names) expect(box.read(name)).toBe('{"name":"007","qty":"x"}\n');
  await expect(box.call('exportRejects', { executionId, file: box.path('fix.parquet') })).rejects.toThrow('.jsonl');
});
