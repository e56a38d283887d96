import fs from 'node:fs';
import { expect } from 'vitest';
import { sandbox, until } from '../support/sandbox.ts';
import { openApp, openOn, serve } from './support/app.ts';
import { browserTests } from './support/browser.ts';
import { csvJob, DOUBLING, GATED, numbers } from './support/jobs.ts';

const test = browserTests();

const doubled = (ids) => `id,twice\n${ids.map((id) => `${id},${id * 2}\n`).join('')}`;
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

test('a failure shows its row, and resumes once the row is fixed or more may be skipped', async (browser) => {
  const bad = { 25: '<b>пять</b>', 45: '四十五' };
  const box = sandbox({ 'double.xml': csvJob('double', DOUBLING), 'in.csv': numbers(50, (id) => bad[id] ?? id) });
  await box.json('run', 'double.xml', 'input=in.csv', 'output=out.csv');
  const app = await openOn(browser, box);
  const { page } = app;

  await app.sees('1 run failed while the app was closed');
  await page.getByRole('link', { name: 'double #1' }).click();
  await app.runIs('double #1', 'Failed');
  const banner = page.getByRole('region', { name: 'What happened' });
  expect(await banner.innerText()).toMatch(
    /^in\.csv, line 26: .*not a number[^]*\n<b>пять<\/b>\n[^]*committed 20 rows/,
  );
  await app.checkAccessibility();

  box.write(
    'in.csv',
    numbers(50, (id) => (id === 45 ? bad[id] : id)),
  );
  await page.keyboard.press('ControlOrMeta+Shift+Enter');
  await app.sees('goes on from its checkpoint, after 20 rows');
  await app.checkAccessibility();
  await page.keyboard.press('Enter');
  await app.runIs('double #2', 'Failed');
  await app.sees('line 46', banner);
  expect(await page.getByText('failed while the app was closed').count()).toBe(0);

  await app.button('Resume…').click();

  await app.field('Skips').fill('1');
  await app.button('Resume').click();
  await app.runIs('double #3', 'Completed with skips');
  expect(box.read('out.csv')).toBe(doubled(upTo(50).filter((id) => id !== 45)));

  await page.getByTitle('Show these rows').click();
  await app.sees('四十五', page.getByRole('grid'));
  expect(await app.rows('Rejected rows')).toEqual([
    ['46', expect.stringContaining('not a number'), '四十五', 'in.csv', 'copy'],
  ]);
  await app.button('Export…').click();
  await app.button('Save here').click();
  await app.sees('Saved in-rejects.csv');
  expect(box.read('in-rejects.csv')).toBe('id\n四十五\n');

  await app.button('Report…').click();
  await page.frameLocator('iframe').getByText('Row account').waitFor();
  await app.checkAccessibility();
  await app.button('JSON').click();
  await app.pick('report.json');
  await app.sees('Saved report.json');
  expect(JSON.parse(box.read('report.json'))).toMatchObject({ jobName: 'double', executionId: 3 });
  await app.button('Excel').click();
  await app.button('Save here').click();
  const toast = page.locator('.toast', { hasText: 'Saved double-run-3.xlsx' });
  const [download] = await Promise.all([page.waitForEvent('download'), toast.getByText('Download').click()]);
  expect(fs.readFileSync(await download.path())).toEqual(box.bytes('double-run-3.xlsx'));
  await app.button('Close').click();
  await until(() => app.button('Report…').evaluate((button) => button === document.activeElement));
});

test('after kill -9 the app says that the host has gone, then how far the run got, and resumes it', async (browser) => {
  const box = sandbox({ ...GATED, gate: '30', 'in.csv': numbers(60) });
  const host = await serve(box);
  await box.json('import', 'gated', '--trust');
  const app = await openApp(browser, `${host.address}#/launch/gated`);
  const { page } = app;
  await app.field('Input').fill('in.csv');
  await app.field('Output').fill('out.csv');
  await page.keyboard.press('ControlOrMeta+Enter');
  await app.totalIs('Written', '30');
  // The next row is reached only after the commit before it is durable.
  box.write('gate', '39');
  await until(async () => (await box.stepwell('log', '1')).stdout.includes('reached row 40'));

  host.child.kill('SIGKILL');
  await app.sees('Stepwell is not answering');
  expect(await app.total('Written')).toBe('30');
  await app.checkAccessibility();

  // The new address, opened in another tab, lets the first one in again too.
  const reopened = await serve(box, '--port', new URL(host.address).port);
  await app.sees('address is no longer valid');
  const tab = await page.context().newPage();
  await tab.goto(reopened.address);
  await app.sees('1 run was cut off', tab);
  await tab.close();
  await app.runIs('gated #1', 'Interrupted');
  await app.go('Library');
  const notice = page.getByRole('region', { name: '1 run was cut off' });
  await app.sees('had committed 30 rows', notice);
  // The browser itself logs each request that found no host, or had the old token.
  app.forgive(/^Failed to load resource/);

  box.write('gate', '60');
  await app.button('Resume gated #1').click();
  await app.button('Resume').click();
  await app.runIs('gated #2', 'Completed');
  expect(box.read('out.csv')).toBe(numbers(60));
  expect((await box.json('show', '2')).body.steps[0].counts.read).toBe(30);
  expect(await notice.count()).toBe(0);
});

test('a run that ignores Stop can be forced to, and then abandoned', async (browser) => {
  const box = sandbox({ ...GATED, gate: '10', 'in.csv': numbers(20) });
  const { address } = await serve(box);
  const command = box.start(['run', 'gated/gated.xml', 'input=in.csv', 'output=out.csv']);
  const app = await openApp(browser, address);
  await app.page.getByRole('region', { name: 'Active runs' }).getByRole('link').click();
  await app.totalIs('Written', '10');

  await app.page.keyboard.press('ControlOrMeta+.');
  await app.button('Force stop').click();
  await app.button('Force stop', app.dialog('Force gated #1 to stop?')).click();
  await app.runIs('gated #1', 'Stopped');
  expect((await command.ended).code).toBe(3);

  await app.button('More actions').click();
  await app.page.getByRole('menuitem', { name: 'Abandon…' }).click();
  await app.button('Abandon').click();
  await app.runIs('gated #1', 'Abandoned');
});
