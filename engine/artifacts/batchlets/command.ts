import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import pidtree from 'pidtree';
import { StepwellError } from '../../errors.ts';
import { readLines } from '../../piped-lines.ts';
import type { BuiltInContext } from '../built-in.ts';
import { isFolder } from '../files/paths.ts';
import type { Batchlet } from '../interfaces.ts';
import { parameterValue } from '../parameter-value.ts';
import { familyOf } from '../settings.ts';
import { splitArguments } from './argument-list.ts';
import type { CommandSettings } from './declarations.ts';

const GRACE_MILLIS = 3000;
const MAX_LINE = 10_000;
const MAX_ARGUMENTS = 10_000;
const LAST_LINES = 5;

/** A progress bar ends its lines with CR alone. */
function eachLine(stream: Readable, take: (line: string) => void): void {
  const passLast = readLines(stream, (line) => line && take(line), { lineEnd: /[\r\n]+/, longest: MAX_LINE });
  stream.on('close', passLast);
}

/** Whether the process was still there. */
function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Ends the program and those that it started. They share the runner's process group, so they go one by one. */
async function end(child: ChildProcess): Promise<void> {
  let living = [child.pid!, ...(await pidtree(child.pid!).catch(() => []))].filter((pid) => send(pid, 'SIGTERM'));
  for (let waited = 0; living.length > 0 && waited < GRACE_MILLIS; waited += 50) {
    await sleep(50);
    living = living.filter((pid) => send(pid, 0));
  }
  for (const pid of living) send(pid, 'SIGKILL');
}

export class CommandBatchlet implements Batchlet {
  private readonly lastErrors: string[] = [];

  constructor(
    private readonly settings: CommandSettings,
    private readonly context: BuiltInContext,
  ) {}

  async process(): Promise<string | void> {
    const { program, timeout, successCodes } = this.settings;
    const { signal } = this.context;
    if (signal.aborted) return;
    const child = await this.start();
    const closed = new Promise((done) => child.on('close', done));
    const outcome = await this.firstEvent(child);
    if (outcome !== 'exit') await end(child);
    // A program left running in the background may hold the pipes open for ever.
    await Promise.race([closed, sleep(1000, undefined, { ref: false })]);
    child.stdout!.destroy();
    child.stderr!.destroy();

    if (outcome === 'stop') return;
    if (outcome === 'timeout') {
      throw this.failure('command-timeout', `${program} was ended because it ran past its timeout of ${timeout} s.`);
    }
    const { exitCode, signalCode } = child;
    if (exitCode === null) throw this.failure('command-failed', `${program} was ended by the signal ${signalCode}.`);
    if (!successCodes.split(',').map(Number).includes(exitCode)) {
      throw this.failure('command-failed', `${program} ended with exit code ${exitCode}.`);
    }
    if (exitCode !== 0) return `EXIT_${exitCode}`;
  }

  private argumentList(): string[] {
    const { parameters } = this.context.job;
    const listed = splitArguments(this.settings.arguments ?? '').map((parts) =>
      parts.map((part) => (typeof part === 'string' ? part : parameterValue(parameters, part.parameter))).join(''),
    );
    const numbered: (string | undefined)[] = [];
    for (const [number, value] of Object.entries(familyOf(this.settings, 'argument'))) {
      if (!/^[1-9]\d*$/.test(number) || Number(number) > MAX_ARGUMENTS) {
        throw new StepwellError('bad-property', `"argument.${number}" needs a number from 1 to ${MAX_ARGUMENTS}.`);
      }
      numbered[Number(number) - 1] = value;
    }
    // A property that came out empty is absent, but the arguments after it must keep their places.
    return [...listed, ...Array.from(numbered, (value) => value ?? '')];
  }

  private async start(): Promise<ChildProcess> {
    const { program, folder = '.' } = this.settings;
    const { log, workingFolder } = this.context;
    const cwd = resolve(workingFolder, folder);
    if (!isFolder(cwd)) {
      throw new StepwellError('missing-file', `There is no such folder to run ${program} in.`, {
        place: { file: cwd },
      });
    }
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, ...familyOf(this.settings, 'environment') };
    const argumentList = this.argumentList();
    try {
      // Not detached: it stays in the runner's process group, which ends with the host.
      const child = spawn(program, argumentList, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
      await once(child, 'spawn');
      eachLine(child.stdout, (line) => log.info(line));
      eachLine(child.stderr, (line) => {
        log.warn(line);
        if (this.lastErrors.push(line.slice(0, 300)) > LAST_LINES) this.lastErrors.shift();
      });
      return child;
    } catch (cause) {
      const spaced = /\s/.test(program) ? ' Its arguments belong in the property "arguments".' : '';
      const reasons: Record<string, string> = {
        ENOENT: `there is no such program. Give its full path, or put it on the PATH.${spaced}`,
        EACCES: 'it may not be run. Make it executable, or name its interpreter as the program.',
        EINVAL: 'it needs an interpreter. Name that as the program, and the script as an argument.',
        E2BIG: 'its arguments are too long. Pass the data in a file.',
        ERR_INVALID_ARG_VALUE: 'an argument holds a NUL character.',
      };
      const { code = '', message } = cause as NodeJS.ErrnoException;
      throw new StepwellError('command-failed', `"${program}" cannot start: ${reasons[code] ?? message}`, { cause });
    }
  }

  private async firstEvent(child: ChildProcess): Promise<'exit' | 'stop' | 'timeout'> {
    if (this.context.signal.aborted) return 'stop';
    const { timeout } = this.settings;
    const settled = new AbortController();
    const options = { signal: settled.signal };
    return Promise.race([
      once(child, 'exit', options).then(() => 'exit' as const),
      once(this.context.signal, 'abort', options).then(() => 'stop' as const),
      ...(timeout ? [sleep(Math.min(Number(timeout) * 1000, 2 ** 31 - 1), 'timeout' as const, options)] : []),
    ]).finally(() => settled.abort());
  }

  private failure(code: string, message: string): StepwellError {
    const said = this.lastErrors.length > 0 ? ` It said: ${this.lastErrors.join('\n')}` : " See the run's log.";
    return new StepwellError(code, message + said);
  }
}
