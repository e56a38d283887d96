import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { flatReader, flatWriter, holding, jsl, spring, springChunk, stock, task } from '../definition/jobs.ts';
import { hosted, openSqlite } from '../support/hosted.ts';

// Spring's rules. test/oracle holds most of them, by name, against a record of the real thing; test/definition those of
// loading. These are the ones that neither can see.

const artifact = (body, imports = '') => `import fs from 'node:fs'; ${imports}
  const say = (text) => fs.appendFileSync('said', text + '\\n');
  export default class { constructor(private context, ...given) { this.given = given; } ${body} }`;
const outcomes = ({ steps }) => steps.map(({ name, status }) => `${name} ${status}`);

async function backupOf({ call, path }) {
  await call('backup', { file: path('backup.sqlite') });
  return openSqlite(path('backup.sqlite'));
}

test('G1, G4, G5, G19, D15, D16: the EndOfDay story', async () => {
  const box = await hosted({
    'job.xml': spring(
      `<job id="EndOfDay"><step id="loadData"><tasklet><chunk reader="r" writer="w" commit-interval="661"/></tasklet></step></job>`,
    ),
    'artifacts/r.ts': artifact(`
      open(context) { this.count = context.get('piece.count') ?? 0; say('from ' + (this.count + 1)); }
      readItem() {
        if (this.count === 40321 && !fs.existsSync('failed')) throw (fs.writeFileSync('failed', ''), new Error('The line is down.'));
        return this.count < 41000 ? ++this.count : null;
      }
      update(context) { context.set('piece.count', this.count); }`),
    'artifacts/w.ts': artifact('writeItems() {}'),
  });
  for (const day of ['01', '01', '02'])
    await box.run('job.xml', { 'schedule.Date': `2017-01-${day},java.time.LocalDate` });
  expect(box.read('said')).toBe('from 1\nfrom 40322\nfrom 1\n');

  const query = await backupOf(box);
  const key = (day) =>
    createHash('md5')
      .update(
        `JobParameter{name='schedule.Date', value=2017-01-${day}, type=class java.time.LocalDate, identifying=true}`,
      )
      .digest('hex');
  expect(query('SELECT JOB_INSTANCE_ID, JOB_NAME, JOB_KEY FROM BATCH_JOB_INSTANCE ORDER BY 1')).toEqual([
    [1, 'EndOfDay', key('01')],
    [2, 'EndOfDay', key('02')],
  ]);
  expect(query('SELECT * FROM BATCH_JOB_EXECUTION_PARAMS ORDER BY 1')).toEqual(
    ['01', '01', '02'].map((day, index) => [index + 1, 'schedule.Date', 'java.time.LocalDate', `2017-01-${day}`, 'Y']),
  );
  expect(
    query('SELECT JOB_EXECUTION_ID, JOB_INSTANCE_ID, STATUS, START_TIME <= END_TIME FROM BATCH_JOB_EXECUTION'),
  ).toEqual([
    [1, 1, 'FAILED', 1],
    [2, 1, 'COMPLETED', 1],
    [3, 2, 'COMPLETED', 1],
  ]);
  const steps = `SELECT JOB_EXECUTION_ID, STEP_NAME, STATUS, WRITE_COUNT, SHORT_CONTEXT, EXIT_MESSAGE LIKE '%line is down%'
    FROM BATCH_STEP_EXECUTION JOIN BATCH_STEP_EXECUTION_CONTEXT USING (STEP_EXECUTION_ID)`;
  expect(query(steps)).toEqual([
    [1, 'loadData', 'FAILED', 40321, '{"piece.count":40321}', 1],
    [2, 'loadData', 'COMPLETED', 679, '{"piece.count":41000}', 0],
    [3, 'loadData', 'COMPLETED', 41000, '{"piece.count":41000}', 0],
  ]);
});

test('D13, D14, D18: ioSampleJob runs as printed, given a reader and a writer', async () => {
  const schema = 'http://www.springframework.org/schema';
  const { run, read } = await hosted({
    'job.xml':
      `<beans:beans xmlns="${schema}/batch"xmlns:beans="${schema}/beans"xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"` +
      `xsi:schemaLocation=" ${schema}/beans"><job id="ioSampleJob"> <step id="step1"> <tasklet> ` +
      '<chunk reader="itemReader" writer="itemWriter" commit-interval="2"/> </tasklet> </step></job></beans:beans>',
    'artifacts/itemReader.ts': artifact('items = [1, 2, 3]; readItem() { return this.items.shift() ?? null; }'),
    'artifacts/itemWriter.ts': artifact('writeItems(items) { say(items); }'),
  });
  expect(await run('job.xml')).toMatchObject({ jobName: 'ioSampleJob', status: 'COMPLETED' });
  expect(read('said')).toBe('1,2\n3\n');
});

