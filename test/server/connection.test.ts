import fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { isListening } from '../../engine/storage/sockets.ts';
import { connect } from '../../main/server/connection.ts';
import { elect } from '../../main/server/election.ts';
import { hosted, SIX, withJobs } from '../support/hosted.ts';
import { ON_WINDOWS, sandbox, until } from '../support/sandbox.ts';

afterEach(() => vi.restoreAllMocks());

async function connected(workspace) {
  const connection = await connect(workspace);
  onTestFinished(() => connection.close());
  return connection;
}

test('of many that start at once exactly one is elected, also after the last host has gone', async () => {
  const { folder } = sandbox();
  for (const round of [1, 2, 3]) {
    const outcomes = await Promise.all(Array.from({ length: 10 }, () => elect(folder)));
    const seats = outcomes.flatMap(({ seat }) => seat ?? []);
    expect(seats).toHaveLength(1);
    expect(new Set(outcomes.map(({ socket, seat }) => socket ?? seat.server.address())).size).toBe(1);
    seats[0].vacate();
    expect(fs.readdirSync(folder)).toEqual([`host.${round}`]);
  }
});

test('a slow candidate that claims a number long since cleared away stands down', async () => {
  const { folder } = sandbox();
  (await elect(folder)).seat.vacate();
  const { seat } = await elect(folder);
  vi.spyOn(fs, 'readdirSync').mockReturnValueOnce([]);
  expect(await elect(folder)).toEqual({ socket: seat.server.address() });
  seat.vacate();
});

test('an empty claim, and one copied from a live workspace, are both passed over', async () => {
  const { path } = sandbox({ 'a/host.7': '' });
  const original = await elect(path('a'));
  fs.cpSync(path('a/host.8'), path('b/host.8'));
  const copy = await elect(path('b'));
  expect(copy.seat).toBeDefined();
  expect(await isListening(original.seat.server.address())).toBe(true);
  for (const { seat } of [original, copy]) seat.vacate();
});

// Windows has no permission bits.
test.skipIf(ON_WINDOWS)('the workspace and all in it are the user’s alone', async () => {
  const { run, workspace } = await hosted();
  await run('copy.xml', { input: 'in.csv', output: 'out.csv' });
  const open = ['', ...fs.readdirSync(workspace)].filter((name) => fs.statSync(join(workspace, name)).mode & 0o077);
  expect(open).toEqual([]);
});

test('a long, non-Latin workspace path is shared like any other', async () => {
  const box = withJobs();
  const workspace = box.path(`${'рабочая область/'.repeat(8)}工作区`);
  const [host, guest] = [await connected(workspace), await connected(workspace)];
  const parameters = { input: 'in.csv', output: 'out.csv' };
  const started = await guest.call('launch', { job: 'copy.xml', parameters, workingFolder: box.folder });
  expect([host.heldRuns(), guest.heldRuns()]).toEqual([[1], []]);
  // The host stays for the run and for the guest's answer; then the guest takes over.
  const [ended] = await Promise.all([guest.call('wait', started), host.close()]);
  expect([ended.status, box.read('out.csv')]).toEqual(['COMPLETED', SIX]);
  expect((await guest.call('history', {})).total).toBe(1);
});

test('a request that is sent again makes no second execution', async () => {
  const { connection, folder, wait } = await hosted();
  const link = await connection.open();
  const caller = { workingFolder: folder, environment: {}, requestId: 'same' };
  const send = () =>
    link.perform('launch', { job: 'copy.xml', parameters: { input: 'in.csv', output: 'o.csv' }, again: true }, caller);
  const answers = await Promise.all([send(), send()]);
  await wait(answers[0]);
  expect([...answers, await send()].map(({ executionId }) => executionId)).toEqual([1, 1, 1]);
});

test('an attached command runs in its own folder and environment, and gets refusals as its own', async () => {
  const { start, json, call, folder } = await hosted();
  expect((await start(['run', 'task.xml', 'n=1'], { MARK: 'метка' }).ended).code).toBe(0);
  expect((await call('log', { executionId: 1 })).lines.join()).toContain(`in ${folder} метка`);
  expect(await json('run', 'task.xml', 'n=1')).toMatchObject({
    code: 2,
    body: { error: { code: 'already-processed' } },
  });
});

test('when the host is killed, those attached take over, find its run interrupted, and resume it', async () => {
  const box = withJobs({ hold: '' });
  const host = box.start(['run', 'held.xml', 'input=in.csv', 'output=out.csv']);
  await box.reached();
  const [first, second] = [await connected(box.workspace), await connected(box.workspace)];
  const events = [];
  second.subscribe((event) => events.push(event));
  await until(() => events.length > 0);
  const waiting = first.call('wait', { executionId: 1 });
  host.child.kill('SIGKILL');
  expect(await waiting).toMatchObject({ status: 'FAILED', interrupted: true, steps: [{ account: { written: 2 } }] });
  await until(() => events.filter(({ type }) => type === 'snapshot').length === 2);
  box.remove('hold');
  await first.call('restart', { executionId: 1 });
  await until(() => events.at(-1).execution?.status === 'COMPLETED');
  expect(box.read('out.csv')).toBe(SIX);
});

test('twenty commands at once on a new workspace all succeed, and all are in its history', async () => {
  const { json, read } = withJobs();
  const numbers = Array.from({ length: 20 }, (_, index) => index);
  const command = (n) => (n % 2 ? json('history') : json('run', 'copy.xml', 'input=in.csv', `output=${n}.csv`));
  expect((await Promise.all(numbers.map(command))).map(({ code }) => code)).toEqual(numbers.map(() => 0));
  const { body } = await json('history');
  expect(body.map(({ executionId, status }) => [executionId, status])).toEqual(
    numbers.slice(0, 10).map((n) => [10 - n, 'COMPLETED']),
  );
  expect(body.map(({ parameters }) => read(parameters.output))).toEqual(Array(10).fill(SIX));
});
