import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { JobOperator } from '../../main/index.ts';
import { connect } from '../../main/server/connection.ts';
import { until } from '../support/sandbox.ts';
import { tag } from './jsl.ts';

let serial = 0;

async function rejectsOf(workspace, executionId) {
  const connection = await connect(workspace);
  return (await connection.call('rejects', { executionId }).finally(() => connection.close())).rejects;
}

/** `begin` starts an execution whose artifacts write to a new trace. */
async function launch(place, begin, parameters) {
  const { folder, workspace, operator } = place;
  const file = join(folder, `trace-${++serial}`);
  fs.writeFileSync(file, '');
  const executionId = await begin({ ...parameters, trace: file });
  const traced = () => fs.readFileSync(file, 'utf8').split('\n').slice(0, -1);

  async function ended() {
    const execution = await operator.waitFor(executionId);
    const trace = traced();
    const [first] = execution.steps;
    return {
      execution,
      trace,
      outcome: `${execution.status}/${execution.exitStatus}`,
      steps: execution.steps.map(({ name, status, exitStatus }) => `${name} ${status}/${exitStatus}`),
      failures: execution.failures,
      /** Of the first step, without the zeros. */
      counts: Object.fromEntries(Object.entries(first?.counts ?? {}).filter(([, count]) => count > 0)),
      account: first?.account,
      /** `1,2 3,4` for two chunks. */
      writes: trace.flatMap((line) => /^write \[(.*)]$/.exec(line)?.[1] ?? []).join(' '),
      count: (prefix) => trace.filter((line) => line.startsWith(prefix)).length,
      rejects: () => rejectsOf(workspace, executionId),
      restart: async (again = {}) =>
        (await launch(place, (given) => operator.restart(executionId, given), again)).ended(),
    };
  }

  const reach = (...lines) => until(() => lines.every((line) => traced().includes(line)));
  async function stopAfter(...lines) {
    await reach(...lines);
    await operator.stop(executionId);
    return ended();
  }
  return { executionId, ended, reach, stopAfter };
}

/** Runs a test file's jobs as a program would, through JobOperator and real runner processes, in one workspace. */
export function jobRunner() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'sw-')));
  for (const part of ['artifacts', 'META-INF']) {
    fs.cpSync(join(import.meta.dirname, part), join(folder, part), { recursive: true });
  }
  const jobs = join(folder, 'META-INF', 'batch-jobs');
  fs.mkdirSync(jobs);
  const workspace = join(folder, 'workspace');
  const operator = new JobOperator({ workspace });

  afterAll(async () => {
    await operator.close();
    fs.rmSync(folder, { recursive: true, force: true });
  });

  function define(...body) {
    const id = `job${++serial}`;
    const file = join(jobs, `${id}.xml`);
    fs.writeFileSync(file, tag('job', { id }, ...body));
    const start = (parameters = {}) =>
      launch({ folder, workspace, operator }, (given) => operator.start(file, given), parameters);
    return { start, run: async (parameters = {}) => (await start(parameters)).ended() };
  }

  return { define, run: (...body) => define(...body).run() };
}
