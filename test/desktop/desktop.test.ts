// What the desktop does without Electron's help. smoke.test.ts drives the real window, where there is one.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { desktopOperations } from '../../main/api/app/desktop.ts';
import { perform } from '../../main/api/operation.ts';
import { documentsFolder } from '../../main/desktop/launch.ts';
import { menuBar } from '../../main/desktop/menu-bar.ts';
import { BUSY, IDLE, stopRunsAndClose, watchActivity } from '../../main/desktop/runs.ts';
import { connect } from '../../main/server/connection.ts';
import { hosted, withJobs } from '../support/hosted.ts';
import { ROOT, sandbox, until } from '../support/sandbox.ts';

test('the taskbar shows progress where it is known, and is cleared at the end', async () => {
  const box = await hosted({ hold: '' });
  const reported = [];
  watchActivity(box.connection, (progress) => reported.push(progress));
  const run = await box.launch('held.xml', { input: 'in.csv', output: 'out.csv' });
  await until(() => reported.some((progress) => progress > 0 && progress < 1));
  box.remove('hold');
  await box.wait(run);
  await until(() => reported.at(-1) === IDLE);
  expect(reported.slice(0, 2)).toEqual([IDLE, BUSY]);
});

test.each([
  ['stops a run at its checkpoint', {}, 60_000, 'Asked to stop.'],
  ['ends a run that will not stop', { deaf: '' }, 50, 'Forced to stop.'],
])('quitting %s, and it can be resumed', async (_, files, patience, logged) => {
  const box = withJobs({ hold: '', ...files });
  const connection = await connect(box.workspace);
  await connection.call('launch', { job: 'task.xml', workingFolder: box.folder });
  await box.reached();
  await stopRunsAndClose(connection, patience);
  expect((await box.json('show', '1')).body).toMatchObject({ status: 'STOPPED', resumable: true });
  expect(
    box
      .read('.workspace/logs/1.log')
      .match(/\w+ to stop\./g)
      .at(-1),
  ).toBe(logged);
});

test('only data files are opened; a script that a job wrote is shown in its folder', async () => {
  const box = await hosted({ 'run.bat': '', 'odd.json': '' });
  const done = [];
  const table = desktopOperations({
    open: async (path) => done.push(['open', path]) && path.endsWith('.csv'),
    reveal: (path) => done.push(['reveal', path]),
    printToPdf: async (html) => Buffer.from(html),
  });
  const call = (name, input) => perform(table, name, input, box.connection);
  const [csv, script, odd] = ['in.csv', 'run.bat', 'odd.json'].map(box.path);
  for (const path of [csv, script, odd]) await call('openFile', { path });
  expect(done).toEqual([
    ['open', csv],
    ['reveal', script],
    ['open', odd],
    ['reveal', odd],
  ]);
  await expect(call('openFile', { path: box.path('gone.csv') })).rejects.toMatchObject({ code: 'missing-file' });

  await box.run('task.xml');
  await call('savePdf', { executionId: 1, file: box.path('printed') });
  expect(box.read('printed')).toContain('<title>task, run 1</title>');
});

test('relative paths start in Documents, or at home where that cannot be had', () => {
  const box = sandbox();
  expect(documentsFolder(() => box.folder)).toBe(box.folder);
  expect(documentsFolder(() => box.path('gone'))).toBe(homedir());
});

test("the menu bar holds the page's commands among each system's own", () => {
  const chosen = [];
  const menus = [
    { label: 'File', items: [{ id: 'import', label: 'Import…', keys: 'Mod+O', enabled: true }] },
    { label: 'Run', items: [] },
  ];
  const bar = (onMac) => menuBar(menus, { onMac, developing: false, choose: (id) => chosen.push(id) });
  const titles = (items) => items.map(({ label, role }) => label ?? role);
  expect(titles(bar(true))).toEqual(['appMenu', 'File', 'editMenu', 'Run', 'windowMenu']);
  expect(titles(bar(false))).toEqual(['File', 'editMenu', 'Run', 'help']);
  const [first, , last] = bar(false)[0].submenu;
  first.click();
  expect([first.accelerator, last.role, chosen]).toEqual(['CmdOrCtrl+O', 'quit', ['import']]);
});

describe.runIf(process.platform === 'linux')('npm start', () => {
  /** `electron` is a shell script that stands in for the program, so nothing is ever downloaded. */
  function start(display, electron) {
    const box = sandbox({ electron: `#!/bin/sh\n${electron}\n` });
    fs.chmodSync(box.path('electron'), 0o755);
    const env = { PATH: process.env.PATH, HOME: box.folder, DISPLAY: display, ELECTRON_OVERRIDE_DIST_PATH: box.folder };
    const child = spawn(process.execPath, [join(ROOT, 'dist/start.js'), '--workspace', 'ws', '--no-open'], {
      cwd: box.folder,
      env,
    });
    onTestFinished(() => child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
    return { box, child, output };
  }

  test('opens the window where it can', async () => {
    const { box, child, output } = start(':9', 'echo "$1 in $STEPWELL_HOME"');
    await new Promise((ended) => child.on('close', ended));
    expect(output).toEqual({ stdout: `${join(ROOT, 'dist/desktop.js')} in ${box.path('ws')}\n`, stderr: '' });
  });

  test.each([
    [undefined, 'There is no display'],
    [':9', 'Electron cannot run here'],
  ])('with the display %s and a broken Electron, says why in a line and serves the app', async (display, reason) => {
    const { output } = start(display, 'exit 127');
    await until(() => output.stdout.endsWith('\n') && output.stderr);
    expect(output.stderr).toBe(`${reason}, so Stepwell is served to your browser instead.\n`);
    expect(await (await fetch(output.stdout.trim())).text()).toContain('<title>Stepwell</title>');
  });
});
