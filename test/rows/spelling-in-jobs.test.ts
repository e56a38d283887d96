import { expect, test } from 'vitest';
import { sheetsOf } from '../artifacts/formats/excel/workbooks.ts';
import { harness } from '../artifacts/harness.ts';
import { artifact, hosted } from '../support/hosted.ts';

const GERMAN = 'id;amt;zip;2025;due\n1;2,50;12345;x;13/04/2026\n2;1.234;54321;y;03/04/2026\n';
const AMERICAN = 'id,qty,ordered\n1,1.0,01/31/2026\n2,1.0,02/15/2026\n';
const select = (list) => artifact('processor', 'transform', { select: list });

async function run(files, { from = {}, processor = '', ref = 'excelWriter', to, after = '' }) {
  const reader = artifact('reader', 'csvReader', { path: 'in.csv', ...from });
  const work = `<chunk>${reader}${processor}${artifact('writer', ref, to ?? { path: 'out.xlsx' })}</chunk>`;
  const box = await hosted({ 'j.xml': `<job id="j"><step id="s">${work}${after}</step></job>`, ...files });
  expect((await box.run('j.xml')).failures).toEqual([]);
  return box;
}

/** The rows of the workbook, each cell as `kind text`. */
async function cellsOf(box) {
  const rows = (await sheetsOf(box.path('out.xlsx'))).s.slice(1);
  return rows.map(({ texts, kinds }) => texts.map((text, at) => `${kinds[at]} ${text}`));
}

const [AMT, DUE] = ['amt', 'due'].map((column) => `lookup('prices.csv', id, id, ${column})`);

test('a looked-up cell is spelled as its own file is', async () => {
  const processor = select(`${AMT} as amt, ${DUE} as due, trim(amt) * qty as total, if(id = 2, amt, 0) as chosen`);
  expect(await cellsOf(await run({ 'in.csv': AMERICAN, 'prices.csv': GERMAN }, { processor }))).toEqual([
    ['number 2.50', 'date 2026-04-13', 'number 2.5', 'number 0'],
    ['text 1.234', 'date 2026-04-03', 'number 1234', 'text 1.234'],
  ]);
});

test('Parquet does not take a looked-up 1.234 from a file with decimal commas for a fraction', async () => {
  const files = { 'in.csv': 'id,qty\n2,1.5\n', 'prices.csv': GERMAN };
  const box = await run(files, {
    processor: select(`${AMT} as amt`),
    ref: 'parquetWriter',
    to: { path: 'out.parquet' },
  });
  const { rows } = await harness().read('parquetReader', { path: box.path('out.parquet') });
  expect(rows.map((row) => [row.text(0), row.kind(0)])).toEqual([['1.234', 'text']]);
});

test('a template reads each cell in its own spelling', async () => {
  const processor = select(`${AMT} as amt, qty`);
  const to = { path: 'out.txt', format: '%.1f %.1f' };
  const box = await run({ 'in.csv': AMERICAN, 'prices.csv': GERMAN }, { processor, ref: 'lineWriter', to });
  expect(box.read('out.txt')).toBe('2.5 1.0\n1234.0 1.0\n');
});

test.each([
  ['the row', 'processItem(row) { return row; }'],
  ['a copy', 'async processItem(row) { return { ...row }; }'],
])("a user's processor that returns %s changes no spelling, declared type or order", async (_, method) => {
  const files = { 'in.csv': GERMAN, 'artifacts/Same.mjs': `export default class { ${method} }` };
  const from = { types: 'zip text' };
  const without = await run(files, { from });
  const processed = await run(files, { from, processor: '<processor ref="Same"/>' });
  expect((await cellsOf(processed))[1]).toEqual(['number 2', 'text 1.234', 'text 54321', 'text y', 'date 2026-04-03']);
  expect(processed.bytes('out.xlsx')).toEqual(without.bytes('out.xlsx'));
});

test("text that a user's processor prints has a decimal point, and its own types hold", async () => {
  const made =
    'return { renamed: row.amt, printed: (row.id / 8).toFixed(3), zip: Number(row.zip), keys: Reflect.ownKeys(row).length };';
  const files = { 'in.csv': GERMAN, 'artifacts/Own.mjs': `export default class { processItem(row) { ${made} } }` };
  expect(await cellsOf(await run(files, { from: { types: 'zip text' }, processor: '<processor ref="Own"/>' }))).toEqual(
    [
      ['number 2.50', 'number 0.125', 'number 12345', 'number 5'],
      ['text 1.234', 'number 0.250', 'number 54321', 'number 5'],
    ],
  );
});

test('partitions whose files order their columns differently give the workbook of a serial run', async () => {
  const files = { 'in/1.csv': 'id;amt\n1;2,50\n2;1.234\n', 'in/2.csv': 'amt;id\n2,50;3\n1.234;4\n' };
  const from = { path: 'in/*.csv' };
  const partitioned = await run(files, { from, after: '<partition><mapper ref="eachFile"/></partition>' });
  expect(partitioned.bytes('out.xlsx')).toEqual((await run(files, { from })).bytes('out.xlsx'));
});

test("a transform after a user's processor, in a Spring composite, still knows the file's spelling", async () => {
  const bean = (id, name, values) =>
    `<bean id="${id}" class="${name}">${Object.entries(values)
      .map(([key, value]) => `<property name="${key}" value="${value}"/>`)
      .join('')}</bean>`;
  const box = await hosted({
    'in.csv': GERMAN,
    'artifacts/Copy.mjs': `export default class { processItem(row) { return { ...row, rate: '1.005' }; } }`,
    'j.xml': `<beans xmlns="http://www.springframework.org/schema/beans" xmlns:batch="http://www.springframework.org/schema/batch">
      <batch:job id="j"><batch:step id="s"><batch:tasklet>
        <batch:chunk reader="in" processor="both" writer="out" commit-interval="10"/>
      </batch:tasklet></batch:step></batch:job>
      ${bean('in', 'csvReader', { path: 'in.csv' })}${bean('out', 'csvWriter', { path: 'out.csv' })}
      <bean id="both" class="org.springframework.batch.item.support.CompositeItemProcessor">
        <property name="delegates"><list>
          <bean class="Copy"/>${bean('total', 'transform', { select: 'id, [2025], amt * rate as total' })}
        </list></property>
      </bean>
    </beans>`,
  });
  expect((await box.run('j.xml')).failures).toEqual([]);
  expect(box.read('out.csv')).toBe('id,2025,total\n1,x,2.5125\n2,y,1240.17\n');
});

test("thousands separators in a file with decimal points are read after a user's processor too", async () => {
  const files = {
    'in.csv': 'id,amt\n1,"1,200.50"\n',
    'artifacts/Same.mjs': 'export default class { processItem(row) { return row; } }',
  };
  expect(await cellsOf(await run(files, { processor: '<processor ref="Same"/>' }))).toEqual([
    ['number 1', 'number 1200.50'],
  ]);
});

test("text that a user's processor prints is not taken for a part of a longer number", async () => {
  const code = `export default class { processItem({ kg }) { return { point: kg.replace(',', '.') }; } }`;
  const files = { 'in.csv': 'kg;stock\n1,250;11.250\n2,5;7\n', 'artifacts/Own.mjs': code };
  const box = await run(files, { processor: '<processor ref="Own"/>' });
  expect(await cellsOf(box)).toEqual([['number 1.250'], ['number 2.5']]);
});
