import fs from 'node:fs';
import { expect, test } from 'vitest';
import { isListening } from '../../../engine/storage/sockets.ts';
import { artifact, given, hosted, jsl, SIX, withJobs } from '../../support/hosted.ts';
import { ON_WINDOWS, until } from '../../support/sandbox.ts';
import { duckdb } from '../sql/peer.ts';

const batchlet = (ref, properties) => artifact('batchlet', ref, properties);
const chunk = (...artifacts) => `<chunk item-count="2">${artifacts.join('')}</chunk>`;
const job = (...bodies) =>
  jsl(
    'job',
    bodies
      .map(
        (body, index) =>
          `<step id="s${index}" ${index + 1 < bodies.length ? `next="s${index + 1}"` : ''}>${body}</step>`,
      )
      .join(''),
  );

test('a job that moves its input to an archive, then fails, resumes; the next file under that name is a new run', async () => {
  const host = await hosted({
    fail: '',
    'job.xml': job(
      batchlet('sql', { query: 'select sum(id) as total from $input', path: 'out.csv' }),
      batchlet('files', { action: 'move', from: given('input'), to: 'archive/', existing: 'keepBoth' }),
      batchlet('Task'),
    ),
  });
  const failed = await host.run('job.xml', { input: 'in.csv' });
  expect([failed.status, host.exists('in.csv'), host.read('archive/in.csv')]).toEqual(['FAILED', false, SIX]);
  host.remove('fail');
  expect(await host.run('job.xml', { input: 'in.csv' })).toMatchObject({
    status: 'COMPLETED',
    instanceId: failed.instanceId,
  });
  host.write('in.csv', 'id\n7\n');
  expect((await host.run('job.xml', { input: 'in.csv' })).status).toBe('COMPLETED');
  expect([host.read('out.csv'), host.read('archive/in (2).csv')]).toEqual(['total\n7\n', 'id\n7\n']);
});

test("a query's pattern leaves out the job's output, and a further file makes a new run", async () => {
  const host = await hosted({
    'job.xml': job(batchlet('sql', { query: 'select count(*) as id from $files', path: 'merged.csv' })),
  });
  const run = () => host.run('job.xml', { files: '*.csv' });
  expect((await run()).steps[0].account).toEqual({ in: 6, written: 1, filtered: 5, rejected: 0 });
  await expect(run()).rejects.toThrow(/Already processed/);
  host.write('more.csv', 'id\n7\n');
  await run();
  expect(host.read('merged.csv')).toBe('id\n7\n');
});

test("a query's pattern can name what an earlier step wrote", async () => {
  const host = await hosted({
    'job.xml': job(
      batchlet('sql', { query: "select id % 2 as odd from 'in.csv'", path: 'parts/{odd}.csv' }),
      batchlet('sql', { query: "select sum(odd) as odd from 'parts/*.csv'", path: 'out.csv' }),
    ),
  });
  expect((await host.run('job.xml')).failures).toEqual([]);
  expect(host.read('out.csv')).toBe('odd\n3\n');
});

test('a query with no order, killed in mid-result, resumes into a table that has each row once', async () => {
  const host = await hosted({
    hold: '',
    'job.xml': job(
      chunk(
        artifact('reader', 'sqlReader', { query: "select distinct id::varchar as id from 'in.csv'" }),
        '<processor ref="Hold"/>',
        artifact('writer', 'tableWriter', { path: 'out.duckdb', table: 'ids' }),
      ),
    ),
  });
  const launched = await host.launch('job.xml');
  process.kill(await host.reached(), 'SIGKILL');
  const killed = await host.wait(launched);
  expect([killed.status, killed.steps[0].account.written, host.exists('out.duckdb')]).toEqual(['FAILED', 2, false]);
  host.remove('hold');
  expect((await host.restart(killed.executionId)).steps[0].counts.read).toBe(4);
  expect((await duckdb('from ids order by id', host.path('out.duckdb'))).join()).toBe('1,2,3,4,5,6');
  expect(fs.readdirSync(host.folder).filter((name) => name.includes('out.duckdb'))).toEqual(['out.duckdb']);
});

test('Stop ends an endless query as STOPPED, and the old output stands', async () => {
  const query = 'select sum(hash(range)) from range(1000000000000)';
  const host = await hosted({ 'out.csv': 'old', 'job.xml': job(batchlet('sql', { query, path: 'out.csv' })) });
  const launched = await host.launch('job.xml');
  await until(() => fs.readdirSync(host.workspace, { recursive: true }).some((name) => name.includes('duckdb-')));
  await host.call('stop', { executionId: launched.executionId });
  expect([(await host.wait(launched)).status, host.read('out.csv')]).toEqual(['STOPPED', 'old']);
});

test('a command dies with its host', async () => {
  const box = withJobs({
    'wait.cjs': "require('node:net').createServer().listen(process.argv[2]);",
    'job.xml': job(batchlet('command', { program: process.execPath, arguments: 'wait.cjs $socket' })),
  });
  const socket = ON_WINDOWS ? `\\\\.\\pipe\\${box.folder}` : box.path('a b.sock');
  const { child } = box.start(['run', 'job.xml', `socket=${socket}`]);
  expect(await until(() => isListening(socket))).toBe(true);
  child.kill('SIGKILL');
  await until(async () => !(await isListening(socket)));
});

test('a value that is substituted into an argument list is refused before the run', async () => {
  const host = await hosted({
    'job.xml': job(batchlet('command', { program: 'echo', arguments: `-n ${given('file')}` })),
  });
  await expect(host.launch('job.xml', { file: 'a b' })).rejects.toThrow(/could be split at its spaces\. Write \$file/);
});

test("an archive is unpacked, read and cleared away, and tonight's archive is a new run", async () => {
  const host = await hosted({
    'pack.xml': job(batchlet('files', { action: 'zip', from: 'in.csv', to: 'night.zip', existing: 'replace' })),
    'job.xml': job(
      batchlet('files', { action: 'unzip', from: given('archive'), to: 'work' }),
      chunk(
        artifact('reader', 'csvReader', { path: 'work/*.csv' }),
        artifact('writer', 'csvWriter', { path: 'out.csv' }),
      ),
      batchlet('files', { action: 'delete', from: 'work', recursive: 'true' }),
    ),
  });
  for (const content of [SIX, 'id\n7\n']) {
    host.write('in.csv', content);
    await host.run('pack.xml');
    expect((await host.run('job.xml', { archive: 'night.zip' })).failures).toEqual([]);
    expect([host.read('out.csv'), host.exists('work')]).toEqual([content, false]);
  }
  await expect(host.run('job.xml', { archive: 'night.zip' })).rejects.toThrow(/Already processed/);
});
