import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { artifact, hosted, jsl, JOBS, SIX } from '../support/hosted.ts';

const COPY = { input: 'in.csv', output: 'out.csv' };
const RAGGED = 'id,n\n1,a\n2,b\n3,x,x\n4,d\n';

describe('the same values again', () => {
  test('are refused once processed, until an input changes or the user insists', async () => {
    const { run, launch, plan, write, read, path } = await hosted();
    expect(await run('copy.xml', COPY)).toMatchObject({ status: 'COMPLETED', instanceId: 1, attempt: 1 });
    write('in.csv', SIX);
    const respelled = { output: path('out.csv'), input: './in.csv' };
    await expect(launch(path('copy.xml'), respelled)).rejects.toMatchObject({ code: 'already-processed' });
    expect(await plan('copy.xml', COPY, { again: true })).toMatchObject({
      action: 'repeat',
      previous: { executionId: 1 },
    });
    write('in.csv', 'id\n9\n');
    expect(await run('copy.xml', COPY)).toMatchObject({ instanceId: 2, notes: [expect.stringMatching(/changed/)] });
    expect(read('out.csv')).toBe('id\n9\n');
  });

  test('run anew under another --set, unless it sets what the job has anyway', async () => {
    const job = JOBS['task.xml']
      .replace('<step', '<properties><property name="word" value="one"/></properties><step')
      .replace('jobParameters', 'jobProperties');
    const { run, plan } = await hosted({ 'job.xml': job });
    const setting = (word) => ['job.xml', { n: '1' }, { overrides: word ? { word } : {} }];
    await run(...setting());
    expect((await plan(...setting('one'))).refusal.code).toBe('already-processed');
    expect(await run(...setting('two'))).toMatchObject({
      instanceId: 2,
      steps: [{ exitStatus: 'two' }],
      notes: [expect.stringContaining('"word" was "one" and is now "two"')],
    });
    expect((await plan(...setting('two'))).refusal.code).toBe('already-processed');
    expect((await plan(...setting())).action).toBe('repeat');
  });

  test('count a file that a parameter merely names as an input', async () => {
    const { run, plan, write } = await hosted({ 'feed.txt': 'monday' });
    await run('task.xml', { feed: 'feed.txt' });
    write('feed.txt', 'monday');
    expect((await plan('task.xml', { feed: 'feed.txt' })).refusal.code).toBe('already-processed');
    write('feed.txt', 'friday');
    expect((await plan('task.xml', { feed: 'feed.txt' })).action).toBe('repeat');
  });

  test('resume an unfinished instance in its own working folder', async () => {
    const { run, path, folder, write, remove, call } = await hosted({ fail: '' });
    await run('task.xml', { n: '1' });
    remove('fail');
    write('elsewhere/fail', '');
    const resumed = await run(path('task.xml'), { n: '1' }, { workingFolder: path('elsewhere') });
    expect(resumed).toMatchObject({ status: 'COMPLETED', instanceId: 1, attempt: 2, workingFolder: folder });
    expect((await call('attempts', { instanceId: 1 })).map(({ resumable }) => resumable)).toEqual([false, false]);
  });

  test('make one execution, however many launches race', async () => {
    const { launch, call } = await hosted({ hold: '' });
    const outcomes = await Promise.allSettled(Array.from({ length: 8 }, () => launch('task.xml', { n: '1' })));
    expect(outcomes.map(({ reason }) => reason?.code).sort()).toEqual([...Array(7).fill('already-running'), undefined]);
    expect((await call('history')).total).toBe(1);
  });
});

