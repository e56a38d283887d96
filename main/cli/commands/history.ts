import { setTimeout as sleep } from 'node:timers/promises';
import { InvalidArgumentError, Option } from 'commander';
import { located } from '../../../engine/errors.ts';
import type { HistoryFilter } from '../../../engine/operator/requests.ts';
import type { ExecutionView } from '../../../engine/operator/views.ts';
import { isRunning, type Reject, sumOf } from '../../../engine/runtime/executions.ts';
import { countOption, executionIdOf, timeOption } from '../arguments.ts';
import type { Command } from '../command.ts';
import { elapsed, parameterWords, printExecution, statusWord } from '../execution-text.ts';
import type { Session } from '../session.ts';
import { counted, figure, localTime, table } from '../text.ts';

const STATUSES = ['COMPLETED', 'FAILED', 'INTERRUPTED', 'STOPPED', 'ABANDONED', 'STARTING', 'STARTED', 'STOPPING'];
const ON_A_SCREEN = 20;
const PAGE = 500;

export const show: Command = {
  usage: 'show <execution>',
  summary: 'Show how an execution stands: outcome, rows, files and cause',
  async run(session, [id]) {
    await printExecution(session, await session.call('show', { executionId: executionIdOf(id) }), { full: true });
  },
};

/** In pages, so that the host is never held up for long. Runs that begin meanwhile shift the pages. */
async function* executions(
  session: Session,
  { offset = 0, limit = Infinity, ...filter }: HistoryFilter,
): AsyncGenerator<ExecutionView> {
  let last = Infinity;
  for (let from = offset, left = limit; left > 0; from += PAGE) {
    const page = await session.call('history', { ...filter, offset: from, limit: Math.min(PAGE, left) });
    for (const view of page.executions.filter(({ executionId }) => executionId < last)) {
      last = view.executionId;
      left--;
      yield view;
    }
    if (page.executions.length < PAGE) return;
  }
}

function historyRow(view: ExecutionView): (string | number)[] {
  const { account } = sumOf(view.steps);
  const given = parameterWords(view).map((word) => word.replace(`=${view.workingFolder}/`, '=').replaceAll('\n', ' '));
  const { executionId, jobName, createTime } = view;
  const figures = [account.written, account.rejected];
  return [
    String(executionId),
    statusWord(view),
    jobName,
    localTime(createTime),
    elapsed(view),
    ...figures,
    given.join(' '),
  ];
}

export function filterOptions(): Option[] {
  return [
    new Option('--job <name>', 'only this job'),
    new Option('--status <status>', `only one of ${STATUSES.join(', ').toLowerCase()}`).argParser((word) => {
      if (STATUSES.includes(word.toUpperCase())) return word.toUpperCase();
      throw new InvalidArgumentError(`It takes one of ${STATUSES.join(', ')}.`);
    }),
    timeOption('--since <when>', 'from this date or age on: 2026-01-31, yesterday, 7d'),
    timeOption('--until <when>', 'up to and including this date', 'end'),
    new Option('--text <words>', 'only those whose parameters, failures or notes hold these words'),
  ];
}

export type HistoryOptions = Pick<HistoryFilter, 'job' | 'status' | 'text' | 'limit' | 'offset'> & {
  since?: number;
  until?: number;
};

export const history: Command<HistoryOptions> = {
  usage: 'history',
  summary: 'List executions, newest first',
  options: [
    ...filterOptions(),
    countOption('--limit <n>', `at most this many (default: ${ON_A_SCREEN}, or all with --json)`),
    countOption('--offset <n>', 'pass over this many first'),
  ],
  examples: ['stepwell history --job orders --status failed --since 7d'],
  async run(session, _, { since: from, until: to, ...options }) {
    const filter = { ...options, from, to };
    if (session.json) return session.printList(executions(session, filter));
    const { executions: views, total } = await session.call('history', { limit: ON_A_SCREEN, ...filter });
    const heading = ['Execution', 'Status', 'Job', 'Started', 'Took', 'Written', 'Rejected', 'Parameters'];
    const more = total - views.length - (options.offset ?? 0);
    session.print(views, () => {
      if (views.length === 0) return Object.values(filter).some(Boolean) ? 'No runs match.' : 'No runs yet.';
      return table([heading, ...views.map(historyRow)]) + (more > 0 ? `\n${figure(more)} more; see --limit.` : '');
    });
  },
};

async function* firstOf<Item>(items: AsyncIterable<Item>, limit: number): AsyncGenerator<Item> {
  let left = limit;
  for await (const item of items) {
    if (left-- === 0) return;
    yield item;
  }
}

function rejectText({ step, file, line, reason, raw }: Reject): string {
  return `${located(reason, { file: file ?? `step "${step}"`, line: line ?? undefined })}\n    ${raw}`;
}

async function saveRejects(
  session: Session,
  executionId: number,
  step: string | undefined,
  out: string | true,
): Promise<void> {
  const saved = await session.call('exportRejects', { executionId, step, file: out === true ? undefined : out });
  const lines = saved.map(({ file, rows }) => `Saved ${counted(rows, 'rejected row')} as ${file}`);
  session.print(saved, () => lines.join('\n') || 'No row was rejected, so nothing was saved.');
}

export const rejects: Command<{ step?: string; limit?: number; offset?: number; out?: string | true }> = {
  usage: 'rejects <execution>',
  summary: 'List the rows that an execution and its other attempts set aside, and why',
  options: [
    new Option('--step <name>', 'only this step'),
    new Option('--out [file]', "save them in the input's own layout, to fix and run again").conflicts([
      'limit',
      'offset',
    ]),
    countOption('--limit <n>', 'at most this many'),
    countOption('--offset <n>', 'pass over this many first'),
  ],
  async run(session, [id], { limit = Infinity, out, ...range }) {
    if (out !== undefined) return saveRejects(session, executionIdOf(id), range.step, out);
    const { instanceId } = await session.call('show', { executionId: executionIdOf(id) });
    // Straight from the files: the API would seek anew for every page of what may be millions.
    const { countRejects, streamRejects } = await import('../../../engine/instance/rejects.ts');
    const folder = (await session.connect()).workspace.instanceFolder(instanceId);
    await session.printList(firstOf(streamRejects(folder, range), limit), rejectText);
    if (!session.json) await session.write(`${counted(countRejects(folder, range.step), 'row')} rejected.\n`);
  },
};

async function* logLines(session: Session, executionId: number, follow: boolean): AsyncGenerator<string> {
  for (let from = 0; ;) {
    // Asked first, so that a run which ends in between still has its last lines read.
    const waiting = follow && isRunning((await session.call('show', { executionId })).status);
    const { lines, end } = await session.call('log', { executionId, from });
    yield* lines;
    from = end;
    if (lines.length > 0) continue;
    if (!waiting) return;
    await sleep(200);
  }
}

export const log: Command<{ follow?: boolean }> = {
  usage: 'log <execution>',
  summary: "Print an execution's log, with what its artifacts wrote to the console",
  options: [new Option('--follow', 'keep printing until the execution ends')],
  run: (session, [id], { follow = false }) => session.printList(logLines(session, executionIdOf(id), follow)),
};
