import { type ChildProcess, fork } from 'node:child_process';
import { Refusal, StepwellError } from '../errors.ts';
import { installedFile } from '../installation.ts';
import type { PreviewCalls, PreviewReply } from './preview/previewer.ts';
import { clearScratch } from './preview/scratch.ts';

const GIVE_UP_AFTER_MS = 120_000;
const KEEP_IDLE_MS = 300_000;

// Files are previewed in processes of their own: a reader may load DuckDB, or take long, and the host may do neither.
// One is kept between questions, so that typing a formula starts no process and reads no file again.
let idle: { child: ChildProcess; timer: NodeJS.Timeout } | undefined;
const busy = new Map<ChildProcess, { asker: string | undefined; fail(error: Error): void }>();

function start(): ChildProcess {
  const child = fork(installedFile('dist', 'node', 'previewer.cjs'), [String(process.pid)], {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    // A group of its own, which its watchdog ends when the host has gone.
    detached: process.platform !== 'win32',
  });
  const gone = (): void => {
    if (idle?.child === child) {
      clearTimeout(idle.timer);
      idle = undefined;
    }
    if (child.pid !== undefined) clearScratch(child.pid).catch(() => {});
    busy.get(child)?.fail(new StepwellError('preview-died', 'Reading this file ended unexpectedly. Try again.'));
  };
  child.on('exit', gone).on('error', gone).unref();
  child.channel?.unref();
  return child;
}

function take(): ChildProcess {
  clearTimeout(idle?.timer);
  const child = idle?.child ?? start();
  idle = undefined;
  return child;
}

function rest(child: ChildProcess): void {
  if (idle) return void child.kill('SIGKILL');
  idle = { child, timer: setTimeout(() => take().kill('SIGKILL'), KEEP_IDLE_MS).unref() };
}

/** Starts a previewer ahead of the first question. */
export function expectPreviews(): void {
  if (busy.size === 0) rest(take());
}

export function cancelPreviews(asker: string): void {
  for (const question of busy.values()) {
    if (question.asker === asker) question.fail(new Refusal('cancelled', 'Reading was cancelled.'));
  }
}

/** `asker` is any name by which the question can be cancelled. */
export function preview<Name extends keyof PreviewCalls>(
  name: Name,
  question: Parameters<PreviewCalls[Name]>[0],
  asker?: string,
): Promise<Awaited<ReturnType<PreviewCalls[Name]>>> {
  const child = take();
  return new Promise((resolve, reject) => {
    const tooSlow = new StepwellError('preview-too-slow', 'The first rows took over two minutes to read.');
    const timer = setTimeout(() => fail(tooSlow), GIVE_UP_AFTER_MS);
    function settle(): void {
      clearTimeout(timer);
      busy.delete(child);
      child.removeAllListeners('message');
    }
    function fail(error: Error): void {
      settle();
      child.kill('SIGKILL');
      reject(error);
    }
    busy.set(child, { asker, fail });
    child.on('message', (reply: PreviewReply) => {
      settle();
      rest(child);
      if ('error' in reply) reject(new StepwellError(reply.error.code, reply.error.message));
      else resolve(reply.answer as never);
    });
    child.send({ name, question }, () => {});
  });
}
