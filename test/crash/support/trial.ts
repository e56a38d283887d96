import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { readPreambles } from '../../../engine/instance/preambles.ts';
import { connect } from '../../../main/server/connection.ts';
import { isAlive, sandbox, until } from '../../support/sandbox.ts';
import { ARTIFACTS, JOBS } from './jobs.ts';

const PRELOAD = join(import.meta.dirname, 'preload.cjs');
const isHidden = (file) => /(^|[\\/])\./.test(file);

async function tablesOf(file) {
  const { DuckDBInstance } = await import('@duckdb/node-api');
  const database = await DuckDBInstance.create(file, { access_mode: 'READ_ONLY', threads: '1' });
  const connection = await database.connect();
  try {
    return JSON.stringify((await connection.runAndReadAll('FROM a UNION ALL FROM b')).getRowsJson());
  } finally {
    connection.closeSync();
    database.closeSync();
  }
}

/** Runs one of the jobs unbroken, and then as often as is wanted with something going wrong. */
export async function trialOf(name) {
  const job = JOBS[name];
  const box = sandbox({ 'j.xml': job.xml, ...ARTIFACTS });
  const [root, data, workspace, control] = ['disk', 'disk/data', 'disk/workspace', 'control'].map(box.path);
  const note = (file) => (box.exists(`control/${file}`) ? box.read(`control/${file}`) : '');
  const finished = [];
  let round = 0;
  let parameters;

  /** Puts the data folder as it was, for a new instance. */
  function reset(more = {}) {
    fs.rmSync(data, { recursive: true, force: true });
    for (const [file, text] of Object.entries(job.files)) box.write(join(data, file), text);
    parameters = { round: String(round++), ...more };
  }

  async function asHost(action) {
    const connection = await connect(workspace);
    try {
      return await action((operation, input) => connection.call(operation, input));
    } finally {
      await connection.close();
    }
  }

  async function launch(call) {
    const { executionId } = await call('launch', { job: 'j.xml', parameters, workingFolder: box.folder });
    return call('wait', { executionId });
  }

  function dataFiles() {
    const names = fs.readdirSync(data, { recursive: true }).sort();
    return names.filter((file) => fs.statSync(join(data, file)).isFile());
  }

  async function resultOf(call, { executionId, instanceId }) {
    const files = {};
    for (const file of dataFiles()) {
      const path = join(data, file);
      files[file] = file.endsWith('.duckdb') ? await tablesOf(path) : fs.readFileSync(path, 'latin1');
    }
    const steps = (await call('attempts', { instanceId })).flatMap((attempt) => attempt.steps);
    const accounts = Object.fromEntries(steps.map((step) => [step.name, step.account]));
    const rejects = (await call('rejects', { executionId })).rejects.toSorted((a, b) => a.step.localeCompare(b.step));
    const folder = join(workspace, 'instances', String(instanceId));
    const headers = Object.fromEntries(steps.map((step) => [step.name, [...readPreambles(folder, step.name)]]));
    return { files, accounts, rejects, headers };
  }

  function environmentFor(plan) {
    fs.rmSync(control, { recursive: true, force: true });
    fs.mkdirSync(control);
    const STEPWELL_TEST_PLAN = JSON.stringify({ root, control, ...plan });
    return { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, STEPWELL_TEST_PLAN };
  }

  /** Starts the real command under the preload. `ended` waits for its runner too. */
  function start(plan = {}) {
    const args = ['run', 'j.xml', ...Object.entries(parameters).map((pair) => pair.join('=')), '--json'];
    const { child, ended } = box.start(args, { ...environmentFor(plan), STEPWELL_HOME: workspace });
    const whenGone = async ({ code, stdout, stderr }) => {
      await until(() => !note('runner') || !isAlive(Number(note('runner'))));
      return { code, stderr, body: stdout ? JSON.parse(stdout) : undefined };
    };
    return { child, ended: ended.then(whenGone) };
  }

  /** As `start`, at half the cost: this process is the host, and only the runner has the preload. */
  async function runWatched(plan) {
    const before = process.env;
    process.env = { ...before, ...environmentFor(plan) };
    return asHost(launch).finally(() => (process.env = before));
  }

  /** Each visible file is as it was before the run, or complete. */
  function expectWholeOutputs() {
    const visible = dataFiles().filter((file) => !isHidden(file));
    expect(visible).toEqual(expect.arrayContaining(Object.keys(job.files)));
    for (const file of visible) {
      const bytes = fs.readFileSync(join(data, file));
      if (job.unfinished?.(bytes)) continue;
      expect(
        [job.files[file] && Buffer.from(job.files[file]).toString('latin1'), unbroken.files[file]],
        file,
      ).toContain(bytes.toString('latin1'));
    }
  }

  /**
   * Opens the workspace, resumes if need be, and compares all with the unbroken run. Gives the last execution.
   * Unless `tidy` is false, no staging file may be left.
   */
  function expectRecovery({ reportedComplete = false, tidy = true } = {}) {
    expectWholeOutputs();
    return asHost(async (call) => {
      const { executions } = await call('history', { limit: 10_000 });
      const completed = executions.filter(({ status }) => status === 'COMPLETED');
      expect(completed.map(({ executionId }) => executionId)).toEqual(expect.arrayContaining(finished));
      const done = completed.find((execution) => execution.parameters.round === parameters.round);
      if (reportedComplete) expect(done, 'the run that was reported complete').toBeDefined();
      const last = done ?? (await launch(call));
      expect([last.status, last.failures]).toEqual(['COMPLETED', []]);
      const result = await resultOf(call, last);
      if (!tidy) for (const file of Object.keys(result.files).filter(isHidden)) delete result.files[file];
      expect(result).toEqual(unbroken);
      return last;
    });
  }

  reset();
  const unbroken = await asHost(async (call) => {
    const execution = await launch(call);
    expect([execution.failures, execution.steps[0].account]).toEqual([
      [],
      { in: 9, written: 6, filtered: 1, rejected: 2 },
    ]);
    finished.push(execution.executionId);
    return resultOf(call, execution);
  });
  reset();

  /** As `expectRecovery`; then the run must stay in the history, and the next round begins. */
  async function finishRound(options) {
    const last = await expectRecovery(options);
    finished.push(last.executionId);
    reset();
    return last;
  }

  const calls = () => note('calls').split('\n').slice(0, -1);
  const folders = { root, control, workspace };
  const checks = { expectWholeOutputs, expectRecovery, finishRound };
  return { box, ...folders, ...checks, note, calls, reset, start, runWatched, asHost, launch };
}

/** Says which of many cases it was that failed. */
export async function during(what, action) {
  try {
    return await action();
  } catch (error) {
    error.message = `${what}: ${error.message}`;
    throw error;
  }
}
