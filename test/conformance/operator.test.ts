import { createHash } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { JobLauncher, JobOperator } from '../../main/index.ts';
import { artifact, hosted, jsl, openSqlite, withJobs } from '../support/hosted.ts';

const task = (id, attributes = '') => `<step id="${id}" ${attributes}>${artifact('batchlet', 'Task')}</step>`;

const FILES = {
  'once.xml': jsl('once', task('only'), 'restartable="false"'),
  'nested.xml': jsl(
    'nested',
    `<flow id="f" next="both">${task('first')}</flow>
     <split id="both"><flow id="l">${task('left')}</flow><flow id="r">${task('right')}</flow></split>${task('never')}`,
  ),
};

/** The library's two classes on one sandbox, whose folder is the working folder as it would be a program's. */
function embedded(box) {
  const home = process.cwd();
  process.chdir(box.folder);
  const [operator, launcher] = [new JobOperator(box), new JobLauncher(box)];
  onTestFinished(async () => {
    box.remove('hold');
    await launcher.close();
    await operator.close();
    process.chdir(home);
  });
  const ended = async (starting) => operator.getJobExecution((await operator.waitFor(await starting)).executionId);
  return { ...box, operator, launcher, ended };
}

const open = (files = {}) => embedded(withJobs({ ...FILES, ...files }));
const throws = (promise, name) => expect(promise).rejects.toMatchObject({ name });

// TCK: JobOperatorStart
test('O1 start always makes a new instance and returns without waiting; an unknown job throws', async () => {
  const { operator } = open({ hold: '', 'broken.xml': '<job' });
  const ids = [await operator.start('task.xml', { n: 1 }), await operator.start('task.xml', { n: 1 })];
  for (const id of ids) expect(await operator.getJobExecution(id)).toMatchObject({ instanceId: id, endTime: null });
  await throws(operator.start('absent'), 'JobStartException');
  await throws(operator.start('broken.xml'), 'JobStartException');
  expect(await operator.getJobInstanceCount('task')).toBe(2);
});

// TCK: Abandoned JobOperatorAbandonJobDuringARestart
test('O2, O3 only a running execution can be stopped, and only a finished one abandoned, COMPLETED too', async () => {
  const { operator, ended, reached, remove } = open({ hold: '', deaf: '' });
  const id = await operator.start('task.xml');
  await throws(operator.abandon(id), 'JobExecutionIsRunningException');
  await reached();
  await operator.stop(id);
  await throws(operator.abandon(id), 'JobExecutionIsRunningException');
  remove('hold');
  expect((await ended(id)).batchStatus).toBe('STOPPED');
  await throws(operator.stop(id), 'JobExecutionNotRunningException');
  const completed = await ended(operator.restart(id));
  await operator.abandon(completed.executionId);
  expect(await operator.getJobExecution(2)).toMatchObject({ batchStatus: 'ABANDONED', exitStatus: 'COMPLETED' });
  await throws(operator.stop(9), 'NoSuchJobExecutionException');
  await throws(operator.abandon(9), 'NoSuchJobExecutionException');
});

// TCK: JobOpGetJobNames JobOpgetJobInstanceCount JobOpgetJobInstanceCountException JobOpgetJobInstances
// TCK: JobOpgetJobInstancesException JobOperatorGetJobInstances JobOperatorGetRunningJobExecutions
// TCK: JobOperatorGetRunningJobInstancesException
test('O4 names, instances and running executions', async () => {
  const { operator, ended, write } = open();
  await ended(operator.start('once.xml'));
  write('hold', '');
  for (let count = 0; count < 3; count++) await operator.start('task.xml');
  expect(await operator.getJobNames()).toEqual(['once', 'task']);
  expect((await operator.getJobInstances('task', 0, 2)).map(({ instanceId }) => instanceId)).toEqual([4, 3]);
  expect(await operator.getJobInstances('task', 2, 9)).toEqual([{ instanceId: 2, jobName: 'task' }]);
  expect(await operator.getRunningExecutions('task')).toEqual([2, 3, 4]);
  expect(await operator.getRunningExecutions('once')).toEqual([]);
  await throws(operator.getJobInstances('absent', 0, 1), 'NoSuchJobException');
  await throws(operator.getJobInstanceCount('absent'), 'NoSuchJobException');
  await throws(operator.getRunningExecutions('absent'), 'NoSuchJobException');
});

