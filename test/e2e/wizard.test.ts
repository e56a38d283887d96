import { expect } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { openOn } from './support/app.ts';
import { browserTests } from './support/browser.ts';

const test = browserTests();

const choose = (app, name, label) => app.page.getByRole('combobox', { name, exact: true }).selectOption({ label });

test('a folder of unlike files is merged, priced and split by region', async (browser) => {
  const box = sandbox({
    'branches/leeds.csv': 'region,sku,qty,status\nNorth,007,2,paid\nNorth,008,9,void\nNorth,999,1,paid\n',
    'branches/wien.csv': 'Filiale Wien\nStatus;Qty;SKU;Region\npaid;1,5;008;East\n',
    'prices.csv': 'sku,price\n007,1.25\n008,10\n',
  });
  const app = await openOn(browser, box);
  const { page } = app;

  await page.getByRole('button', { name: 'New job from a file' }).click();
  await app.checkAccessibility();
  await page.getByRole('button', { name: 'Choose a folder' }).click();
  await page.getByRole('gridcell', { name: 'branches' }).click();
  await app.sees('leeds.csv');
  await app.button('Choose this folder').click();
  await app.sees('wien.csv:3');
  await app.checkAccessibility();
  await app.button('Next').click();

  await page.getByRole('checkbox', { name: 'Keep status' }).uncheck();
  await app.field('Name of qty').fill('units');
  await app.tab('Filter');
  await app.button('Add a filter').click();
  await choose(app, 'Column of filter 1', 'status');
  await choose(app, 'Test of filter 1', 'is not');
  await page.getByLabel('Value of filter 1').fill('void');
  await app.tab('Columns');
  await app.button('Look up in a file').click();
  await page.keyboard.type('prices.csv');
  await app.sees('2 kept, 1 filtered out, 1 bad');
  await app.button('Compute').click();
  await page.keyboard.type('qyt * pri');
  await page.keyboard.press('Enter');
  await app.sees('Did you mean "qty"?');
  expect(await page.locator('mark').innerText()).toBe('qyt');
  await app.checkAccessibility();
  await app.field('Formula of computed 1').fill('qty * price');
  await app.field('Name of column 6').fill('total');
  await app.button('Next').click();

  await choose(app, 'Format', 'CSV');
  await choose(app, 'Files', 'One file for each region');
  await app.sees('The sample has North, East');
  await app.checkAccessibility();
  await app.button('Next').click();
  await app.sees('2 kept, 1 filtered out, 1 set aside');
  await app.checkAccessibility();
  expect(box.exists('branches-result-East.csv')).toBe(false);

  await app.button('Save and run').click();
  await app.runIs('branches #1', 'Completed with skips');
  expect(box.read('branches-result-North.csv')).toBe('region,sku,units,price,total\nNorth,007,2,1.25,2.5\n');
  expect(box.read('branches-result-East.csv')).toBe('region,sku,units,price,total\nEast,008,1.5,10,15\n');
});

test('a dropped file is asked about, saved, edited into totals and previewed in the launcher', async (browser) => {
  const box = sandbox();
  const app = await openOn(browser, box);
  const { page } = app;
  const next = async (text) => {
    await page.keyboard.press('ControlOrMeta+Enter');
    await app.sees(text);
  };

  await app.sees('Welcome to Stepwell');
  await app.drop({ 'empty.csv': '' });
  await app.sees('This file is empty');
  await app.drop({ 'bank.csv': 'account,due,amount\n007,03/04/2026,1.50\n007,05/04/2026,2.25\n' });
  await app.sees('What does 03/04/2026');
  await next('Answer the question above first.');
  await page.getByRole('radio', { name: '3 April 2026' }).check();
  await next('2026-04-03');
  await app.field('Name of account').fill('code');
  await page.reload();
  expect(await app.field('Name of account').inputValue()).toBe('code');
  await app.button('Back').click();
  expect(await page.getByRole('radio', { name: '3 April 2026' }).isChecked()).toBe(true);
  await app.button('Output').click();
  await choose(app, 'Format', 'CSV');
  await next('The job works');
  await next('bank #1');
  await app.runIs('bank #1', 'Completed');
  expect(box.read('bank-result.csv')).toBe('code,due,amount\n007,2026-04-03,1.50\n007,2026-04-05,2.25\n');

  await app.go('Library');
  await app.button('Edit').click();
  await app.tab('Group and sum');
  await page.getByRole('checkbox', { name: 'Group the rows' }).check();
  await app.button('Group by').click();
  await page.reload();
  await app.sees('Edit bank');
  await expect.poll(() => app.rows('Totals'), { timeout: 30_000 }).toEqual([['007', '3.75']]);
  await app.button('Try').click();
  await app.button('Save only').click();
  await app.button('Run…').click();
  await app.sees('2026-04-05', page.getByRole('grid', { name: 'First rows of the input' }));
  await app.checkAccessibility();
  await page.locator('[type=submit]').click();
  await app.runIs('bank #2', 'Completed');
  expect(box.read('bank-result.csv')).toBe('code,Sum of amount\n007,3.75\n');
  expect(await page.evaluate(() => sessionStorage.getItem('new-job.recipe'))).toBeNull();
});
