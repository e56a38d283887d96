import type { CellValue } from '../artifacts/formats/excel/write-workbook.ts';
import { localTime } from '../wording.ts';
import type { ListReport, Reason, Report, RunReport, Span } from './model.ts';
import {
  accountFigures,
  accountLabels,
  givenValues,
  OUTCOMES,
  parametersText,
  passedOverText,
  timeZone,
} from './phrases.ts';

/** A part of a report in rows and columns, for a workbook or a CSV file. */
export interface ReportTable {
  name: string;
  header: string[];
  rows: CellValue[][];
}

const SPAN = ['Outcome', 'Status', 'Exit status', 'Started', 'Ended'];

/** A sheet knows no time zones, so the date is one whose UTC reading is the local time. */
function moment(time: number): Date {
  return new Date(`${localTime(time).replace(' ', 'T')}Z`);
}

function seconds(milliseconds: number): number {
  return milliseconds / 1000;
}

function spanCells({ outcome, status, exitStatus, startTime, endTime }: Span): CellValue[] {
  return [outcome, status, exitStatus, moment(startTime), outcome === 'Running' ? null : moment(endTime)];
}

function labelled(labels: string[], cells: CellValue[]): CellValue[][] {
  return labels.map((label, index) => [label, cells[index]]);
}

function summary(report: Report, facts: CellValue[][]): ReportTable {
  const rows = [
    ...facts,
    ['Working seconds', seconds(report.workTime)],
    ...labelled(accountLabels(report), accountFigures(report.account)),
    ['Report made', moment(report.madeTime)],
    ['Time zone', timeZone()],
  ];
  return { name: 'Summary', header: ['Item', 'Value'], rows };
}

function reasonsTable(reasons: Reason[]): ReportTable {
  return {
    name: 'Rejects by reason',
    header: ['Reason', 'Step', 'Rows', 'First file', 'First line', 'First row'],
    rows: reasons.map(({ reason, step, count, first }) => [reason, step, count, first.file, first.line, first.raw]),
  };
}

function attemptTables({ attempts }: RunReport): ReportTable[] {
  const counters = [
    'Read',
    'Written',
    'Filtered',
    'Commits',
    'Rollbacks',
    'Read skips',
    'Process skips',
    'Write skips',
  ];
  return [
    {
      name: 'Attempts',
      header: ['Attempt', 'Run', ...SPAN, 'Seconds', 'Cause', 'Notes'],
      rows: attempts.map((attempt) => [
        attempt.attempt,
        attempt.executionId,
        ...spanCells(attempt),
        seconds(attempt.endTime - attempt.startTime),
        attempt.failures.map(({ message }) => message).join('\n'),
        attempt.notes.join('\n'),
      ]),
    },
    {
      name: 'Timeline',
      header: ['Step', 'Attempt', ...SPAN, 'Seconds', 'Partitions', ...counters],
      rows: attempts.flatMap(({ attempt, steps }) =>
        steps.map((step) => {
          const { read, write, filter, commit, rollback, readSkip, processSkip, writeSkip } = step.counts;
          const counts = [read, write, filter, commit, rollback, readSkip, processSkip, writeSkip];
          return [
            step.name,
            attempt,
            ...spanCells(step),
            seconds(step.endTime - step.startTime),
            step.partitions,
            ...counts,
          ];
        }),
      ),
    },
  ];
}

export function runTables(report: RunReport): ReportTable[] {
  return [
    summary(report, [
      ['Job', report.jobName],
      ['Run', report.executionId],
      ...labelled(SPAN, spanCells(report)),
      ...report.failures.map(({ message }) => ['Cause', message]),
      ['Attempts', report.attempts.length],
    ]),
    { name: 'Parameters', header: ['Name', 'Value'], rows: givenValues(report) },
    {
      name: 'Row account',
      header: ['Step', 'Outcome', ...accountLabels(report), 'Lines passed over', 'Seconds'],
      rows: report.steps.map(({ name, outcome, account, passedOver, workTime }) => {
        return [name, outcome, ...accountFigures(account), passedOverText(passedOver), seconds(workTime)];
      }),
    },
    ...attemptTables(report),
    {
      name: 'Files',
      header: ['File', 'Step', 'Role', 'Bytes', 'Rows', 'CRC-32'],
      rows: report.files.map(({ path, step, role, size, rows, crc32 }) => [path, step, role, size, rows, crc32]),
    },
    reasonsTable(report.reasons),
  ];
}

export function throughputTable({ attempts }: RunReport): ReportTable {
  return {
    name: 'Throughput',
    header: ['Attempt', 'Seconds', 'Rows read'],
    rows: attempts.flatMap(({ attempt, startTime, throughput }) =>
      throughput.map(({ time, rows }) => [attempt, seconds(time - startTime), rows]),
    ),
  };
}

export const runsHeader = (report: ListReport): string[] => [
  'Run',
  'Job',
  'Instance',
  'Attempt',
  'Latest attempt',
  ...SPAN,
  'Seconds',
  ...accountLabels(report),
  'Parameters',
  'Cause',
];

/** Made as they are asked for, as there may be tens of thousands. */
export function* runRows({ executions }: ListReport): Generator<CellValue[]> {
  for (const run of executions) {
    const identity = [run.executionId, run.jobName, run.instanceId, run.attempt, run.latest];
    const figures = [seconds(run.endTime - run.startTime), ...accountFigures(run.account)];
    yield [...identity, ...spanCells(run), ...figures, parametersText(run.parameters), run.cause];
  }
}

export function listTables(report: ListReport): ReportTable[] {
  const outcomes = OUTCOMES.filter((outcome) => report.outcomes[outcome]);
  return [
    summary(report, [
      ['Filter', report.filter.join(', ') || 'none'],
      ['Runs', report.runs],
      ...outcomes.map((outcome) => [outcome, report.outcomes[outcome]]),
    ]),
    {
      name: 'Jobs',
      header: ['Job', 'Runs', ...outcomes, 'Seconds', ...accountLabels(report)],
      rows: report.jobs.map((job) => {
        const ended = outcomes.map((outcome) => job.outcomes[outcome] ?? 0);
        return [job.jobName, job.runs, ...ended, seconds(job.workTime), ...accountFigures(job.account)];
      }),
    },
    reasonsTable(report.reasons),
  ];
}
