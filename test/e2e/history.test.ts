import { expect } from 'vitest';
import { hosted } from '../support/hosted.ts';
import { until } from '../support/sandbox.ts';
import { openOn } from './support/app.ts';
import { browserTests } from './support/browser.ts';
import { csvJob, DOUBLING, numbers } from './support/jobs.ts';

const test = browserTests();

test('history is filtered, compared, shown by step and reported on; a long list of rejects is paged', async (browser) => {
  const box = await hosted({
    'double.xml': csvJob('double', DOUBLING),
    'январь.csv': numbers(12),
    'bad.csv': numbers(5000, (id) => `x${id}`),
  });
  await box.run('double.xml', { input: 'январь.csv', output: 'a.csv' });
  await box.run('double.xml', { input: 'bad.csv', output: 'b.csv', skips: '5000' });
  box.write('fail', '');
  await box.run('task.xml');
  const app = await openOn(browser, box, '/history', { colorScheme: 'dark' });
  const { page } = app;
  const listed = (...runs) => until(async () => (await app.rows('Runs')).map(([run]) => run).join() === runs.join());
  await listed('#3', '#2', '#1');
  await app.button('Dismiss').click();
  await until(async () => (await box.call('missedRuns')).length === 0);

  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('ЯНВАРЬ');
  await listed('#1');
  await page.getByLabel('Status').selectOption('Failed');
  await app.button('Clear filters').click();
  await page.getByLabel('Job', { exact: true }).selectOption('double');
  await listed('#2', '#1');

  await page.getByRole('grid').focus();
  for (const key of ['ArrowDown', 'Space', 'ArrowDown', 'Space']) await page.keyboard.press(key);
  await app.checkAccessibility();
  await app.button('Compare').click();
  expect(await app.dialog('Runs #1 and #2').getByRole('row', { name: /^Read/ }).innerText()).toMatch(
    /12\s+5,000\s+\+4,988/,
  );
  await app.checkAccessibility();
  await page.keyboard.press('Escape');

  await app.button('Report…').click();
  await app.button('CSV').click();
  await app.pick('runs.csv');
  await app.sees('Saved runs.csv');
  expect(box.read('runs.csv').trim().split('\n')).toHaveLength(3);
  await app.button('Close').click();

  await app.button('Steps').click();
  await page.getByRole('row', { name: /^copy/ }).getByRole('link', { name: 'Completed with skips' }).click();
  await app.runIs('double #2', 'Completed with skips');
  await app.button('Only copy').waitFor();
  await app.tab('Rejected rows');
  await app.sees('x1', page.getByRole('grid'));
  await page.getByRole('grid').press('End');
  await app.sees('x5000', page.getByRole('grid'));
  expect((await app.rows('Rejected rows')).length).toBeLessThan(50);
  await app.checkAccessibility();

  await page.goBack();
  await app.button('List').click();
  await listed('#2', '#1');
});

test('unused copies can be removed when no run is old', async (browser) => {
  const box = await hosted({ 'pack/double.xml': csvJob('double', DOUBLING) });
  for (let count = 0; count < 3; count++) await box.call('importPackage', { source: box.path('pack') });
  const app = await openOn(browser, box, '/history');
  await app.page.keyboard.press('ControlOrMeta+k');
  await app.page.getByLabel('Find a command').fill('remove old runs');
  await app.page.keyboard.press('Enter');
  await app.button('Remove 2 unused copies').click();
  await app.sees('Removed 2 unused copies');
  expect(await box.call('prune', { keep: 0, dryRun: true })).toMatchObject({ copies: 0 });
});
