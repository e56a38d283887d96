import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ORDERS, sandbox, until } from '../support/sandbox.ts';
import { openApp, openOn, serve } from './support/app.ts';
import { browserTests } from './support/browser.ts';
import { csvJob, DOUBLING, GATED, numbers } from './support/jobs.ts';

const test = browserTests();

test('a new workspace runs its sample in two clicks', async (browser) => {
  const box = sandbox();
  const app = await openOn(browser, box);
  await app.sees('Welcome to Stepwell');
  await app.checkAccessibility();
  expect(app.page.url()).not.toContain('token');

  await app.page.getByRole('button', { name: 'Try a sample' }).click();
  await app.button('Start').click();
  await app.runIs('orders #1', 'Completed');
  const written = box.read('orders-clean.csv');
  expect(written).toMatch(/^order_id,/);

  const [download] = await Promise.all([app.page.waitForEvent('download'), app.button('Download output').click()]);
  expect(fs.readFileSync(await download.path(), 'utf8')).toBe(written);

  await app.go('Launch');
  await app.sees('Already processed');
  await app.sees('Replaces the file that is there');
  await app.button('Dry run').click();
  await app.sees('Would replace orders-clean.csv');
  await until(async () => (await app.rows('would write')).length > 2);
  expect((await app.rows('would write'))[0][0]).toBe(written.split('\n')[1].split(',')[0]);
  await app.checkAccessibility();
  await app.button('Back to the form').click();
  await app.button('Run again').click();
  await app.runIs('orders #2', 'Completed');
});

test('a sample takes a folder for a pattern, and a bank export in another encoding', async (browser) => {
  const bank = 'March\n\nDATE;DESCRIPTION;REFERENCE;PAID OUT;PAID IN\n15.03.2026;Müller;X-1;1.450,25;\n';
  const box = sandbox({ 'export.csv': Buffer.from(bank, 'latin1'), 'week/a.csv': 'receipt,date,branch,sku,qty\n' });
  const app = await openOn(browser, box);
  async function open(sample) {
    await app.go('Library');
    await app.page.keyboard.press('ControlOrMeta+k');
    await app.page.getByRole('option', { name: /sample/ }).click();
    await app.page.getByRole('button', { name: new RegExp(`^${sample}`) }).click();
  }

  await open('branch-sales');
  await app.button('Browse for Sales files').click();
  await app.pick(box.path('week'));
  await app.sees(box.path('week'));
  expect(await app.page.getByRole('textbox', { name: 'Sales files' }).inputValue()).toBe(box.path('week/*.csv'));

  await open('bank-match');
  await app.page.getByRole('textbox', { name: 'Bank export' }).fill('export.csv');
  await app.field('Encoding of the export').fill('windows-1252');
  await app.sees('Reads export.csv');
  await app.button('Start').click();
  await app.runIs('bank-match #1', 'Completed');
  expect(await app.total('Rows per second')).toBe('–');
});

test('a job is picked, filled in, watched, stopped and resumed, beside a run from the command line', async (browser) => {
  const box = sandbox({ ...GATED, 'in.csv': numbers(100) });
  const { address } = await serve(box);
  await box.json('import', 'gated', '--trust');
  await box.json('import', box.write('another.xml', csvJob('another', DOUBLING)));
  const app = await openApp(browser, address);
  const { page } = app;

  await page.getByRole('option', { name: /^another/ }).click();
  await page.keyboard.press('ArrowDown');
  await app.sees('csvReader › Gate › csvWriter');
  await app.checkAccessibility();
  await page.keyboard.press('Enter');
  await app.button('Start').click();
  await app.sees('This is required.');
  expect(await app.field('Input').evaluate((field) => field === document.activeElement)).toBe(true);

  await app.field('Input').fill('nowhere.csv');
  await app.sees('There is no such file.');
  await app.button('Browse for Input').click();
  await page.getByRole('gridcell', { name: 'in.csv' }).click();
  await app.checkAccessibility();
  await app.button('Choose').click();
  await app.field('Output').fill('out.csv');
  await app.sees('A new run');
  await app.checkAccessibility();
  await app.button('Start').click();

  await app.runIs('gated #1', 'Running');
  box.write('gate', '20');
  await app.totalIs('Written', '20');
  box.write('gate', '40');
  await app.totalIs('Written', '40');
  await app.tab('Log');
  await app.sees('reached row 40');
  await app.checkAccessibility();

  const orders = ['orders.xml', 'orders.csv', 'orders.expected.csv'].map((name) => join(ORDERS, name));
  const second = await box.json('run', orders[0], `input=${orders[1]}`, 'output=orders.csv');
  expect(second.body).toMatchObject({ executionId: 2, status: 'COMPLETED' });
  expect(box.bytes('orders.csv')).toEqual(fs.readFileSync(orders[2]));
  await app.sees('orders #2: Completed');

  await app.button('Stop').click();
  await app.runIs('gated #1', 'Stopping…');
  await app.button('Force stop').waitFor();
  box.write('gate', '50');
  await app.runIs('gated #1', 'Stopped');
  const committed = Number(await app.total('Written'));
  expect(committed).toBeGreaterThanOrEqual(40);
  expect(committed).toBeLessThanOrEqual(50);
  expect(box.exists('out.csv')).toBe(false);

  box.write('gate', '100');
  await app.button('Resume…').click();
  await app.sees(`goes on from its checkpoint, after ${committed} rows`);
  await app.button('Resume').click();
  await app.runIs('gated #3', 'Completed');
  await app.totalIs('Written', '100');
  expect(box.read('out.csv')).toBe(numbers(100));
  expect((await box.json('show', '3')).body.steps[0].counts.read).toBe(100 - committed);

  await app.go('History');
  await until(async () => (await app.rows('Runs')).length === 3);
  expect((await app.rows('Runs')).map(([run, status, job, , , , written]) => [run, status, job, written])).toEqual([
    ['#3', 'Completed', expect.stringMatching(/^gated\s*attempt 2$/), '100'],
    ['#1', 'Stopped', 'Attempt 1', String(committed)],
    ['#2', 'Completed', 'orders', String(second.body.steps[0].account.written)],
  ]);
  await app.checkAccessibility();
});
