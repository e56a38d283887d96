import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { installedFile } from '../installation.ts';
import { readLines } from '../piped-lines.ts';
import type { Failure, JobOutcome } from '../runtime/executions.ts';
import { removeSocket } from '../storage/sockets.ts';
import { connectCalls } from './calls.ts';
import { HEAP_FLAGS } from './heap-flags.ts';
import { endProcessGroup } from './process-group.ts';
import { type Assignment, LAST_WORDS, OUT_OF_MEMORY, type Recorder, type Runner, type RunnerEnd } from './protocol.ts';
import type { RunnerCalls } from './runner.ts';

/** A command that left the process group can hold the log's pipes open for ever. */
const DRAIN_MS = 500;

const NODE_FLAGS = [
  ...HEAP_FLAGS,
  // Helper threads would only take cores from partitions.
  '--no-parallel-scavenge',
  '--disable-warning=MODULE_TYPELESS_PACKAGE_JSON',
];

function failure(code: string, message: string): Failure {
  return { step: '', code, message, exception: 'StepwellError' };
}

class RunnerProcess implements Runner {
  private readonly child: ChildProcess;
  private readonly gone: Promise<unknown>;
  private calls: RunnerCalls | undefined;
  private stopAsked = false;
  private cause: Failure | undefined;

  constructor() {
    this.child = fork(installedFile('dist', 'runner.cjs'), [String(process.pid)], {
      execArgv: NODE_FLAGS,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc', 'pipe'],
      serialization: 'advanced',
      // A group of its own: Ctrl-C reaches only the host, and one signal ends the runner with its commands.
      // Windows sends Ctrl-C to all that share a console, so there it gets a hidden one instead.
      ...(process.platform === 'win32' ? { windowsHide: true } : { detached: true }),
    });
    this.holdHost('unref');
    const closed = new Promise((resolve) => this.child.on('close', resolve));
    this.gone = once(this.child, 'exit').then(
      () => {
        this.kill();
        return Promise.race([closed, new Promise((resolve) => setTimeout(resolve, DRAIN_MS).unref())]);
      },
      (error: Error) => (this.cause = failure('runner-died', `The job's process could not start: ${error.message}`)),
    );
  }

  async run(assignment: Assignment, recorder: Recorder, onOutput: (line: string) => void): Promise<RunnerEnd> {
    const { child } = this;
    this.holdHost('ref');
    const log = (line: string): void => {
      if (/heap out of memory|out of memory: /i.test(line)) this.cause ??= failure('out-of-memory', OUT_OF_MEMORY);
      onOutput(line);
    };
    let outcome: JobOutcome | undefined;
    let over = this.gone;
    const lastLines: (() => void)[] = [];
    if (child.pid !== undefined) {
      lastLines.push(readLines(child.stdout!, log), readLines(child.stderr!, log));
      readLines(child.stdio[LAST_WORDS] as Readable, (line) => (this.cause = JSON.parse(line)));
      this.calls = connectCalls<RunnerCalls>(recorder, {
        post: (message) => child.send(message as object, () => {}),
        on: (listener) => child.on('message', listener),
      });
      if (this.stopAsked) this.stop();
      const answered = this.calls.run(assignment).then((given) => {
        outcome = given;
        this.kill();
        // A process takes a while to die, and only a resume has to wait for that. Its output is in the pipes
        // already, and a whole turn of the event loop reads it.
        return given.status === 'COMPLETED' && !given.trials ? nextTurn().then(() => nextTurn()) : this.gone;
      });
      over = Promise.race([this.gone, answered]);
    }
    await over;
    for (const pass of lastLines) pass();
    this.holdHost('unref');
    for (const stream of child.stdio ?? []) stream?.destroy();
    removeSocket(assignment.runnerSocket);
    if (outcome) return { ...outcome, died: false };
    const how = child.signalCode ?? `exit code ${child.exitCode}`;
    const cause = this.cause ?? failure('runner-died', `The job's process ended unexpectedly (${how}).`);
    return { status: 'FAILED', exitStatus: 'FAILED', failures: [cause], restartAt: null, died: true };
  }

  stop(): void {
    this.stopAsked = true;
    void this.calls?.stop();
  }

  kill(): void {
    // Windows soon gives a dead runner's id to another process, which `child.kill` cannot hit.
    if (process.platform === 'win32') this.child.kill('SIGKILL');
    else if (this.child.pid !== undefined) endProcessGroup(this.child.pid);
  }

  /** Only a runner at work keeps its host alive. */
  private holdHost(how: 'ref' | 'unref'): void {
    const { child } = this;
    for (const handle of [child, child.channel, ...((child.stdio ?? []) as (Socket | null)[])]) handle?.[how]();
  }
}

/** Starts a runner, which loads while the caller prepares its assignment. */
export function forkRunner(): Runner {
  return new RunnerProcess();
}
