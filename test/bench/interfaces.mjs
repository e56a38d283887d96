import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, jobFile } from './contenders.mjs';
import { timed, watchMemory } from './measure.mjs';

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
    return await use({ address, call, pid: server.pid });
  } finally {
    server.kill('SIGINT');
    await once(server, 'close');
  }
}

export function completed({ status, failures }) {
  if (status !== 'COMPLETED') throw new Error(`The run is ${status}: ${failures[0]?.message}`);
}

/** `launch` is { job, parameters, workspace }. */
export const commandLine = ({ job, parameters, workspace }) => [
  process.execPath,
  CLI,
  'run',
  job,
  '--workspace',
  workspace,
  ...Object.entries(parameters).map((pair) => pair.join('=')),
];

export const launchOf = (job, { input, output, folder }) => ({
  job: jobFile(job, folder),
  parameters: { ...(input && { input }), output },
  workspace: join(folder, 'workspace'),
});

/** The command line and the library are whole processes. The API is timed from the launch to the end of the job. */
export const INTERFACES = {
  cli: { title: 'command line', command: commandLine },
  api: {
    title: 'API of an open app',
    run: ({ workspace, ...launch }, { memory }) =>
      withApp(workspace, async ({ call, pid }) => {
        const peak = memory ? watchMemory(pid) : undefined;
        const time = await timed(async () => completed(await call('wait', await call('launch', launch))));
        return { ...time, megabytes: peak?.() };
      }),
  },
  library: {
    title: 'library',
    command: ({ job, parameters, workspace }) => [
      process.execPath,
      join(import.meta.dirname, 'embedded.mjs'),
      workspace,
      job,
      JSON.stringify(parameters),
    ],
  },
};

/** A Stepwell job becomes a contender for each of these interfaces. Any other contender stays as it is. */
export function through(interfaces, { job, ...contender }) {
  if (!job) return [contender];
  const isPlain = interfaces.join() === 'cli';
  return interfaces
    .map((key) => INTERFACES[key])
    .map(({ title, command, run }) => ({
      ...contender,
      name: isPlain ? contender.name : `${contender.name}, ${title}`,
      command: command && ((places) => command(launchOf(job, places))),
      run: run && ((places, watch) => run(launchOf(job, places), watch)),
    }));
}

/** Times only the resume, of a run that was killed once a commit was on disk. */
export const killedAndResumed = (name, job) => ({
  name,
  exact: true,
  async run(places) {
    const [program, ...args] = commandLine(launchOf(job, places));
    const child = spawn(program, args, { stdio: 'ignore' });
    const closed = once(child, 'close');
    const log = join(places.folder, 'workspace/instances/1/commits');
    const hasCommitted = () => fs.existsSync(log) && fs.readFileSync(log, 'utf8').includes('builtInWriter');
    while (child.exitCode === null && !hasCommitted()) await sleep(2);
    child.kill('SIGKILL');
    await closed;
    return timed(() => {
      const { attempt, steps } = JSON.parse(execFileSync(program, [...args, '--json']));
      if (attempt !== 2 || steps[0].counts.read >= steps[0].account.in) throw new Error('It did not resume.');
    });
  },
});
