import axe from 'axe-core';
import { expect, onTestFinished } from 'vitest';
import { until } from '../../support/sandbox.ts';

/** Only a hang takes this long. */
const PATIENCE = 60_000;

/** Starts `stepwell ui` in a sandbox, and gives its process and address. */
export async function serve(box, ...options) {
  const { child, output, ended } = box.start(['ui', '--no-open', ...options]);
  await until(() => output.stdout.includes('\n') || child.exitCode !== null);
  expect(output.stdout, output.stderr).toMatch(/^http:/);
  return { child, ended, address: output.stdout.split('\n')[0] };
}

/**
 * Opens the app in a page of its own, in which `prepare` runs first. The test fails on any console error, and on any
 * request to another site.
 */
export async function openApp(browser, address, { prepare, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    locale: 'en-GB',
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  context.setDefaultTimeout(PATIENCE);
  if (prepare) await context.addInitScript(prepare);
  const page = await context.newPage();
  const errors = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.stack));
  page.on('request', (request) => request.url().includes(new URL(address).host) || errors.push(request.url()));
  onTestFinished(async () => {
    const seen = [...errors];
    await context.close();
    expect(seen, 'console errors').toEqual([]);
  });
  await page.goto(address);

  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const dialog = (name) => page.getByRole('dialog', { name });
  const total = (name) => page.getByRole('region', { name: 'Totals' }).locator(`dt:text-is("${name}") + dd`);

  return {
    page,
    /** Forgets the console errors so far that match. */
    forgive: (pattern) => errors.splice(0, Infinity, ...errors.filter((error) => !pattern.test(error))),
    button,
    dialog,
    field: (name, within = page) => within.getByRole('textbox', { name, exact: true }),
    tab: (name) => page.getByRole('tab', { name }).click(),
    go: (screen) => page.getByRole('navigation').getByRole('link', { name: screen, exact: true }).click(),
    sees: (text, within = page) => within.getByText(text).first().waitFor(),
    /** Waits until the run on screen has this title and status. */
    runIs: (title, status) => page.locator('header', { hasText: title }).getByText(status, { exact: true }).waitFor(),
    total: async (name) => (await total(name).innerText()).trim(),
    totalIs: (name, figure) => total(name).getByText(figure, { exact: true }).waitFor(),
    /** The cells of a grid's drawn rows. */
    rows: (name) =>
      page
        .getByRole('grid', { name })
        .locator('[role=rowgroup] [role=row]')
        .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent.trim()))),

    /** Answers the folder browser that is open. */
    async pick(name) {
      await page.getByRole('textbox', { name: 'Name or path' }).fill(name);
      await page.keyboard.press('Enter');
    },

    /** Drops files, given as name and text, as a user would from a file manager. */
    async drop(files, target = page.locator('main')) {
      const dataTransfer = await page.evaluateHandle((dropped) => {
        const transfer = new DataTransfer();
        for (const [name, text] of dropped) transfer.items.add(new File([text], name));
        return transfer;
      }, Object.entries(files));
      await target.dispatchEvent('drop', { dataTransfer });
    },

    async checkAccessibility() {
      if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => window.axe.run({ iframes: false, resultTypes: ['violations'] }));
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`))).toEqual([]);
    },
  };
}

/** Serves a sandbox's workspace, and opens the app on it at `route`. */
export async function openOn(browser, box, route = '/library', options = {}) {
  return openApp(browser, `${(await serve(box)).address}#${route}`, options);
}