test('G8: scopes, references, constructor arguments, named methods and workers that listen', async () => {
  const user = (scope) => `<b:bean id="${scope}" class="Counter" scope="${scope}" init-method="start"/>`;
  const { run, read } = await hosted({
    'job.xml': spring(
      jsl(
        task('a', 'next="b"') +
          `<step id="b"><tasklet ref="t" method="plain"/><listeners><listener ref="t" after-step-method="plain"/></listeners></step>`,
      ),
      `<b:bean id="t" class="User" scope="step" p:one-ref="singleton" p:two-ref="step" p:three-ref="prototype" p:four-ref="prototype">
        <b:constructor-arg value="given"/></b:bean>`,
      ...['singleton', 'step', 'prototype'].map(user),
    ),
    'artifacts/Counter.ts': artifact(
      'start() { this.count = 0; } next() { return this.context.step.stepName + ++this.count; }',
    ),
    'artifacts/User.ts': artifact(`
      beforeStep() { say('before ' + this.given); }
      execute() { this.plain(); }
      plain() { say(Object.values(this.context.properties).map((counter) => counter.next())); }`),
  });
  expect((await run('job.xml')).failures).toEqual([]);
  expect(read('said').split('\n')).toEqual([
    'before given',
    'a1,a1,a1,a1',
    'before given',
    'b2,b1,b1,b1',
    'b3,b2,b2,b2',
    '',
  ]);
});

describe('G2, G3: validators and incrementers', () => {
  test("a user's are asked apart from the host, before any execution is made", async () => {
    const { run, call, read } = await hosted({
      'job.xml': spring(jsl(`${task('a')}<validator ref="v"/>`, 'incrementer="i"')),
      'artifacts/t.ts': artifact('execute() {}'),
      'artifacts/v.ts': artifact(
        `validate({ region }) { say(process.pid); if (region !== 'north') throw new Error('No such region.'); }`,
      ),
      'artifacts/i.ts': artifact('getNext({ batch = 0 }) { return { batch: Number(batch) + 10 }; }'),
    });
    await expect(run('job.xml', { region: 'west' })).rejects.toMatchObject({
      code: 'bad-parameter',
      message: 'No such region.',
    });
    expect(Number(read('said'))).not.toBe(process.pid);
    expect(await run('job.xml', { region: 'north' })).toMatchObject({ executionId: 1, parameters: { batch: '10' } });
    expect((await call('history')).total).toBe(1);
  });

  test('a run id resumes an unfinished instance, and takes the last values if none are given', async () => {
    const { run, remove } = await hosted({
      'job.xml': spring(jsl(task('a'), 'incrementer="i"'), stock('RunIdIncrementer', 'id="i"')),
      'artifacts/t.ts': artifact(`execute() { if (fs.existsSync('fail')) throw new Error('no'); }`),
      fail: '',
    });
    await run('job.xml', { day: 'x' });
    remove('fail');
    expect(await run('job.xml', { day: 'x' })).toMatchObject({ instanceId: 1, status: 'COMPLETED' });
    expect(await run('job.xml')).toMatchObject({ instanceId: 2, parameters: { day: 'x', 'run.id': '2' } });
    await expect(run('job.xml', { day: 'x', 'run.id': '2' })).rejects.toMatchObject({ code: 'already-processed' });
  });
});

test('a job as a step is an instance of its own, which stops and resumes with its parent', async () => {
  const { launch, wait, call, restart, run, reached, remove } = await hosted({
    'job.xml': spring(jsl('<step id="outer"><job ref="inner"/></step>'), `<job id="inner">${task('a')}</job>`),
    'artifacts/t.ts': artifact(
      `execute() { fs.writeFileSync('reached', '1'); return fs.existsSync('hold') ? 'CONTINUABLE' : null; }`,
    ),
    hold: '',
  });
  const parent = await launch('job.xml', { day: '1' });
  await reached();
  await call('stop', { executionId: parent.executionId });
  expect(outcomes(await wait(parent))).toEqual(['outer STOPPED']);
  remove('hold');
  await restart(parent.executionId);
  await run('job.xml', { day: '1' }, { again: true });
  const query = await backupOf({ call, path: (name) => `${parent.workingFolder}/${name}` });
  const history =
    'SELECT JOB_NAME, JOB_INSTANCE_ID, STATUS FROM BATCH_JOB_EXECUTION JOIN BATCH_JOB_INSTANCE USING (JOB_INSTANCE_ID) ORDER BY JOB_EXECUTION_ID';
  expect(query(history).map((row) => row.join(' '))).toEqual([
    'j 1 STOPPED',
    'inner 2 STOPPED',
    'j 1 COMPLETED',
    'inner 2 COMPLETED',
    'j 3 COMPLETED',
    'inner 4 COMPLETED',
  ]);
});

