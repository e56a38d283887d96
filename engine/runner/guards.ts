import { Console } from 'node:console';
import { getEventListeners } from 'node:events';
import fs from 'node:fs';
import { Writable } from 'node:stream';
import { StepwellError } from '../errors.ts';
import { failureOf } from '../runtime/failures.ts';
import { endProcessGroup } from './process-group.ts';
import { LAST_WORDS } from './protocol.ts';

function writeNow(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) {
    try {
      done += fs.writeSync(descriptor, bytes, done);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') return;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/** Ends the runner at once, from any thread. The execution fails with this cause and resumes from its last commit. */
export function abortRunner(error: unknown, prefix = ''): never {
  const failure = failureOf(error, '');
  writeNow(LAST_WORDS, Buffer.from(`${JSON.stringify({ ...failure, message: prefix + failure.message })}\n`));
  endProcessGroup(process.pid);
  throw error;
}

/** Console output reaches the log in order, from worker threads and busy loops too. */
function logDirectly(): void {
  const log = new Writable({
    write(bytes: Buffer, _, done): void {
      writeNow(1, bytes);
      done();
    },
  });
  globalThis.console = new Console(log);
}

/**
 * Turns each way in which an artifact can derail its thread into a failure with a cause.
 * `running` gives the Stop signal of the work at hand, if there is any.
 */
export function guardThread(running: () => AbortSignal | undefined): void {
  logDirectly();
  process.on('uncaughtException', (error) => abortRunner(error, 'An artifact threw outside any call to it: '));
  process.on('unhandledRejection', (error) => abortRunner(error, 'An artifact left a promise rejected: '));
  process.exit = (code) => {
    const message = `An artifact called process.exit(${code ?? ''}). Return, or throw an error, instead.`;
    return abortRunner(new StepwellError('artifact-exited', message));
  };
  process.on('beforeExit', () => {
    const signal = running();
    if (!signal) return;
    // Nothing is left that could settle the promise, unless the artifact is waiting for Stop.
    if (!signal.aborted && getEventListeners(signal, 'abort').length > 0) return void setTimeout(() => {}, 100);
    const message = 'An artifact returned a promise that can never settle. Resolve or reject it on every path.';
    abortRunner(new StepwellError('never-settled', message));
  });
}
