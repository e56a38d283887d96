import fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { readLog, RunLog } from '../../engine/operator/run-log.ts';
import { hosted, SIX } from '../support/hosted.ts';
import { sandbox, until } from '../support/sandbox.ts';

const COPY = { input: 'in.csv', output: 'out.csv' };

afterEach(() => vi.restoreAllMocks());

test('a run is followed live, stopped at a checkpoint and resumed', async () => {
  const { connection, launch, wait, restart, call, reached, remove, read, exists } = await hosted({ hold: '' });
  const events = [];
  connection.subscribe((event) => events.push(event));
  await until(() => events.length > 0);
  const started = await launch('held.xml', COPY);
  await reached();
  await until(() => events.at(-1).execution?.steps[0]?.account.written === 2);
  expect(await call('stop', started)).toMatchObject({ status: 'STOPPING', steps: [{ status: 'STOPPING' }] });
  const stopped = await wait(started);
  expect(stopped).toMatchObject({ status: 'STOPPED', resumable: true, interrupted: false });
  expect([events[0], events[1].execution.status]).toEqual([{ type: 'snapshot', running: [] }, 'STARTING']);
  expect(events.at(-1).execution).toEqual(stopped);
  expect(await call('show', started)).toEqual(stopped);
  expect(exists('out.csv')).toBe(false);
  remove('hold');
  expect((await restart(1)).steps[0]).toMatchObject({ account: { in: 6, written: 6 }, counts: { read: 3 } });
  expect(read('out.csv')).toBe(SIX);
});

test('a job that ignores Stop can be forced, and is then STOPPED', async () => {
  const { launch, wait, call, reached } = await hosted({ hold: '', deaf: '' });
  const started = await launch('task.xml');
  await reached();
  await call('stop', started);
  await call('stop', { ...started, force: true });
  const expected = { status: 'STOPPED', interrupted: false, resumable: true, failures: [] };
  expect(await wait(started)).toMatchObject({ ...expected, steps: [{ status: 'STOPPED' }] });
});

test('a killed runner is an interrupted execution, with the figures of its last commit', async () => {
  const { launch, wait, restart, reached, remove, read, call } = await hosted({ hold: '' });
  const started = await launch('held.xml', COPY);
  process.kill(await reached(), 'SIGKILL');
  const steps = [{ status: 'FAILED', account: { in: 2, written: 2 } }];
  expect(await wait(started)).toMatchObject({ status: 'FAILED', interrupted: true, steps });
  expect((await call('history', { status: 'INTERRUPTED' })).total).toBe(1);
  remove('hold');
  await restart(1);
  expect(read('out.csv')).toBe(SIX);
});

test("a run whose end the workspace's disk cannot take is FAILED, and resumes when there is room", async () => {
  const { launch, wait, restart, reached, remove, read } = await hosted({ hold: '' });
  const started = await launch('held.xml', COPY);
  await reached();
  for (const call of ['fdatasyncSync', 'fsyncSync']) {
    vi.spyOn(fs, call).mockImplementation(() => {
      throw Object.assign(new Error('no space'), { code: 'ENOSPC' });
    });
  }
  remove('hold');
  const { status, failures } = await wait(started);
  expect([status, failures.at(-1).message]).toEqual(['FAILED', expect.stringMatching(/disk is full/)]);
  vi.restoreAllMocks();
  expect(await restart(1)).toMatchObject({ status: 'COMPLETED', attempt: 2 });
  expect(read('out.csv')).toBe(SIX);
});

test('a log is read in whole lines, forwards and backwards', () => {
  const file = sandbox().path('logs/1.log');
  const written = Array.from({ length: 3000 }, (_, index) => `${index} ${'é'.repeat(index % 90)}`);
  const log = new RunLog(file);
  for (const line of [...written, '界'.repeat(100_000)]) log.add(line);
  log.flush();
  const [forwards, backwards] = [[], []];
  for (let page = { end: 0 }; page.end !== page.size;)
    forwards.push(...(page = readLog(file, { from: page.end })).lines);
  for (let page = {}; page.start !== 0;) backwards.unshift(...(page = readLog(file, { before: page.start })).lines);
  expect(forwards.map((line) => line.slice(25))).toEqual([...written, `${'界'.repeat(16_000)} [cut]`]);
  expect(backwards).toEqual(forwards);
  expect(readLog(`${file}.none`, {})).toEqual({ lines: [], start: 0, end: 0, size: 0 });
});
