import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, test } from 'vitest';

// The shell comes first: a full browser builds its toolbar for each test, at seven times the cost.
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
];
const MAC_APPS = ['Chromium', 'Google Chrome', 'Microsoft Edge'];
const WINDOWS_APPS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];

function findBrowser() {
  const { env } = process;
  const programFolders = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].filter(Boolean);
  return [
    env.STEPWELL_BROWSER,
    ...NAMES.flatMap((name) => (env.PATH ?? '').split(delimiter).map((folder) => join(folder, name))),
    ...MAC_APPS.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...programFolders.flatMap((folder) => WINDOWS_APPS.map((path) => join(folder, path))),
  ].find((path) => path && fs.existsSync(path));
}

const executablePath = findBrowser();
const MISSING = 'No Chromium, Chrome or Edge was found. Install one, or name it in STEPWELL_BROWSER.';

/** Gives a `test` whose body gets the file's one browser. With no browser it skips and says why; in CI it fails. */
export function browserTests() {
  let browser;
  beforeAll(async () => {
    if (executablePath) browser = await chromium.launch({ executablePath });
    else if (process.env.CI) throw new Error(MISSING);
    else console.warn(`Skipping the browser tests. ${MISSING}`);
  });
  afterAll(() => browser?.close());
  return (name, body) => test(name, ({ skip }) => (browser ? body(browser) : skip(MISSING)));
}
