import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { formula, kitchen, lookup } from './support.ts';

test('merges a folder, prices it from a workbook, and writes a file for each region', async () => {
  const box = await kitchen({
    'branches/a.csv': 'region,sku,qty\nNorth,007,2\nSouth,008,1\nSouth,999,1\n',
    'branches/b.csv': 'Branch B\nQty;SKU;Region\n1,5;008;North\n',
    'list.csv': 'sku,price\n007,1.25\n008,10\n',
  });
  const list = (await box.start('list.csv')).recipe;
  await box.cook({ ...list, output: { ...list.output, format: 'xlsx', name: 'prices' } });

  const { recipe } = await box.start('branches');
  recipe.columns.push(
    lookup('price', box.path('out/prices.xlsx'), 'sku', 'sku', { sheet: 'Result' }),
    formula('total', 'qty * price'),
  );
  recipe.output.splitBy = 'file:region';
  const trial = await box.call('tryRecipe', { recipe });
  expect(trial).toMatchObject({ passed: true, steps: [{ read: 4, rejects: [{ line: 4 }] }] });
  expect(box.exists('out/result-North.csv')).toBe(false);
  await box.cook(recipe);
  expect(box.read('out/result-North.csv')).toBe(
    'region,sku,qty,price,total\nNorth,007,2,1.25,2.5\nNorth,008,1.5,10,15\n',
  );
  expect((await box.call('planRecipeOutput', { recipe })).replaces).toHaveLength(2);
});

test('groups and sums as the preview did, with a bad value set aside', async () => {
  const box = await kitchen({
    'pay.csv': 'code;amount;day\n007;1,50;31.01.2026\n7;2;01.02.2026\n007;n/a;02.02.2026\n007;0,25;13.02.2026\n',
  });
  const { recipe } = await box.start('pay.csv');
  const total = (of, column) => ({ id: of, of, column: `file:${column}`, name: of });
  recipe.summary = { groups: ['file:code'], totals: [total('sum', 'amount'), total('max', 'day'), total('count')] };
  const { totals } = await box.shape(recipe);
  const run = await box.cook(recipe);
  expect(box.read('out/result.csv')).toBe('code,sum,max,count\n007,1.75,2026-02-13,2\n7,2.00,2026-02-01,1\n');
  expect([totals.columns, ...totals.rows]).toEqual(parse(box.read('out/result.csv')));
  expect(run.steps[0].account).toMatchObject({ in: 4, rejected: 1 });
});

test('names, values and paths stay text in formulas, SQL and XML', async () => {
  const names = ['a] , 1 as [b', 'say "$input" -- <&>', "#{jobParameters['input']}", 'case', 'two\nlines', '金额'];
  const value = "it's') or true or ('#{x};";
  const folder = "in;#{jobParameters['x']}&";
  const box = await kitchen({
    [`${folder}/odd.csv`]: stringify([names, [value, 'x', 'y', 'z', 'w', '5'], ['other', 'x', 'y', 'z', 'w', '6']]),
  });
  const { recipe } = await box.start(`${folder}/odd.csv`);
  recipe.filters = [{ id: 'f', column: recipe.columns[0].id, test: '=', value }];
  recipe.summary = {
    groups: recipe.columns.slice(0, 5).map(({ id }) => id),
    totals: [{ id: 't', of: 'sum', column: 'file:金额', name: '" from x; --' }],
  };
  await box.cook(recipe);
  expect(parse(box.read('out/result.csv'))).toEqual([
    [...names.slice(0, 5), '" from x; --'],
    [value, 'x', 'y', 'z', 'w', '5'],
  ]);
});

test('a looked-up number is converted, and a row that is filtered out needs no match', async () => {
  const box = await kitchen({ 'x.csv': 'sku,status\nA,ok\nZ,void\nB,ok\n', 'list.csv': 'sku;price\nA;1,5\nB;\n' });
  const { recipe } = await box.start('x.csv');
  recipe.columns.push(
    lookup('price', box.path('list.csv'), 'sku', 'sku', { type: 'decimal' }),
    formula('twice', 'price * 2'),
  );
  recipe.filters = [{ id: 'f', column: 'file:status', test: '=', value: 'OK' }];
  await box.cook({ ...recipe, badRows: 0 });
  expect(box.read('out/result.csv')).toBe('sku,status,price,twice\nA,ok,1.5,3\nB,ok,,\n');
});

test('a filter compares numbers and dates as such', async () => {
  const box = await kitchen({ 'x.csv': 'id,n,day\n1,9,2026-01-05\n2,10.50,2026-02-01\n3,,2026-03-01\n' });
  const { recipe } = await box.start('x.csv');
  for (const [column, test, value, ids] of [
    ['n', '>', '9,5', '2'],
    ['n', '=', '10.5', '2'],
    ['n', 'blank', '', '3'],
    ['day', '<=', '1 Feb 2026', '12'],
    ['day', 'lacks', '-02-', '13'],
  ]) {
    const { rows } = await box.shape({ ...recipe, filters: [{ id: 'f', column: `file:${column}`, test, value }] });
    expect(rows.flatMap(({ outcome, cells }) => (outcome === 'written' ? cells[0] : [])).join('')).toBe(ids);
  }
});

