import { expect, test } from 'vitest';
import { hosted, openSqlite } from '../support/hosted.ts';

const FILES = {
  'jobs.xml': `
    <b:beans xmlns="http://www.springframework.org/schema/batch" xmlns:b="http://www.springframework.org/schema/beans">
      <job id="single"><step id="one"><tasklet ref="check"/></step></job>
      <job id="divided">
        <step id="all"><partition partitioner="parts"><step><tasklet ref="check"/></step><handler grid-size="2"/></partition></step>
      </job>
      <b:bean id="check" class="com.example.Check"/>
      <b:bean id="parts" class="org.springframework.batch.core.partition.support.SimplePartitioner"/>
    </b:beans>`,
  'artifacts/Check.mjs': `
    import fs from 'node:fs';
    export default class { execute() { if (fs.existsSync('fail')) throw new Error('Told to fail'); } }`,
};

test('one of several jobs in a file is picked by name, and an abandoned Spring instance stays closed', async () => {
  const { run, plan, call, path } = await hosted({ ...FILES, fail: '' });
  expect((await plan('jobs.xml')).refusal).toMatchObject({ message: expect.stringMatching(/single, divided/) });
  expect(await run('jobs.xml#single', { n: '1' })).toMatchObject({ status: 'FAILED', job: path('jobs.xml#single') });
  await call('abandon', { executionId: 1 });
  expect((await plan('jobs.xml#single', { n: '1' })).refusal.code).toBe('already-processed');
  expect((await plan('jobs.xml#divided', { n: '1' })).action).toBe('start');
});

test("a Spring job's partitions have rows of their own, and its completed execution cannot be abandoned", async () => {
  const { run, call, path } = await hosted(FILES);
  expect(await run('jobs.xml#divided')).toMatchObject({ status: 'COMPLETED', steps: [{ name: 'all' }] });
  await expect(call('abandon', { executionId: 1 })).rejects.toMatchObject({ code: 'already-complete' });
  await call('backup', { file: path('history.sqlite') });
  const query = await openSqlite(path('history.sqlite'));
  expect(query('SELECT STEP_NAME FROM BATCH_STEP_EXECUTION').flat()).toEqual([
    'all',
    'all:partition0',
    'all:partition1',
  ]);
});
