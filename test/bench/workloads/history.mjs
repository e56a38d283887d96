import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { register } from 'node:module';
import { join } from 'node:path';
import { CLI, FIXTURES, jobFile } from '../contenders.mjs';
import { FOLDER, orders } from '../inputs.mjs';
import { completed, withApp } from '../interfaces.mjs';
import { chunkJob, transform } from '../jobs.mjs';
import { timed } from '../measure.mjs';

const JOB = join(FIXTURES, 'orders.xml');
const command = (workspace, ...args) => [process.execPath, CLI, ...args, '--workspace', workspace];
const run = (...given) => execFileSync(process.execPath, command(...given).slice(1));

/** Workspaces are made once for each run of the benchmark, by the code as it is now. */
function once(name, make) {
  const folder = join(FOLDER, `workspace-${name}`);
  let made;
  return () =>
    (made ??= (async () => {
      fs.rmSync(folder, { recursive: true, force: true });
      fs.mkdirSync(folder);
      await make(join(folder, 'workspace'), folder);
      return join(folder, 'workspace');
    })());
}

const withExecutions = (count) =>
  once(`${count}-executions`, async (workspace, folder) => {
    run(workspace, 'run', JOB, `input=${await orders(1000)}`, `output=${join(folder, 'out.csv')}`);
    if (count === 1) return;
    run(workspace, 'backup', join(folder, 'one.sqlite'));
    register(new URL('../../../dist/hooks/module-hooks.js', import.meta.url));
    const { longHistory } = await import('../../e2e/bench/long-history.ts');
    await longHistory(join(folder, 'one.sqlite'), workspace, count);
  });

const withRejects = (count) =>
  once(`${count}-rejects`, async (workspace, folder) => {
    const job = jobFile(chunkJob({ process: transform({ check: 'qty < 0' }) }), folder);
    run(workspace, 'run', job, `input=${await orders(count)}`, `output=${join(folder, 'out.csv')}`);
  });

const HISTORIES = { 'one execution': withExecutions(1), '50,000 executions': withExecutions(50_000) };
const REJECTS = [100_000, 1_000_000].map((count) => [count, withRejects(count)]);

const asking = (name, workspace, ask) => ({
  name,
  run: async (places) =>
    withApp(await workspace(), async ({ call }) => {
      await ask(call, places, 0);
      return timed(() => ask(call, places, 1));
    }),
});

const FILTERS = {
  'job and status': { job: 'orders', status: 'COMPLETED' },
  'a status that none has': { status: 'FAILED' },
  text: { text: 'nowhere' },
};

export const history = [
  {
    name: 'history: opening the workspace',
    contenders: Object.entries(HISTORIES).map(([name, workspace]) => ({
      name,
      command: async () => command(await workspace(), 'history', '--limit', '1'),
    })),
  },
  {
    name: 'history: a page of 50,000, by API',
    contenders: Object.entries(FILTERS).map(([name, filter]) =>
      asking(`by ${name}`, HISTORIES['50,000 executions'], (call, _, page) =>
        call('history', { ...filter, offset: page * 50 }),
      ),
    ),
  },
  {
    name: 'history: a small job, host up',
    contenders: Object.entries(HISTORIES).map(([name, workspace]) =>
      asking(name, workspace, async (call, { output }, turn) => {
        const parameters = { input: await orders(1000), output: `${output}.${turn}` };
        completed(await call('wait', await call('launch', { job: JOB, parameters })));
      }),
    ),
  },
  {
    name: 'history: rejects',
    contenders: REJECTS.flatMap(([count, workspace]) => [
      {
        name: `HTML report of ${count.toLocaleString('en')}`,
        command: async ({ folder }) => command(await workspace(), 'report', '1', '--out', join(folder, 'report.html')),
      },
      {
        name: `last page of ${count.toLocaleString('en')}`,
        command: async () => command(await workspace(), 'rejects', '1', '--offset', String(count - 100)),
      },
    ]),
  },
];