// TCK: JobOperatorGetParameters
test('O5, S9 each execution has exactly what it was given, and a restart substitutes with only that', async () => {
  const { operator, ended, remove } = open({ fail: '' });
  const given = { word: 'OLD', day: 'today', list: '1,java.lang.Long', empty: '' };
  await ended(operator.start('task.xml', given));
  remove('fail');
  await ended(operator.restart(1, { other: 'x' }));
  expect([await operator.getParameters(1), await operator.getParameters(2)]).toEqual([given, { other: 'x' }]);
  expect(await operator.getStepExecutions(2)).toMatchObject([
    { exitStatus: 'COMPLETED', persistentUserData: { tries: 2 } },
  ]);
});

// TCK: JobOperatorGetJobExecution JobOperatorGetJobExecutions JobOperatorGetStepExecutions
// TCK: MetricsStepTimestamps MetricsJobExecutionTimestamps
test("O6, O7 an instance's executions and their started steps, with unique ids and ordered times", async () => {
  const { operator, ended, remove } = open({ fail: '' });
  await ended(operator.start('nested.xml'));
  remove('fail');
  await ended(operator.restart(1));
  const executions = await operator.getJobExecutions(await operator.getJobInstance(2));
  expect(executions.map(({ executionId, batchStatus }) => `${executionId} ${batchStatus}`)).toEqual([
    '1 FAILED',
    '2 COMPLETED',
  ]);
  const steps = [await operator.getStepExecutions(1), await operator.getStepExecutions(2)];
  expect(steps.map((list) => list.map(({ stepName }) => stepName).sort())).toEqual([
    ['first'],
    ['first', 'left', 'right'],
  ]);
  expect(new Set(steps.flat().map(({ stepExecutionId }) => stepExecutionId)).size).toBe(4);
  for (const [index, { createTime, startTime, endTime, lastUpdatedTime }] of executions.entries()) {
    for (const step of steps[index]) {
      const times = [createTime, startTime, step.startTime, step.endTime, endTime, lastUpdatedTime].map(Number);
      expect(times).toEqual(times.toSorted((a, b) => a - b));
    }
  }
  await throws(operator.getJobExecution(9), 'NoSuchJobExecutionException');
  await throws(operator.getStepExecutions(9), 'NoSuchJobExecutionException');
  await throws(operator.getJobExecutions({ instanceId: 9 }), 'NoSuchJobInstanceException');
});

// TCK: JobOperatorRestart JobOperatorRestartAlreadyCompleteException JobOperatorRestartJobAlreadyAbandoned
// TCK: RestartNotMostRecentException
test('R1 restart adds an execution to the instance, after its checks in their order', async () => {
  const { operator, ended, remove, write } = open({ fail: '' });
  await throws(operator.restart(1), 'NoSuchJobExecutionException');
  await ended(operator.start('task.xml'));
  await ended(operator.start('once.xml'));
  await throws(operator.restart(2), 'JobRestartException');
  remove('fail');
  write('hold', '');
  expect(await operator.getJobInstance(await operator.restart(1))).toEqual({ instanceId: 1, jobName: 'task' });
  await throws(operator.restart(3), 'JobRestartException');
  await throws(operator.abandon(3), 'JobExecutionIsRunningException');
  remove('hold');
  await ended(3);
  await throws(operator.restart(1), 'JobExecutionNotMostRecentException');
  await throws(operator.restart(3), 'JobExecutionAlreadyCompleteException');
  await operator.abandon(3);
  await throws(operator.restart(3), 'JobRestartException');
});

test('R8 an execution orphaned by a crash is marked FAILED with its running steps, and then restarts', async () => {
  const { operator, ended, start, reached, remove } = open({ hold: '' });
  const crashing = start(['run', 'task.xml']);
  await reached();
  crashing.child.kill('SIGKILL');
  await crashing.ended;
  expect(await operator.getJobExecution(1)).toMatchObject({ batchStatus: 'FAILED', interrupted: true });
  expect(await operator.getStepExecutions(1)).toMatchObject([{ batchStatus: 'FAILED', endTime: expect.any(Date) }]);
  remove('hold');
  expect(await ended(operator.restart(1))).toMatchObject({ batchStatus: 'COMPLETED', instanceId: 1 });
});

