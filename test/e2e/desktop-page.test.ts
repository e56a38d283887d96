// The page as it behaves inside the desktop window. The bridge and the system's dialogs are stood in for.
import { expect, onTestFinished } from 'vitest';
import { desktopOperations } from '../../main/api/app/desktop.ts';
import { createAppHandler } from '../../main/server/app-handler.ts';
import { serveOnLoopback } from '../../main/server/loopback.ts';
import { hosted } from '../support/hosted.ts';
import { until } from '../support/sandbox.ts';
import { openApp } from './support/app.ts';
import { browserTests } from './support/browser.ts';

const test = browserTests();

test('on the desktop, the page fills the menu bar, takes opened files and uses native dialogs', async (browser) => {
  const box = await hosted();
  const answers = ['in.csv', 'out.csv', 'report.pdf'].map(box.path);
  const done = [];
  const native = desktopOperations({
    pickPath: async ({ kind }) => done.push(kind) && answers.shift(),
    open: async (path) => done.push(path) > 0,
    printToPdf: async (html) => Buffer.from(html),
    setTheme: (theme) => done.push(theme),
  });
  const handler = createAppHandler(box.connection, native);
  expect((await handler(new Request('stepwell://app/'))).headers.get('Content-Security-Policy')).not.toContain(
    'unsafe',
  );
  const server = await serveOnLoopback(handler, 0);
  onTestFinished(server.close);

  const app = await openApp(browser, server.address, {
    prepare: () => {
      window.desktop = {
        setMenus: (menus) => (window.menus = menus),
        onCommand: (listener) => (window.choose = listener),
        onOpen: (listener) => (window.openFiles = listener),
      };
    },
  });
  const { page } = app;
  const isEnabled = (label) =>
    page.evaluate(
      (wanted) => window.menus.flatMap(({ items }) => items).find((item) => item.label === wanted).enabled,
      label,
    );
  await app.sees('Welcome to Stepwell');
  expect([await isEnabled('Run job'), await app.button('Menu').count()]).toEqual([false, 0]);

  await page.evaluate((path) => window.openFiles([path]), box.path('copy.xml'));
  await until(() => isEnabled('Run job'));
  await page.evaluate(() => window.choose('start'));
  await app.button('Browse for Input').click();
  await app.button('Browse for Output').click();
  await app.sees('A new run');
  await app.button('Start').click();
  await app.button('Open output').click();
  await until(() => done.length === 3);

  await page.evaluate(() => window.choose('darkTheme'));
  await until(() => done.length === 4);
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(22, 24, 29)');
  await page.keyboard.press('ControlOrMeta+e');
  await app.button('PDF').click();
  await app.sees('Saved report.pdf');
  expect(done).toEqual(['open', 'save', box.path('out.csv'), 'dark', 'save']);
});
