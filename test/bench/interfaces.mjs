import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { JobOperator } from '../../dist/node/index.cjs';
import { CLI, stepwell } from './contenders.mjs';
import { timed } from './measure.mjs';

/** Gives `use` the address of a `stepwell ui` on this workspace, and a way to call its API. */
export async function withApp(workspace, use) {
  const args = [CLI, 'ui', '--no-open', '--port', '0', '--workspace', workspace];
  const server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    const [address] = await once(createInterface(server.stdout), 'line');
    const { origin, searchParams } = new URL(address);
    const headers = { authorization: `Bearer ${searchParams.get('token')}`, 'x-stepwell': '1' };
    async function call(operation, input) {
      const response = await fetch(`${origin}/api/${operation}`, {
        method: 'POST',
        headers,
        body: JSON.stringify(input),
      });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    }
    await call('running', {});
    // An app that is open has a runner waiting.
    await sleep(400);
    return await use({ address, call });
  } finally {
    server.kill('SIGINT');
    await once(server, 'close');
  }
}

export function completed({ status, failures }) {
  if (status !== 'COMPLETED') throw new Error(`The run is ${status}: ${failures[0]?.message}`);
}

export const throughApi = (job) => ({
  name: 'Stepwell, API of an open app',
  run: ({ input, output, folder }) =>
    withApp(join(folder, 'workspace'), ({ call }) =>
      timed(async () => {
        const { executionId } = await call('launch', { job, parameters: { input, output } });
        completed(await call('wait', { executionId }));
      }),
    ),
});

export const throughLibrary = (job) => ({
  name: 'Stepwell, library',
  run: ({ input, output, folder }) =>
    timed(async () => {
      const operator = new JobOperator({ workspace: join(folder, 'workspace') });
      completed(await operator.waitFor(await operator.start(job, { input, output })));
      await operator.close();
    }),
});

/** Times only the resume, of a run that was killed once a commit was on disk. */
export const killedAndResumed = (name, job) => ({
  name,
  exact: true,
  async run(places) {
    const [program, ...args] = stepwell(name, job).command(places);
    const child = spawn(program, args, { stdio: 'ignore' });
    const log = join(places.folder, 'workspace/instances/1/commits');
    while (!fs.existsSync(log) || !fs.readFileSync(log, 'utf8').includes('builtInWriter')) await sleep(2);
    child.kill('SIGKILL');
    await once(child, 'close');
    return timed(() => {
      const { attempt, steps } = JSON.parse(execFileSync(program, [...args, '--json']));
      if (attempt !== 2 || steps[0].counts.read >= steps[0].account.in) throw new Error('It did not resume.');
    });
  },
});