test('G1 equal identifying parameters, in any order, restart the instance with the new other values', async () => {
  const { run, remove, call, path } = await hosted({ fail: '' });
  await run('task.xml', { day: '2017-01-01', site: 'a', word: 'OLD,java.lang.String,false' });
  remove('fail');
  const again = await run('task.xml', { word: 'NEW,java.lang.String,false', site: 'a', day: '2017-01-01' });
  expect(again).toMatchObject({ instanceId: 1, steps: [{ exitStatus: 'NEW' }] });
  await run('task.xml', { day: '2017-01-02', site: 'a' });
  await call('backup', { file: path('history.sqlite') });
  const query = await openSqlite(path('history.sqlite'));
  expect(query('SELECT JOB_INSTANCE_ID, STATUS FROM BATCH_JOB_EXECUTION').join(' ')).toBe(
    '1,FAILED 1,COMPLETED 2,COMPLETED',
  );
  expect(
    query("SELECT PARAMETER_VALUE, IDENTIFYING FROM BATCH_JOB_EXECUTION_PARAMS WHERE PARAMETER_NAME <> 'site'").join(
      ' ',
    ),
  ).toBe('2017-01-01,Y OLD,N NEW,N 2017-01-01,Y 2017-01-02,Y');
});

test("G2, G4 a parameter's type is part of the identity, and JOB_KEY is Spring's digest of it", async () => {
  const { run, plan, call, path } = await hosted();
  const given = { n: '7,java.lang.Long', a: 'x, y', skipped: '1,java.lang.Long,false' };
  await run('task.xml', given);
  expect((await plan('task.xml', { a: 'x, y,java.lang.String,true', n: given.n })).action).toBe('refuse');
  expect((await plan('task.xml', { ...given, n: '7' })).action).toBe('start');
  await run('task.xml', given, { again: true });
  await call('backup', { file: path('history.sqlite') });
  const [[first], [repeat]] = (await openSqlite(path('history.sqlite')))(
    'SELECT JOB_KEY FROM BATCH_JOB_INSTANCE ORDER BY JOB_INSTANCE_ID',
  );
  const text =
    "JobParameter{name='a', value=x, y, type=class java.lang.String, identifying=true}" +
    "JobParameter{name='n', value=7, type=class java.lang.Long, identifying=true}";
  expect(first).toBe(createHash('md5').update(text).digest('hex'));
  expect(repeat).toMatch(new RegExp(`^(?!${first})[\\da-f]{32}$`));
});

test('G3 the launcher refuses a running, a complete, an unrestartable and an invalid launch, and stores nothing', async () => {
  const { launcher, operator, remove, write } = open({ hold: '', 'feed.txt': 'a' });
  const given = { feed: 'feed.txt', n: 7, when: new Date(0), remark: { value: 'x', identifying: false } };
  const running = await launcher.start('task.xml', given);
  await throws(launcher.run('task.xml', given), 'JobExecutionAlreadyRunningException');
  remove('hold');
  await launcher.waitFor(running.executionId);
  write('feed.txt', 'changed');
  await throws(launcher.run('task.xml', given), 'JobInstanceAlreadyCompleteException');
  const invalid = { value: 'x', type: 'java.lang.Long', identifying: false };
  await throws(launcher.run('task.xml', { ...given, invalid }), 'JobInstanceAlreadyCompleteException');
  await throws(launcher.run('task.xml', { invalid }), 'JobParametersInvalidException');
  await throws(launcher.run('copy.xml', { input: 'in.csv' }), 'JobParametersInvalidException');
  write('fail', '');
  expect((await launcher.run('once.xml', { n: 1 })).status).toBe('FAILED');
  await throws(launcher.run('once.xml', { n: 1 }), 'JobRestartException');
  await operator.abandon(2);
  await throws(launcher.run('once.xml', { n: 1 }), 'JobInstanceAlreadyCompleteException');
  expect([await operator.getJobNames(), await operator.getJobInstanceCount('task')]).toEqual([['once', 'task'], 1]);
});

test('a null parameter is not given, and an invalid Date is refused by name', async () => {
  const { launcher, operator } = open();
  expect((await launcher.run('task.xml', { word: null, n: undefined, kept: 'x' })).parameters).toEqual({ kept: 'x' });
  expect(await operator.getParameters(await operator.start('task.xml', null))).toEqual({});
  await expect(launcher.start('task.xml', { due: new Date('soon') })).rejects.toMatchObject({
    name: 'JobParametersInvalidException',
    message: 'The parameter "due" is an invalid Date.',
  });
});

test('G3 a job with no identifying parameters can always run again', async () => {
  const { launcher } = open();
  expect([(await launcher.run('task.xml')).instanceId, (await launcher.run('task.xml')).instanceId]).toEqual([1, 2]);
});
