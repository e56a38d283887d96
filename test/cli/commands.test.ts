import { describe, expect, test } from 'vitest';
import { assignments, timeOption } from '../../main/cli/arguments.ts';
import { progressLine } from '../../main/cli/progress.ts';
import { emptyTally } from '../../engine/runtime/executions.ts';
import { hosted, JOBS, SIX, withJobs } from '../support/hosted.ts';
import { ON_WINDOWS, sandbox, until } from '../support/sandbox.ts';

const COPY = ['input=in.csv', 'output=out.csv'];

test('a failure says what happened and what to type next, and that works', async () => {
  const { stepwell, json, path } = withJobs({ 'in.csv': 'id,n\n1,a\n2,b\n3,x,\x1b[2J\n4,d\n' });
  const failed = await stepwell('run', 'copy.xml', ...COPY);
  expect(failed).toMatchObject({ code: 1, stderr: '' });
  expect(failed.stdout).toMatch(/^Execution 1 of copy: FAILED after [^]*in\.csv, line 4: [^]*stepwell restart 1\n/);
  expect(failed.stdout).not.toContain('\x1b');

  const resumed = await stepwell('restart', '1', 'skips=1');
  expect(resumed.code).toBe(0);
  expect(resumed.stdout).toMatch(/copy +COMPLETED +4 +3 +0 +1\n\nWrote .*out\.csv \(3 rows[^]*stepwell rejects 2\n$/);

  const [rejects, log, history, shown] = await Promise.all([
    json('rejects', '2'),
    json('log', '1'),
    stepwell('history', '--status', 'failed', '--since', 'yesterday'),
    json('show', '2'),
  ]);
  const reject = { step: 'copy', file: path('in.csv'), line: 4, reason: expect.any(String), raw: '3,x,\x1b[2J' };
  expect(rejects.body).toEqual([reject]);
  expect(log.body.at(-1)).toMatch(/Job ended: FAILED/);
  expect(history.stdout).toMatch(/^Execution .*\n1 +FAILED +copy .* input=in.csv output=out.csv\n$/);
  expect(shown.body).toMatchObject({
    executionId: 2,
    instanceId: 1,
    jobName: 'copy',
    status: 'COMPLETED',
    exitStatus: 'COMPLETED',
    interrupted: false,
    failures: [],
    steps: [{ name: 'copy', partitions: [], account: { in: 4, written: 3, filtered: 0, rejected: 1 } }],
  });
});

// On Windows, a signal sent to a process ends it outright.
describe.skipIf(ON_WINDOWS)('Ctrl-C', () => {
  test('stops at a checkpoint with exit code 3, and the same command resumes', async () => {
    const { start, json, reached, remove, read } = withJobs({ hold: '' });
    const { child, ended } = start(['run', 'held.xml', ...COPY, '--json']);
    await reached();
    child.kill('SIGINT');
    const { code, stdout } = await ended;
    expect([code, JSON.parse(stdout).status]).toEqual([3, 'STOPPED']);
    remove('hold');
    expect(await json('run', 'held.xml', ...COPY)).toMatchObject({ code: 0, body: { attempt: 2 } });
    expect(read('out.csv')).toBe(SIX);
  });

  test('twice forces a job that will not stop, in another process’s care too', async () => {
    const { start, reached, call } = await hosted({ hold: '', deaf: '' });
    const { child, ended } = start(['run', 'task.xml']);
    await reached();
    child.kill('SIGINT');
    await until(async () => (await call('show', { executionId: 1 })).status === 'STOPPING');
    child.kill('SIGINT');
    expect((await ended).code).toBe(3);
  });

  test('closes `ui`, whose first line is its address', async () => {
    const { child, output, ended } = sandbox().start(['ui', '--no-open']);
    const [, origin, token] = await until(() => /^(http:\/\/127\.0\.0\.1:\d+)\/\?token=([\w-]+)\n/.exec(output.stdout));
    const headers = { Authorization: `Bearer ${token}`, 'X-Stepwell': '1' };
    expect(await (await fetch(`${origin}/api/running`, { method: 'POST', headers, body: '{}' })).json()).toEqual([]);
    child.kill('SIGINT');
    expect((await ended).code).toBe(0);
  });
});

test('wrong usage exits with 2, as one JSON document when that was asked for', async () => {
  const { json, stepwell, exists } = withJobs();
  const lines = [['rnu'], ['run'], ['run', 'copy.xml', 'in.csv'], ['show', 'x'], ['history', '--status', 'fine']];
  for (const answer of await Promise.all(lines.map((words) => json(...words)))) {
    expect(answer).toEqual({ code: 2, body: { error: { code: 'usage', message: expect.any(String) } } });
  }
  expect(await stepwell('run', '--help')).toMatchObject({ code: 0, stdout: expect.stringContaining('--workspace') });
  expect(exists('.workspace')).toBe(false);
});

test('validate takes files and folders, passes over other XML, and needs no workspace', async () => {
  const files = {
    'jobs/copy.xml': JOBS['copy.xml'],
    'jobs/deep/task.xml': JOBS['task.xml'],
    'jobs/pom.xml': '<project/>',
  };
  const { json, stepwell, exists } = sandbox(files);
  const [all, one] = await Promise.all([json('validate', 'jobs', 'none.xml'), stepwell('validate', 'jobs/copy.xml')]);
  expect(all.code).toBe(1);
  expect(all.body).toMatchObject([
    { jobs: ['copy'], problems: [] },
    { jobs: ['task'], problems: [{ severity: 'error', code: 'missing-artifact', line: 1 }] },
    { file: 'none.xml', problems: [{ code: 'missing-file' }] },
  ]);
  expect(one).toMatchObject({ code: 0, stdout: 'jobs/copy.xml: valid (copy)\n' });
  expect(exists('.workspace')).toBe(false);
});

test('values keep their = signs, and a stray word is not repeated, since it may be half a secret', () => {
  expect(assignments(['where=a=b', 'empty='])).toEqual({ where: 'a=b', empty: '' });
  expect(() => assignments(['password=open', 'sesame'])).toThrow(/^(?!.*sesame).*after "password=/);
  expect(() => assignments(['a=1', 'a=2'])).toThrow(/twice/);
});

test('a day is local, and --until includes the whole of it', () => {
  const parse = (word, edge) => timeOption('--at <when>', '', edge).parseArg(word);
  expect(parse('2026-01-31')).toBe(new Date(2026, 0, 31).getTime());
  expect(parse('2026-01-31', 'end')).toBe(new Date(2026, 1, 1).getTime());
  expect(parse('2026-01-31 21:30', 'end')).toBe(new Date(2026, 0, 31, 21, 30).getTime());
  expect(Math.round((Date.now() - parse('2w')) / 86_400_000)).toBe(14);
  for (const word of ['2026-02-30', '31/01/2026', '3m']) expect(() => parse(word)).toThrow(/takes a date/);
});

test('the time left after a resume goes by this attempt’s pace', () => {
  const begun = new Map();
  function lineAt(now, done) {
    const { counts, account } = emptyTally();
    const tally = {
      counts: { ...counts, read: 2000 },
      account: { ...account, in: 5000 },
      progress: { done, total: 100 },
    };
    const steps = [{ ...emptyTally(), ...tally, name: 'clean', status: 'STARTED', startTime: 0 }];
    return progressLine({ status: 'STARTED', steps }, begun, now);
  }
  lineAt(0, 40);
  expect(lineAt(2000, 50)).toBe('clean  ██████████░░░░░░░░░░ 50%  5,000 rows  10.0 s left  1,000/s');
});