test("an instance is known by its latest attempt's parameters, and changes are noted", async () => {
  const { run, restart, plan, write, read, call } = await hosted({ 'in.csv': RAGGED });
  expect(await run('copy.xml', COPY)).toMatchObject({ status: 'FAILED', resumable: true });
  write('copy.xml', `${JOBS['copy.xml']}<!-- edited -->`);
  const { notes, parameters, status } = await restart(1, { skips: '1' });
  expect(status).toBe('COMPLETED');
  expect(Object.keys(parameters)).toEqual(['input', 'output', 'skips']);
  expect(notes).toEqual([
    expect.stringMatching(/"skips" was not given and is now "1"/),
    expect.stringMatching(/definition has changed/),
  ]);
  expect(read('out.csv')).toBe('id,n\n1,a\n2,b\n4,d\n');
  expect((await plan('copy.xml', { ...COPY, skips: '1' })).refusal.code).toBe('already-processed');
  expect((await plan('copy.xml', COPY)).action).toBe('start');
  expect(await call('rejects', { executionId: 1 })).toMatchObject({ total: 1, rejects: [{ line: 4, raw: '3,x,x' }] });
  expect(await call('rejects', { executionId: 2, offset: 1 })).toEqual({ total: 1, rejects: [] });
  expect(Object.values((await call('definition', { executionId: 1 })).sources)).toEqual([JOBS['copy.xml']]);
});

test('a resume refuses values under which a completed step would have worked otherwise', async () => {
  const copy = `<chunk>${artifact('reader', 'csvReader', { path: 'in.csv', lastItem: "#{jobProperties['last']}" })}
    ${artifact('writer', 'csvWriter', { path: "#{jobParameters['output']}" })}</chunk>`;
  const steps = `<step id="copy" next="work">${copy}</step><step id="work"><batchlet ref="Task"/></step>`;
  const job = jsl('job', `<properties><property name="last" value="2"/></properties>${steps}`);
  const { run, plan, restart, remove } = await hosted({ 'job.xml': job, fail: '' });
  await run('job.xml', { output: 'out.csv' });
  remove('fail');
  const { refusal } = await plan('job.xml', { output: 'out.csv' }, { overrides: { last: '3' } });
  expect(refusal.message).toContain('Step "copy" has completed with other values');
  await expect(restart(1, { output: 'other.csv' })).rejects.toMatchObject({ code: 'cannot-resume' });
  expect((await restart(1, { remark: 'again,java.lang.String,false' })).status).toBe('COMPLETED');
  const repeated = await plan('job.xml', { output: 'out.csv', remark: 'more,java.lang.String,false' });
  expect(repeated.refusal.message).toContain('"remark" differs, but is not an identifying parameter');
});

test('a job whose file is gone finishes from its stored definition', async () => {
  const { run, restart, write, read, path } = await hosted({ 'in.csv': RAGGED });
  await run('copy.xml', COPY);
  fs.renameSync(path('copy.xml'), path('renamed.xml'));
  write('in.csv', RAGGED.replace('x,x', 'c'));
  expect((await restart(1)).notes.join()).toMatch(/stored definition/);
  expect(read('out.csv')).toBe(read('in.csv'));
});

test('abandoning removes the staged output, and the same values then start anew', async () => {
  const { run, call, plan, folder } = await hosted({ 'in.csv': RAGGED });
  const before = fs.readdirSync(folder);
  await run('copy.xml', COPY);
  expect(fs.readdirSync(folder)).not.toEqual(before);
  expect(await call('abandon', { executionId: 1 })).toMatchObject({ status: 'ABANDONED', resumable: false });
  expect(fs.readdirSync(folder)).toEqual(before);
  expect((await plan('copy.xml', COPY)).action).toBe('repeat');
});

test('two live runs never share a target, whatever path leads to it', async () => {
  const { launch, wait, plan, remove, path, folder } = await hosted({ hold: '' });
  fs.symlinkSync(folder, path('link'), 'junction');
  const first = await launch('held.xml', COPY);
  await expect(launch('copy.xml', { ...COPY, output: 'link/out.csv' })).rejects.toMatchObject({
    code: 'target-in-use',
  });
  expect((await plan('copy.xml', { ...COPY, output: '{id}.csv' })).refusal.code).toBe('target-in-use');
  expect((await plan('copy.xml', { ...COPY, output: 'other.csv' })).action).toBe('start');
  remove('hold');
  await wait(first);
  expect((await plan('copy.xml', COPY)).action).toBe('start');
});

