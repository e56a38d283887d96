import { counted } from '../../wording.ts';
import type { ListReport } from '../model.ts';
import { accountFigures, outcomesText } from '../phrases.ts';
import { activity } from './activity.ts';
import { type Content, excerpt, markup, remark, section, table } from './markup.ts';
import {
  accountHeadings,
  accountTiles,
  badge,
  elapsed,
  longDay,
  moment,
  named,
  omitted,
  reasonsSection,
} from './parts.ts';

const SHOWN_RUNS = 500;
const SHOWN_JOBS = 200;

function jobsSection(report: ListReport): Content {
  const { jobs } = report;
  const rows = jobs.slice(0, SHOWN_JOBS).map((job) => {
    return [named(job.jobName, outcomesText(job)), job.runs, ...accountFigures(job.account), elapsed(job.workTime)];
  });
  return section(
    'Jobs',
    table(['Job', 'Runs#', ...accountHeadings(report), 'Time#'], rows),
    omitted(jobs.length, SHOWN_JOBS, 'job'),
  );
}

function runsSection(report: ListReport): Content {
  const { executions } = report;
  const rows = executions
    .slice(0, SHOWN_RUNS)
    .map((run) => [
      String(run.executionId),
      named(run.jobName, [moment(run.startTime), run.attempt > 1 && markup`, <time>attempt ${run.attempt}</time>`]),
      [badge(run.outcome), run.cause && markup`<small>${excerpt(run.cause, 200)}</small>`],
      ...accountFigures(run.account),
      elapsed(run.endTime - run.startTime),
    ]);
  return section(
    'Runs, newest first',
    table(['Run', 'Job', 'Outcome', ...accountHeadings(report), 'Time#'], rows),
    executions.some(({ attempt }) => attempt > 1) &&
      remark("A resumed run's rows include those of its earlier attempts. The totals count them once."),
    omitted(executions.length, SHOWN_RUNS, 'run'),
  );
}

export function listPage(report: ListReport): Content {
  const { executions, filter, jobs, runs } = report;
  const head = markup`<header><div><p class="kind">${filter.length > 0 ? `Filter: ${filter.join(', ')}` : 'All runs'}</p><h1>Run history</h1></div></header>\n`;
  if (runs === 0) return [head, markup`<p class="lead">No runs match.</p>`];
  const [first, last] = [longDay(executions.at(-1)!.startTime), longDay(executions[0].startTime)];
  const period = first === last ? `on ${first}` : `from ${first} to ${last}`;
  return [
    head,
    markup`<p class="lead">${counted(runs, 'run')} ${period}: ${outcomesText(report)}.</p>\n`,
    accountTiles(report, `over ${counted(jobs.length, 'job')}`, `in ${counted(runs, 'run')}`),
    jobsSection(report),
    section('Activity', activity(executions)),
    reasonsSection(report.reasons),
    runsSection(report),
  ];
}
