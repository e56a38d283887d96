import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { commandLine } from '../../main/api/app/command-line.ts';
import { hosted, jsl } from '../support/hosted.ts';
import { ON_WINDOWS } from '../support/sandbox.ts';

describe('the folder browser', () => {
  const files = {
    'd/b10.csv': '',
    'd/b9.CSV': '123',
    'd/notes.txt': '',
    'd/z/x': '',
    'd/.hidden': '',
    'd/~$open.csv': '',
  };

  test('lists folders first, numbers in order, and hidden files only when asked', async () => {
    const { call, path } = await hosted(files);
    const names = async (query) =>
      (await call('listFolder', { folder: path('d'), ...query })).entries.map(({ name }) => name);
    expect(await names()).toEqual(['z', 'b9.CSV', 'b10.csv', 'notes.txt']);
    expect(await names({ extensions: ['csv'] })).toEqual(['z', 'b9.CSV', 'b10.csv']);
    expect(await names({ filter: 'NOTE' })).toEqual(['notes.txt']);
    expect(await names({ filter: '.hid' })).toEqual(['.hidden']);
    expect(await call('inspectPath', { path: '"b9.CSV"', from: path('d') })).toMatchObject({ kind: 'file', size: 3 });
  });

  test('opens the nearest folder when the one asked for has gone', async () => {
    const { call, path, folder } = await hosted(files);
    expect(await call('listFolder', { folder: path('d/gone/too') })).toMatchObject({
      folder: path('d'),
      parent: folder,
    });
  });

  test('says how many entries of a crowded folder it leaves out', async () => {
    const { call, path } = await hosted(
      Object.fromEntries(Array.from({ length: 2003 }, (_, index) => [`d/${index}`, ''])),
    );
    expect(await call('listFolder', { folder: path('d') })).toMatchObject({ more: 3, entries: { length: 2000 } });
  });
});

test('a dropped folder arrives in pieces, stays inside its drop, and reads back the same', async () => {
  const { call } = await hosted();
  const drop = randomUUID();
  const send = (name, offset, text) => call('receiveDrop', { drop, name, offset, data: btoa(text) });
  await send('sales/a.csv', 0, 'id\n');
  const { path } = await send('sales/a.csv', 3, '1\n');
  expect(fs.readdirSync(path)).toEqual(['a.csv']);
  expect(await call('readPiece', { path: `${path}/a.csv`, offset: 0 })).toEqual({ data: btoa('id\n1\n'), next: 5 });
  expect(await call('readPiece', { path: `${path}/a.csv`, offset: 5 })).toEqual({ data: '', next: null });
  await expect(send('../a.csv', 0, '')).rejects.toMatchObject({ code: 'bad-name' });
});

test('packages are told from data', async () => {
  const { call, path } = await hosted({
    'data.xml': '<rows/>',
    'a.zip': '',
    'data/a.csv': '',
    'jobs/a.xml': jsl('a', ''),
  });
  const paths = ['data.xml', 'copy.xml', 'in.csv', 'a.zip', 'data', 'jobs'].map(path);
  expect(await call('packagesAmong', { paths })).toEqual(['copy.xml', 'a.zip', 'jobs'].map(path));
});

test('a failed run is missed until it is acknowledged or tried again', async () => {
  const { call, run, restart, remove, write } = await hosted({ fail: '' });
  const missed = async () => (await call('missedRuns')).map(({ executionId }) => executionId);
  await run('task.xml', { word: 'a' });
  await run('task.xml', { word: 'b' });
  expect(await missed()).toEqual([2, 1]);
  await call('savePreferences', { theme: 'dark' });
  await call('acknowledgeRuns', { executionIds: [2] });
  expect(await missed()).toEqual([1]);
  remove('fail');
  await restart(1);
  expect(await missed()).toEqual([]);
  expect(await call('preferences')).toMatchObject({ theme: 'dark' });
  write('.workspace/app.json', '{"the');
  expect(await call('preferences')).toEqual({});

  const order = async (byInstance) =>
    (await call('history', { byInstance })).executions.map((each) => each.executionId);
  expect([await order(false), await order(true)]).toEqual([
    [3, 2, 1],
    [3, 1, 2],
  ]);
});

test('a diagram holds splits, flows, decisions, partitions and endings', async () => {
  const step = (id, more = '') => `<step id="${id}"><batchlet ref="Task"/>${more}</step>`;
  const xml = jsl(
    'all',
    `<split id="both" next="choose">
       <flow id="left">${step('a', '<partition><plan partitions="2"/></partition>')}</flow>
       <flow id="right">${step('b')}</flow>
     </split>
     <decision id="choose" ref="Chooser"><next on="MORE" to="c"/><fail on="*"/></decision>${step('c')}`,
  );
  const { call, write } = await hosted();
  expect(await call('jobDiagram', { file: write('all.xml', xml), jobName: 'all' })).toMatchObject([
    {
      kind: 'split',
      routes: [{ on: null, to: { id: 'choose' } }],
      children: [{ id: 'left', children: [{ id: 'a', partitioned: true, artifacts: ['Task'] }] }, { id: 'right' }],
    },
    {
      kind: 'decision',
      artifacts: ['Chooser'],
      routes: [
        { on: 'MORE', to: { id: 'c' } },
        { on: '*', to: { ending: 'fail' } },
      ],
    },
    { id: 'c', partitioned: false, routes: [] },
  ]);
  expect(await call('jobDiagram', { file: write('bad.xml', '<job'), jobName: 'bad' })).toEqual([]);
});

describe('the command for a scheduler', () => {
  const launch = { job: 'a/b', overrides: { size: '5' }, secrets: ['db.password'], workspace: '/w s' };

  // It needs sh.
  test.skipIf(ON_WINDOWS)('gives a shell every value unchanged, and a secret by its variable', () => {
    const awkward = `it's "$HOME" \`id\` * ; \\ 值\n`;
    const line = commandLine({
      ...launch,
      parameters: { note: awkward, 'db.password': 'hunter2' },
      workingFolder: '/',
    });
    const printed = execFileSync('sh', ['-c', `stepwell() { printf '%s|' "$@"; }; ${line}`], {
      env: { DB_PASSWORD: 'a b' },
    });
    expect(String(printed)).toBe(`run|a/b|note=${awkward}|db.password=a b|--set|size=5|--workspace|/w s|`);
  });

  test('is quoted for cmd on Windows', () => {
    const parameters = { out: 'C:\\My files\\', rate: '5% & up', 'db.password': 'hunter2' };
    expect(commandLine({ ...launch, parameters, workingFolder: 'D:\\work' }, 'win32')).toBe(
      String.raw`cd /d D:\work && stepwell run a/b "out=C:\My files\\" "rate=5"^%" & up" db.password="%DB_PASSWORD%" --set size=5 --workspace "/w s"`,
    );
  });

  test('leaves out a secret that the job does not declare', async () => {
    const { call, folder } = await hosted();
    const line = await call('commandLine', {
      job: 'task.xml',
      parameters: { apiKey: 'hunter2' },
      overrides: {},
      workingFolder: folder,
    });
    expect(line).toContain('APIKEY');
    expect(line).not.toContain('hunter2');
  });
});