test.each([
  ['nothing.xml', {}, {}, 'no-such-job', /no such job file/],
  ['copy', {}, {}, 'no-such-job', /Did you mean "copy.xml"/],
  ['artifacts', {}, {}, 'no-such-job', /is a folder/],
  ['copy.xml#cpoy', {}, {}, 'no-such-job', /Did you mean "copy"/],
  ['broken.xml', {}, {}, 'invalid-job', /broken.xml, line 1/],
  ['lacking.xml', {}, {}, 'invalid-job', /no batchlet "Absent"/],
  ['copy.xml', { input: 'in.csv' }, {}, 'missing-parameter', /"output"/],
  ['copy.xml#copy', COPY, { overrides: { size: '1' } }, 'unknown-property', /"size"/],
])('launching %s with %j %j is refused, and nothing is stored', async (job, parameters, more, code, message) => {
  const lacking = jsl('lacking', '<step id="s"><batchlet ref="Absent"/></step>');
  const { launch, plan, call } = await hosted({ 'broken.xml': '<job id="x"><step', 'lacking.xml': lacking });
  await expect(launch(job, parameters, more)).rejects.toMatchObject({ code });
  expect((await plan(job, parameters, more)).refusal).toEqual({ code, message: expect.stringMatching(message) });
  expect((await call('history')).total).toBe(0);
});

test('a plan gives the resolved files and which of them exist, and changes nothing', async () => {
  const { plan, path, exists, call } = await hosted();
  expect(await plan('copy.xml', COPY)).toMatchObject({
    action: 'start',
    previous: null,
    files: [
      { step: 'copy', role: 'input', path: path('in.csv'), exists: true },
      { step: 'copy', role: 'output', path: path('out.csv'), exists: false },
    ],
  });
  expect([exists('out.csv'), (await call('history')).total]).toEqual([false, 0]);
});

test.each([
  ['out (1)-{id}.csv', ['out (1)-north.csv', 'out (1)-south.csv']],
  ['by/{id}/{id}{id}.csv', ['by/north/a.csv']],
  ['new/{id}.csv', []],
  ['out (1).csv', ['out (1).csv']],
])('a plan names the files that the output %s may replace', async (output, replaced) => {
  const there = [
    'out (1)-north.csv',
    'out (1)-south.csv',
    'out (1)-south.txt',
    'out (1).csv',
    'by/north/a.csv',
    'by/north/old/b.csv',
  ];
  const { plan, path } = await hosted(Object.fromEntries(there.map((name) => [name, ''])));
  const { files } = await plan('copy.xml', { ...COPY, output });
  expect(files.map(({ replaces }) => replaces)).toEqual([[], replaced.map((name) => path(name))]);
});

test('a secret reaches the job, is in no file of the workspace, and is asked for again', async () => {
  const password = 'hun"ter/2 é';
  const { run, restart, plan, remove, workspace, call } = await hosted({ fail: '' });
  const failed = await run('task.xml', { n: '1', password });
  expect(failed).toMatchObject({ parameters: { n: '1' }, secrets: ['password'] });
  expect(failed.failures[0].message).toMatch(/given 1,\*{8}$/);
  expect((await plan('task.xml', { n: '1', password: 'another' })).action).toBe('resume');
  remove('fail');
  await expect(restart(1)).rejects.toMatchObject({ code: 'missing-secret' });
  expect((await restart(1, { password })).status).toBe('COMPLETED');
  expect((await call('log', { executionId: 2 })).lines.join()).toContain('"password":"********"');
  const files = fs.readdirSync(workspace, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.length).toBeGreaterThan(5);
  for (const { parentPath, name } of files)
    expect(fs.readFileSync(`${parentPath}/${name}`, 'latin1')).not.toContain('ter/2');
});
