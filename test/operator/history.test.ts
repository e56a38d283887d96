import fs from 'node:fs';
import { expect, test } from 'vitest';
import { connect } from '../../main/server/connection.ts';
import { hosted, openSqlite } from '../support/hosted.ts';

/** 1 completes, 2 fails and stays resumable, 3 completes. */
async function threeRuns() {
  const box = await hosted({ 'Übersicht.csv': 'id\n1\n', 'bad.csv': 'id,n\n1,a\n2,x,x\n' });
  const runs = [];
  for (const input of ['Übersicht.csv', 'bad.csv', 'in.csv'])
    runs.push(await box.run('copy.xml', { input, output: 'out.csv' }));
  const ids = async (filter) => (await box.call('history', filter)).executions.map(({ executionId }) => executionId);
  return { ...box, runs, ids };
}

test("history is filtered and paged, and a backup answers Spring users' queries", async () => {
  const { ids, runs, call, path, workspace } = await threeRuns();
  for (const [filter, expected] of [
    [{}, [3, 2, 1]],
    [{ offset: 1, limit: 1 }, [2]],
    [{ job: 'copy', status: 'COMPLETED' }, [3, 1]],
    [{ job: 'task' }, []],
    [{ jobKey: runs[0].jobKey, status: 'FAILED' }, [2]],
    [{ from: runs[1].createTime }, [3, 2]],
    [{ to: runs[1].createTime }, [1]],
    [{ text: 'üBERSICHT out.csv' }, [1]],
    [{ text: 'cells' }, [2]],
    [{ text: "%' OR 1=1 --" }, []],
  ]) {
    expect(await ids(filter), JSON.stringify(filter)).toEqual(expected);
  }
  expect((await call('history', { limit: 1 })).total).toBe(3);
  expect(await call('files', { executionId: 3 })).toMatchObject([{ role: 'read' }, { role: 'wrote', rows: 6 }]);

  await expect(call('backup', { file: `${workspace}/repository.sqlite` })).rejects.toMatchObject({
    code: 'bad-target',
  });
  await expect(call('backup', { file: path('in.csv') })).rejects.toMatchObject({ code: 'bad-target' });
  for (let times = 0; times < 2; times++) await call('backup', { file: path('backups/history.sqlite') });
  const query = await openSqlite(path('backups/history.sqlite'));
  expect(
    query(`SELECT i.JOB_NAME, e.STATUS, s.STEP_NAME, s.WRITE_COUNT, s.COMMIT_COUNT, e.EXIT_MESSAGE LIKE 'ParseError: %',
        julianday(e.END_TIME) >= julianday(e.START_TIME), date(e.CREATE_TIME)
      FROM BATCH_JOB_INSTANCE i JOIN BATCH_JOB_EXECUTION e ON e.JOB_INSTANCE_ID = i.JOB_INSTANCE_ID
      JOIN BATCH_STEP_EXECUTION s ON s.JOB_EXECUTION_ID = e.JOB_EXECUTION_ID WHERE e.JOB_EXECUTION_ID > 1 ORDER BY 2 DESC`),
  ).toEqual([
    ['copy', 'FAILED', 'copy', 0, 0, 1, 1, new Date(runs[1].createTime).toISOString().slice(0, 10)],
    ['copy', 'COMPLETED', 'copy', 6, 4, 0, 1, new Date(runs[2].createTime).toISOString().slice(0, 10)],
  ]);
});

test('pruning goes by age and count, spares what can be resumed, and never frees an id', async () => {
  const { ids, runs, call, workspace, connection, run, exists } = await threeRuns();
  const listed = (folder) => fs.readdirSync(`${workspace}/${folder}`);
  await expect(call('prune', {})).rejects.toMatchObject({ code: 'usage' });
  expect(await call('prune', { keep: 0, dryRun: true })).toEqual({ instances: 2, executions: 2, spared: 1, copies: 0 });
  expect(await call('prune', { before: runs[0].createTime })).toMatchObject({ instances: 0 });
  expect(await call('prune', { keep: 0, job: 'task' })).toMatchObject({ instances: 0 });
  expect(await call('prune', { keep: 1, before: Date.now() + 1 })).toMatchObject({
    instances: 1,
    executions: 1,
    spared: 1,
  });
  expect([await ids({}), listed('instances'), listed('logs')]).toEqual([
    [3, 2],
    ['2', '3'],
    ['2.log', '3.log'],
  ]);

  await call('abandon', { executionId: 2 });
  await call('prune', { keep: 0 });
  expect([await ids({}), listed('definitions'), exists('out.csv')]).toEqual([[], [], true]);
  expect(fs.readFileSync(`${workspace}/repository.sqlite`, 'latin1')).not.toContain('bad.csv');
  expect(await run('copy.xml', { input: 'in.csv', output: 'out.csv' })).toMatchObject({
    executionId: 4,
    instanceId: 4,
  });

  await connection.close();
  const journal = `${workspace}/repository.journal`;
  fs.truncateSync(journal, fs.readFileSync(journal).indexOf('\n') + 20);
  await expect(connect(workspace)).rejects.toMatchObject({ code: 'damaged-workspace' });
  for (const name of ['repository.sqlite', 'repository.journal']) fs.rmSync(`${workspace}/${name}`);
  await expect(connect(workspace)).rejects.toMatchObject({ code: 'damaged-workspace' });
});
