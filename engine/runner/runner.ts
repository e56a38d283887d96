import { setMaxListeners } from 'node:events';
import { createServer } from 'node:net';
import { Worker } from 'node:worker_threads';
import { resolveJob } from '../definition/resolve.ts';
import { installedFile } from '../installation.ts';
import type { Asynchronous } from '../runtime/branch.ts';
import type { JobOutcome } from '../runtime/executions.ts';
import { failureOf } from '../runtime/failures.ts';
import { runJob } from '../runtime/job.ts';
import { connectCalls } from './calls.ts';
import { guardThread } from './guards.ts';
import { endProcessGroup } from './process-group.ts';
import type { Assignment, Recorder } from './protocol.ts';
import { createRegistrar } from './registrar.ts';
import { createBranch, warmUpPool } from './threads.ts';

// The process that runs one execution. Its host ends it once it has the outcome.

const stopper = new AbortController();
setMaxListeners(0, stopper.signal);
let running: AbortSignal | undefined;
guardThread(() => running);
process.on('disconnect', () => endProcessGroup(process.pid));

const pulse = new Int32Array(new SharedArrayBuffer(4));
const workerData = { host: Number(process.argv[2]), pulse };
new Worker(installedFile('dist', 'watchdog.cjs'), { workerData }).unref();

/** The host may have forked this process ahead of time, for a command with another folder and environment. */
function adopt(workingFolder: string, environment: Assignment['environment']): void {
  process.chdir(workingFolder);
  for (const name of Object.keys(process.env)) if (environment[name] === undefined) delete process.env[name];
  for (const [name, value] of Object.entries(environment)) if (value !== undefined) process.env[name] = value;
}

function listen(path: string): Promise<void> {
  return new Promise((resolve, reject) => {
    createServer((socket) => socket.destroy())
      .on('error', reject)
      .listen(path, resolve)
      .unref();
  });
}

async function run(given: Assignment): Promise<JobOutcome> {
  const { earlierSteps: _, environment, ...assignment } = given;
  try {
    await listen(assignment.runnerSocket);
    adopt(assignment.workingFolder, environment);
    const job = resolveJob(assignment.definition, assignment.scope);
    if (assignment.dryRunRows === undefined) warmUpPool({ assignment, pulse }, job);
    const branch = createBranch({ assignment, pulse }, job, createRegistrar(given, host), stopper.signal);
    running = stopper.signal;
    process.channel?.unref();
    if (assignment.dryRunRows === undefined) return await runJob(branch);
    const { DryRun } = await import('../runtime/dry-run.ts');
    const trials = await new DryRun(branch, assignment.dryRunRows).run();
    return { status: 'COMPLETED', exitStatus: 'COMPLETED', failures: [], restartAt: null, trials };
  } catch (error) {
    return { status: 'FAILED', exitStatus: 'FAILED', failures: [failureOf(error, '')], restartAt: null };
  } finally {
    running = undefined;
    process.channel?.ref();
  }
}

const calls = { run, stop: (): void => stopper.abort() };
export type RunnerCalls = Asynchronous<typeof calls>;

// Taken away, so that an artifact's library does not mistake the host for a parent of its own.
const send = process.send!.bind(process);
process.send = undefined;
const host = connectCalls<Asynchronous<Recorder>>(calls, {
  post: (message) => send(message, () => {}),
  on: (listener) => process.on('message', listener),
  unreferenced: true,
});
