import { expect } from 'vitest';
import { sandbox, until } from '../support/sandbox.ts';
import { openOn } from './support/app.ts';
import { browserTests } from './support/browser.ts';
import { csvJob, DOUBLING, GATED, numbers } from './support/jobs.ts';

const test = browserTests();

test('a package is imported, trusted, run from a preset, exported and removed', async (browser) => {
  const manifest = { parameters: { token: { label: 'Token', secret: true }, day: { type: 'date' } } };
  const box = sandbox({ ...GATED, gate: '99', 'gated/stepwell.json': JSON.stringify(manifest) });
  const app = await openOn(browser, box);
  const { page } = app;

  await app.button('Add').click();
  await page.getByRole('menuitem', { name: 'Import a folder…' }).click();
  await page.getByRole('gridcell', { name: 'gated' }).click();
  await app.sees('artifacts', page.getByRole('grid'));
  await app.button('Choose this folder').click();
  await app.sees('artifacts/Gate.ts', app.dialog('Trust the package “gated”?'));
  await app.checkAccessibility();
  await page.keyboard.press('Enter');
  await app.sees('This package is not trusted yet');
  expect(await app.button('Run…').getAttribute('title')).toBe('It is not trusted yet.');
  expect((await box.json('run', 'gated')).body.error.code).toBe('untrusted');

  await app.button('Review…').click();
  await app.button('Trust').click();
  await app.button('Run…').click();
  await app.drop({ 'данные 1.csv': numbers(5) }, app.field('Input'));
  await until(async () => (await app.field('Input').inputValue()).endsWith('данные 1.csv'));
  await app.field('Output').fill("it's.csv");
  await app.field('Day').fill('today');
  await page.getByLabel('Token').fill('hunter2');

  await app.button('Copy as a command').click();
  await app.sees('Command copied');
  const command = await page.evaluate(() => navigator.clipboard.readText());
  expect(command).toMatch(/stepwell run gated\/gated .*day=today .*TOKEN/);
  expect(command).not.toContain('hunter2');

  const choose = async (item) => {
    await app.button('Presets').click();
    await page.getByRole('menuitem', { name: item }).click();
  };
  await choose('Save or delete presets…');
  await app.field('Save the form’s values as').fill('Nightly');
  await page.keyboard.press('Enter');
  await app.sees('Saved the preset Nightly, without its secrets');
  await choose('Clear the form');
  await until(async () => (await app.field('Day').inputValue()) === '');
  await choose('Nightly');
  await until(async () => (await app.field('Day').inputValue()) === 'today');
  await app.button('Start').click();
  await app.runIs('gated #1', 'Completed');
  expect(box.read("it's.csv")).toBe(numbers(5));

  const fromPalette = async (words) => {
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByLabel('Find a command').fill(words);
    await page.keyboard.press('Enter');
  };
  await app.go('Library');
  await app.sees('1 run in the history');
  await fromPalette('export package');
  await app.pick(box.path('gated.stepwell'));
  await app.sees('Saved gated.stepwell');
  await fromPalette('remove package');
  await app.button('Remove').click();
  await app.sees('Welcome to Stepwell');

  await page.keyboard.press('ControlOrMeta+o');
  await app.pick('gated.stepwell');
  await app.dialog('Trust the package “gated”?').waitFor();
});

test('a dropped job is edited with completion, shows its problems as they are typed, and is saved', async (browser) => {
  const box = sandbox();
  const app = await openOn(browser, box);
  const { page } = app;
  await app.sees('Welcome to Stepwell');
  await app.drop({ 'double.xml': csvJob('double', DOUBLING) });
  await app.sees('csvReader › transform › csvWriter');

  await app.tab('Source');
  await app.sees('No problems');
  await page.getByText('"csvWriter"').click();
  for (const key of ['End', 'ArrowLeft', 'ArrowLeft', ...Array(9).fill('Backspace')]) await page.keyboard.press(key);
  await page.keyboard.type('jsonW');
  await app.sees('There is no writer "jsonW"', page.getByRole('list', { name: 'Problems' }));
  expect(await app.button('Run…').getAttribute('title')).toMatch(/^Save or discard/);
  await page.getByRole('option', { name: 'jsonWriter' }).click();
  await app.sees('No problems');
  await app.checkAccessibility();

  await app.go('History');
  await app.sees('No runs yet');
  await app.go('Library');
  await app.sees('"jsonWriter"');
  await page.keyboard.press('ControlOrMeta+s');
  await page.getByRole('tab', { name: 'Source', exact: true }).waitFor();
  await app.tab('Overview');
  await app.sees('csvReader › transform › jsonWriter');

  box.write('in.csv', numbers(1));
  await box.json('run', 'double', 'input=in.csv', 'output=out.json');
  expect(JSON.parse(box.read('out.json'))).toHaveLength(1);
  await app.sees('1 row written.');
});
