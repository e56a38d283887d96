import fs from 'node:fs';
import { join } from 'node:path';
import { _electron } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { withJobs } from '../support/hosted.ts';
import { ROOT, until } from '../support/sandbox.ts';

// Electron's program is there once `npm start` or `npx install-electron` has fetched it. This test never does.
const pathFile = join(ROOT, 'node_modules/electron/path.txt');
const hasDisplay = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;

test('the Electron window runs jobs, prints a report, and stops a run on quitting', async ({ skip }) => {
  // With `--mode electron`, as in CI, it fails instead.
  const isPossible = fs.existsSync(pathFile) && hasDisplay;
  skip(!isPossible && process.env.MODE !== 'electron', 'It needs Electron (npx install-electron) and a display.');
  const box = withJobs({ hold: '' });
  const app = await _electron.launch({
    executablePath: join(ROOT, 'node_modules/electron/dist', fs.readFileSync(pathFile, 'utf8')),
    args: [join(ROOT, 'dist/desktop.js')],
    env: { ...process.env, STEPWELL_HOME: box.workspace, ELECTRON_RUN_AS_NODE: undefined },
  });
  const child = app.process();
  onTestFinished(() => child.kill('SIGKILL'));
  const page = await app.firstWindow();
  await page.getByText('Welcome to Stepwell').waitFor();
  expect(await page.evaluate(() => [typeof require, typeof window.desktop.pathOf])).toEqual(['undefined', 'function']);

  const call = (name, input) =>
    page.evaluate(
      async ([path, body]) => (await fetch(path, { method: 'POST', headers: { 'X-Stepwell': '1' }, body })).json(),
      [`/api/${name}`, JSON.stringify(input)],
    );
  const launch = (job) => call('launch', { job, workingFolder: box.folder });
  // The first has TypeScript artifacts and partitions, and the second uses DuckDB.
  for (const name of ['phone-billing', 'bank-match']) {
    const { executionId } = await launch((await call('installSample', { name })).name);
    expect(await call('wait', { executionId })).toMatchObject({ status: 'COMPLETED' });
  }
  await call('savePdf', { executionId: 2, file: box.path('report.pdf') });
  expect(box.read('report.pdf')).toMatch(/^%PDF/);

  await launch('task.xml');
  await page.getByRole('region', { name: 'Active runs' }).getByText('Running').waitFor();
  // Playwright cannot press a native dialog's buttons.
  await app.evaluate(({ dialog, BrowserWindow }) => {
    dialog.showMessageBox = async () => ({ response: 1 });
    setImmediate(() => BrowserWindow.getAllWindows()[0].close());
  });
  const closed = app.waitForEvent('close');
  await until(async () => (await box.json('show', '3')).body.status === 'STOPPED');
  await closed;
});
