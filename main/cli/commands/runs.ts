import { Option } from 'commander';
import { Refusal } from '../../../engine/errors.ts';
import type { ExecutionView } from '../../../engine/operator/views.ts';
import { assignments, executionIdOf, setOption } from '../arguments.ts';
import { type Command, EXIT } from '../command.ts';
import { dryRunText } from '../dry-run-text.ts';
import { printExecution } from '../execution-text.ts';
import { onInterrupt, type Session } from '../session.ts';

/** Begins an execution and stays with it to its end. Ctrl-C stops it at a checkpoint, and a second one at once. */
async function attend(session: Session, begin: () => Promise<ExecutionView>): Promise<number> {
  const connection = await session.connect();
  let launched: ExecutionView | undefined;
  const release = onInterrupt((force) => {
    if (force && !launched) process.exit(EXIT.stopped);
    // It may have ended by itself, or never have begun.
    beginning.then(({ executionId }) => connection.call('stop', { executionId, force })).catch(() => {});
  });
  const beginning = begin();
  let clear: (() => void) | undefined;
  let ended: ExecutionView;
  try {
    launched = await beginning;
    if (process.stderr.isTTY) clear = (await import('../progress.ts')).showProgress(connection, launched);
    ended = await connection.call('wait', { executionId: launched.executionId });
  } finally {
    clear?.();
    release();
  }
  await printExecution(session, ended);
  return ended.status === 'COMPLETED' ? EXIT.done : ended.status === 'STOPPED' ? EXIT.stopped : EXIT.failed;
}

function dryRunRows(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 10_000) return Number(text);
  const message = `--dry-run takes 1 to 10000 rows, not "${text}".`;
  throw new Refusal('usage', message);
}

export const run: Command<{ set?: string[]; again?: boolean; preset?: string; dryRun?: string }> = {
  usage: 'run <job> [name=value...]',
  summary: 'Run a job file or a library job, or resume it if these values did not finish',
  options: [
    setOption(),
    new Option('--again', 'start a new instance even if these values have run before'),
    new Option('--dry-run [rows]', 'write nothing, and show the first rows of each step (--dry-run=50 for more)'),
    new Option('--preset <name>', 'start from the values of this preset'),
  ],
  examples: [
    'stepwell run orders.xml input=orders.csv output=clean.csv',
    'stepwell run jobs.xml#endOfDay date=yesterday note=rerun,java.lang.String,false',
  ],
  async run(session, [job, ...words], { set = [], again, preset, dryRun }) {
    const saved = preset === undefined ? undefined : await session.call('preset', { job, name: preset });
    const parameters = { ...saved?.parameters, ...assignments(words) };
    const request = { job, parameters, overrides: { ...saved?.overrides, ...assignments(set) }, again };
    if (dryRun === undefined) return attend(session, () => session.call('launch', request));
    const view = await session.call('dryRun', { ...request, rows: dryRunRows(dryRun) });
    session.print(view, () => dryRunText(view));
    return view.passed ? EXIT.done : EXIT.failed;
  },
};

export const restart: Command<{ set?: string[] }> = {
  usage: 'restart <execution> [name=value...]',
  summary: 'Resume a failed or stopped execution with its parameters, overridden by these',
  options: [setOption()],
  examples: ['stepwell restart 12', 'stepwell restart 12 skips=100'],
  async run(session, [id, ...words], { set = [] }) {
    const request = { executionId: executionIdOf(id), parameters: assignments(words), overrides: assignments(set) };
    if (process.stdin.isTTY && process.stderr.isTTY) {
      const { secrets, resumable } = await session.call('show', request);
      for (const name of secrets.filter((secret) => resumable && !Object.hasOwn(request.parameters, secret))) {
        request.parameters[name] = await (await import('../secret-prompt.ts')).askSecret(name);
      }
    }
    return attend(session, () => session.call('restart', request));
  },
};

export const stop: Command<{ force?: boolean }> = {
  usage: 'stop <execution>',
  summary: 'Ask a running execution to stop at a checkpoint',
  options: [new Option('--force', 'end it at once; it still resumes from its last checkpoint')],
  async run(session, [id], { force }) {
    const executionId = executionIdOf(id);
    const stopping = await session.call('stop', { executionId, force });
    await printExecution(session, force ? await session.call('wait', { executionId }) : stopping);
  },
};

export const abandon: Command = {
  usage: 'abandon <execution>',
  summary: 'Give up an execution for good, and remove its half-written outputs',
  async run(session, [id]) {
    const view = await session.call('abandon', { executionId: executionIdOf(id) });
    session.print(view, () => `Execution ${view.executionId} of ${view.jobName} is abandoned.`);
  },
};