describe('where JSL and Spring disagree', () => {
  test('Restart by id; Abandon COMPLETED; Saved job-level data', async () => {
    const { run, restart, call, read } = await hosted({
      'job.xml': spring(jsl(task('a'))),
      'artifacts/t.ts': artifact(`execute() {
        const { parameters, executionContext } = this.context.job;
        say(parameters.day + ' ' + executionContext.get('seen'));
        if (!executionContext.has('seen')) throw (executionContext.set('seen', true), new Error('first time'));
      }`),
    });
    await run('job.xml', { day: 'monday' }, { rules: 'jakarta' });
    const { executionId } = await restart(1);
    expect(read('said')).toBe('monday undefined\nmonday true\n');
    await expect(call('abandon', { executionId })).rejects.toMatchObject({ code: 'already-complete' });
  });

  test('afterChunk; afterStep; afterStep or afterJob throws', async () => {
    const { run, read } = await hosted({
      'job.xml': spring(jsl(`${springChunk()}<listeners><listener ref="w"/></listeners>`)),
      'artifacts/r.ts': artifact('items = [1]; readItem() { return this.items.shift() ?? null; }'),
      'artifacts/w.ts': artifact(`
        writeItems() {}
        afterChunk() { say('commits ' + this.context.step.metrics.commit); }
        afterStep() { say('afterStep'); throw new Error('late'); }
        close() { say('close'); }
        afterJob() { say('afterJob'); throw new Error('later'); }`),
    });
    expect(await run('job.xml')).toMatchObject({ status: 'COMPLETED', steps: [{ status: 'COMPLETED' }] });
    expect(read('said')).toBe('commits 1\nafterStep\nclose\nafterJob\n');
  });

  test('Split; Partitions', async () => {
    const partition = `<step id="m"><partition step="worker" partitioner="p"><handler grid-size="2"/></partition></step>`;
    const box = await hosted({
      'job.xml': spring(
        jsl(`<split id="both" next="m"><flow>${task('a')}</flow><flow>${task('b')}</flow></split>${partition}`),
        task('worker'),
        stock('SimplePartitioner', 'id="p"'),
      ),
      'artifacts/t.ts': artifact(
        `async execute() { say('<'); await new Promise((done) => setTimeout(done, 20)); say('>'); }`,
      ),
    });
    await box.run('job.xml');
    expect(box.read('said').replaceAll('\n', '')).toBe('<><><><>');
    const names = (await backupOf(box))('SELECT STEP_NAME FROM BATCH_STEP_EXECUTION ORDER BY STEP_EXECUTION_ID');
    expect(names.flat()).toEqual(['a', 'b', 'm', 'worker:partition0', 'worker:partition1']);
  });

  test('D17: exit statuses while a job runs', async () => {
    const box = await hosted({
      'job.xml': spring(jsl(task('a'))),
      'artifacts/t.ts': artifact(`execute() { fs.writeFileSync('reached', '1'); return 'CONTINUABLE'; }`),
    });
    await box.launch('job.xml');
    await box.reached();
    const query = await backupOf(box);
    const codes = ['JOB', 'STEP'].map((table) => query(`SELECT EXIT_CODE FROM BATCH_${table}_EXECUTION`));
    expect(codes.flat(2)).toEqual(['UNKNOWN', 'EXECUTING']);
  });

  test('Loops: one whose steps have all been passed over fails instead of spinning', async () => {
    const { run, restart } = await hosted({
      'job.xml': spring(jsl(task('a', '', '<stop on="*" restart="a"/>'))),
      'artifacts/t.ts': artifact('execute() {}'),
    });
    await run('job.xml');
    expect((await restart(1)).failures).toMatchObject([{ code: 'loop' }]);
  });

  test('Write skip: a chunk that is replayed is accounted for once', async () => {
    const skippable =
      '<skippable-exception-classes><include class="java.lang.RuntimeException"/></skippable-exception-classes>';
    const { run, call, read } = await hosted({
      'job.xml': spring(
        jsl(springChunk('processor="p" commit-interval="6" skip-limit="1"', skippable)),
        flatReader('id="r" p:resource="in.csv" p:linesToSkip="1"', stock('DelimitedLineTokenizer', 'p:names="id"')),
        '<b:bean id="p" class="transform" p:where="id not in (2, 4)"/>',
        stock(
          'CompositeItemWriter',
          'id="w"',
          holding('delegates', `<b:list>${flatWriter('p:resource="out.csv"')}<b:ref bean="picky"/></b:list>`),
        ),
      ),
      'artifacts/picky.ts': artifact(
        `writeItems(items) { if (items.some(({ id }) => id === '5')) throw new TypeError('five'); }`,
      ),
    });
    const { executionId, steps } = await run('job.xml');
    expect(steps[0].account).toEqual({ in: 6, written: 3, filtered: 2, rejected: 1 });
    expect(read('out.csv')).toBe('1\n3\n6\n');
    expect((await call('rejects', { executionId })).rejects).toMatchObject([
      { line: 6, raw: '5', reason: 'TypeError: five' },
    ]);
  });
});