test('a saved job opens again, and replaces neither another job nor its own input', async () => {
  const box = await kitchen({ 'data/a.csv': 'id\n1\n' });
  const { recipe } = await box.start('data');
  recipe.output = { ...recipe.output, folder: box.path('data'), format: 'parquet' };
  await box.cook(recipe);
  expect((await box.start('data/result.parquet')).sample.rows[0].cells).toEqual(['1']);
  await expect(box.call('saveRecipe', { recipe })).rejects.toMatchObject({ code: 'name-taken' });

  const opened = await box.call('openRecipe', { job: 'data' });
  expect(opened).toMatchObject({ recipe, sourceEdited: false });
  const onInput = { ...opened.recipe, output: { ...recipe.output, format: 'csv', name: 'a' } };
  await expect(box.cook(onInput, 'data')).rejects.toThrow('which the job reads');

  const { source } = await box.call('job', { name: 'data' });
  await box.call('saveSource', { name: 'data', source: source.replace('1000', '50') });
  expect((await box.call('openRecipe', { job: 'data' })).sourceEdited).toBe(true);
  await box.call('trustPackage', { name: 'data', revoke: true });
  expect(await box.call('openRecipe', { job: 'data' })).toBeNull();
});

test('stepwell new writes a job that runs as it is, and never over a file', async () => {
  const box = sandbox({ 'bank 2026.csv': 'ref,due\n007,03/04/2026\n' });
  const { stdout } = await box.stepwell('new', 'bank 2026.csv', '--format', 'csv');
  expect(stdout).toContain('usualDateOrder=dmy for 2026-04-03');
  expect(stdout).toContain('stepwell run bank-2026.xml');
  expect((await box.stepwell('run', 'bank-2026.xml')).code).toBe(0);
  expect(box.read('bank 2026-result.csv')).toBe('ref,due\n007,03/04/2026\n');
  expect((await box.stepwell('new', 'bank 2026.csv', '--out', 'bank-2026.xml')).code).toBe(2);

  await box.stepwell('new', 'bank 2026.csv', 'dateFormat=dd/MM/yyyy', '--format', 'csv', '--library', '--name', 'b');
  await box.stepwell('run', 'b');
  expect(box.read('bank 2026-result-2.csv')).toBe('ref,due\n007,2026-04-03\n');
});

test('a later file in another encoding needs only a parameter, which the failure names', async () => {
  const legacy = (text) => Buffer.from(text, 'latin1');
  const box = await kitchen({ 'names.csv': 'id,name\n1,Zoë\n', 'towns.csv': legacy('id,town\n1,Köln\n') });
  const { recipe } = await box.start('names.csv');
  recipe.columns.push(lookup('town', box.path('towns.csv'), 'id', 'id', { encoding: 'windows-1252' }));
  const { job } = await box.call('saveRecipe', { recipe });
  const failureWith = async (parameters) => (await box.run(job, parameters)).failures[0]?.message;

  box.write('names.csv', legacy('id,name\n1,Zoë\n'));
  expect(await failureWith({})).toMatch(/names\.csv.* Set the parameter encoding to/);
  box.write('towns.csv', 'id,town\n1,Köln\n');
  expect(await failureWith({ encoding: 'windows-1252' })).toMatch(/towns\.csv.*the parameter lookupEncoding/);
  expect(await failureWith({ encoding: 'windows-1252', lookupEncoding: 'utf-8' })).toBeUndefined();
  expect(box.read('out/result.csv')).toBe('id,name,town\n1,Zoë,Köln\n');
});

test('an answer about one file does not outrank what another shows, and a job keeps what its file showed', async () => {
  const box = await kitchen({
    'in/open.csv': 'id,day\n1,05/04/2026\n',
    'in/us.csv': 'id,day\n2,04/25/2026\n3,04/05/2026\n',
    'march.csv': 'day;amount\n25/03/2026;1.200,50\n',
    'april.csv': 'day;amount\n01/04/2026;1.250\n',
    'us.csv': 'day,amount\n04/25/2026,2.5\n04/01/2026,1.250\n',
  });
  const { recipe, sample } = await box.start('in');
  expect([recipe.input.settings, sample.questions]).toMatchObject([{}, [{ file: box.path('in/open.csv') }]]);
  recipe.input.settings[sample.questions[0].setting] = 'dmy';
  recipe.columns[1].type = 'date';
  await box.cook(recipe);
  expect(box.read('out/result.csv')).toBe('id,day\n1,2026-04-05\n2,2026-04-25\n3,2026-04-05\n');

  const { job } = await box.call('saveRecipe', { recipe: (await box.start('march.csv')).recipe });
  await box.run(job, { input: '{april,us}.csv' });
  expect(box.read('out/result.csv')).toBe('day,amount\n2026-04-01,1250\n2026-04-25,2.5\n2026-04-01,1.250\n');
});
