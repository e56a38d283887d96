import { sep } from 'node:path';
import type { HistoryFilter } from '../../../engine/operator/requests.ts';
import type { ExecutionView } from '../../../engine/operator/views.ts';
import { sumOf } from '../../../engine/runtime/executions.ts';
import { figure, localTime } from '../../../engine/wording.ts';
import { countOption, executionIdOf } from '../arguments.ts';
import type { Command } from '../command.ts';
import { elapsed, parameterWords, printExecution, statusWord } from '../execution-text.ts';
import { filterOf, type FilterOptions, filterOptions } from '../history-filter.ts';
import type { Session } from '../session.ts';
import { table } from '../text.ts';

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
  const given = parameterWords(view).map((word) =>
    word.replace(`=${view.workingFolder}${sep}`, '=').replaceAll('\n', ' '),
  );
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

export const history: Command<FilterOptions> = {
  usage: 'history',
  summary: 'List executions, newest first',
  options: [
    ...filterOptions(),
    countOption('--limit <n>', `at most this many (default: ${ON_A_SCREEN}, or all with --json)`),
    countOption('--offset <n>', 'pass over this many first'),
  ],
  examples: ['stepwell history --job orders --status failed --since 7d'],
  async run(session, _, options) {
    const filter = filterOf(options);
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
