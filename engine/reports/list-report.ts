import { setImmediate as breathe } from 'node:timers/promises';
import { streamRejects } from '../instance/rejects.ts';
import type { History } from '../operator/history.ts';
import type { HistoryFilter } from '../operator/requests.ts';
import type { ExecutionView } from '../operator/views.ts';
import { emptyTally, sumOf } from '../runtime/executions.ts';
import { localTime } from '../wording.ts';
import type { ListedRun, ListReport, Totals } from './model.ts';
import { ReasonCount } from './reasons.ts';
import { jobAccountOf, spanOf, timeOf } from './attempts.ts';

const PAGE = 250;

/** A page at a time, so that the host answers others in between. */
async function* matching(history: History, filter: HistoryFilter): AsyncGenerator<ExecutionView> {
  const { offset = 0, limit = Infinity } = filter;
  // A run that starts meanwhile would shift the pages.
  const to = Math.min(filter.to ?? Infinity, Date.now() + 1);
  for (let given = 0; given < limit; given += PAGE) {
    const { executions } = history.search({
      ...filter,
      to,
      offset: offset + given,
      limit: Math.min(PAGE, limit - given),
    });
    yield* executions;
    if (executions.length < PAGE) return;
    await breathe();
  }
}

function listed(history: History, execution: ExecutionView, latest: boolean): ListedRun {
  const { executionId, instanceId, attempt, jobName, parameters, failures } = execution;
  const attempts = attempt === 1 ? [execution] : history.attempts(instanceId).slice(0, attempt);
  const { account, grouped } = jobAccountOf(history, attempts);
  const cause = failures[0]?.message ?? '';
  return {
    executionId,
    instanceId,
    attempt,
    jobName,
    ...spanOf(execution, account),
    parameters,
    account,
    grouped,
    latest,
    cause,
  };
}

function totalsOf(runs: ListedRun[]): Totals {
  const outcomes: Totals['outcomes'] = {};
  for (const { outcome } of runs) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  const blank = emptyTally();
  const { account } = sumOf(runs.filter(({ latest }) => latest).map((run) => ({ ...blank, account: run.account })));
  return { runs: runs.length, outcomes, account, grouped: runs.some(({ grouped }) => grouped), workTime: timeOf(runs) };
}

function inWords({ job, jobKey, status, from, to, text, limit }: HistoryFilter): string[] {
  return [
    (job ?? jobKey) && `job ${job ?? jobKey}`,
    status && `status ${status.toLowerCase()}`,
    from !== undefined && `from ${localTime(from)}`,
    to !== undefined && `before ${localTime(to)}`,
    text && `mentioning "${text}"`,
    limit !== undefined && `at most ${limit}`,
  ].flatMap((words) => words || []);
}

/** The report on every execution that matches the filter. */
export async function listReport(history: History, filter: HistoryFilter): Promise<ListReport> {
  const executions: ListedRun[] = [];
  const byJob = new Map<string, ListedRun[]>();
  const instances = new Set<number>();
  const count = new ReasonCount();
  for await (const execution of matching(history, filter)) {
    const run = listed(history, execution, !instances.has(execution.instanceId));
    instances.add(run.instanceId);
    executions.push(run);
    if (!byJob.has(execution.jobKey)) byJob.set(execution.jobKey, []);
    byJob.get(execution.jobKey)!.push(run);
    // The instance's rejects may go on past this attempt, if a later one is not in the list.
    let wanted = run.latest ? run.account.rejected : 0;
    if (wanted === 0) continue;
    for await (const reject of streamRejects(history.instanceFolder(run.executionId))) {
      count.add(reject, `${run.jobName}: ${reject.step}`);
      if (--wanted === 0) break;
    }
  }
  const jobs = [...byJob.values()].map((runs) => ({ jobName: runs[0].jobName, ...totalsOf(runs) }));
  return {
    kind: 'list',
    madeTime: Date.now(),
    filter: inWords(filter),
    ...totalsOf(executions),
    jobs: jobs.sort((a, b) => b.runs - a.runs),
    executions,
    reasons: count.reasons(),
  };
}
