// `npm run bench:app`: how the screens hold up under long lists and a fast run. ROWS sets the run's size.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { connect } from '../../../main/server/connection.ts';
import { ORDERS, sandbox } from '../../support/sandbox.ts';
import { openApp, openOn, serve } from '../support/app.ts';
import { browserTests } from '../support/browser.ts';
import { csvJob, DOUBLING, numbers } from '../support/jobs.ts';
import { longHistory } from './long-history.ts';

const ROWS = process.env.ROWS ?? '5000000';
const ROUNDS = 5;

const test = browserTests();
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Wheels, then drags to the end, and reports the page's longest task and how long the last row took to appear. */
async function scroll(browser, app, name, lastCell) {
  const grid = app.page.getByRole('grid', { name });
  await grid.getByRole('gridcell').filter({ hasText: /\d/ }).first().hover();
  await browser.startTracing(app.page, { categories: ['toplevel', '__metadata'] });
  for (let turn = 0; turn < 60; turn++) await app.page.mouse.wheel(0, 400);
  await grid.evaluate(async (element) => {
    for (let frame = 1; frame <= 60; frame++) {
      await new Promise(requestAnimationFrame);
      element.scrollTop = (element.scrollHeight * frame) / 60;
    }
  });
  const dropped = performance.now();
  await grid.getByText(lastCell, { exact: true }).waitFor();
  const waited = performance.now() - dropped;
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const pages = new Set(traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(({ tid }) => tid));
  const tasks = traceEvents.filter(({ tid, dur }) => pages.has(tid) && dur);
  expect(tasks.length).toBeGreaterThan(60);
  const longest = (field) => Math.round(tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000);
  console.log(
    `${name}: longest task ${longest('dur')} ms (${longest('tdur')} ms of CPU); the end showed after ${Math.round(waited)} ms`,
  );
}

test('50,000 executions', async (browser) => {
  const box = sandbox({ 'double.xml': csvJob('double', DOUBLING), 'in.csv': numbers(5) });
  await box.json('run', 'double.xml', 'input=in.csv', 'output=out.csv');
  await box.json('backup', 'one.sqlite');
  await longHistory(box.path('one.sqlite'), box.workspace, 50_000);
  const app = await openOn(browser, box, '/history');
  await app.sees('50,000 runs');
  await scroll(browser, app, 'Runs', '#1');
});

test('a million rejects', async (browser) => {
  const box = sandbox({ 'double.xml': csvJob('double', DOUBLING), 'in.csv': numbers(1e6, (id) => `x${id}`) });
  await box.json('run', 'double.xml', 'input=in.csv', 'output=out.csv', 'skips=1000000');
  const app = await openOn(browser, box, '/run/1');
  await app.tab('Rejected rows');
  await scroll(browser, app, 'Rejected rows', 'x1000000');
});

test('a run with its screen open', async (browser) => {
  const box = sandbox();
  box.writeOrders('in.csv', ROWS);
  const { address } = await serve(box);
  const connection = await connect(box.workspace);
  onTestFinished(() => connection.close());
  const job = join(ORDERS, 'orders.xml');

  async function run(watch) {
    // An app that is open has a runner waiting.
    await sleep(1000);
    const { executionId } = await connection.call('launch', {
      job,
      workingFolder: box.folder,
      parameters: { input: 'in.csv', output: 'out.csv' },
      again: true,
    });
    await watch?.(executionId);
    const { status, createTime, endTime } = await connection.call('wait', { executionId });
    expect(status).toBe('COMPLETED');
    return endTime - createTime;
  }

  const { page } = await openApp(browser, address);
  const [closed, open, refreshes] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    await page.goto('about:blank');
    closed.push(await run());
    await page.goto(`${address}#/launch`);
    await page.getByText('Welcome').waitFor();
    await page.evaluate(() => {
      window.changes = new Map();
      new MutationObserver(() => {
        const read = document.querySelector('[aria-label=Totals] dd')?.textContent;
        if (/[1-9]/.test(read) && !window.changes.has(read)) window.changes.set(read, performance.now());
      }).observe(document.body, { subtree: true, childList: true, characterData: true });
    });
    open.push(await run((id) => page.evaluate((hash) => (location.hash = hash), `#/run/${id}`)));
    const times = await page.evaluate(() => [...window.changes.values()]);
    refreshes.push(((times.length - 1) / (times.at(-1) - times[0])) * 1000);
  }
  console.log(`${ROWS} rows: ${median(closed)} ms with no page, ${median(open)} ms with its screen open`);
  console.log(`Counts refreshed ${median(refreshes).toFixed(1)} times a second`);
});

test('the preview of a 1 GB file', async (browser) => {
  const box = sandbox({ 'big/.keep': '' });
  box.writeOrders('big/orders.csv', 15_000_000);
  const app = await openOn(browser, box);
  await app.page.getByRole('button', { name: 'New job from a file' }).click();
  await app.page.getByRole('button', { name: 'Choose a folder' }).click();
  await app.page.getByRole('gridcell', { name: 'big' }).click();
  await app.sees('orders.csv');
  const chosen = performance.now();
  await app.button('Choose this folder').click();
  await app.page.waitForFunction(() => document.body.textContent.includes('SKU-'));
  console.log(`The preview of 1 GB showed after ${Math.round(performance.now() - chosen)} ms`);
});
