import type { Account, ExecutionView } from '../../main/api/types.ts';
import { duration, handlesRows, runStatus, stepStatus } from '../language/figures.ts';
import { formatCount, formatDuration, formatTime, UNKNOWN } from '../language/format.ts';
import { shortPath } from '../language/paths.ts';
import { STATUSES } from '../language/status.ts';

export interface ComparedRow {
  label: string;
  values: [string, string];
  /** From the first to the second, with its sign. Only for figures. */
  change?: string;
}

type Pair = [ExecutionView, ExecutionView];

const ACCOUNT: Record<keyof Account, string> = {
  in: 'Read',
  written: 'Written',
  filtered: 'Filtered',
  rejected: 'Skipped',
};

export function compare(runs: Pair): { title: string; rows: ComparedRow[] }[] {
  const text = (label: string, of: (run: ExecutionView) => string | undefined): ComparedRow => ({
    label,
    values: [of(runs[0]) ?? UNKNOWN, of(runs[1]) ?? UNKNOWN],
  });

  function figure(
    label: string,
    of: (run: ExecutionView) => number | null | undefined,
    format = formatCount,
  ): ComparedRow {
    const [first, second] = runs.map(of);
    const differs = first != null && second != null && format(first) !== format(second);
    const change = differs ? `${second > first ? '+' : '−'}${format(Math.abs(second - first))}` : undefined;
    return { ...text(label, (run) => format(of(run))), change };
  }

  function stepRows(name: string): ComparedRow[] {
    const stepOf = (run: ExecutionView) => run.steps.findLast((step) => step.name === name);
    const counted = runs.some((run) => stepOf(run) && handlesRows(stepOf(run)!));
    return [
      text('Status', (run) => stepOf(run) && STATUSES[stepStatus(stepOf(run)!, run)].label),
      ...(counted ? Object.entries(ACCOUNT) : []).map(([key, label]) =>
        figure(label, (run) => stepOf(run)?.account[key as keyof Account]),
      ),
      figure('Duration', (run) => stepOf(run) && duration(stepOf(run)!, run.lastUpdated), formatDuration),
    ];
  }

  const valuesOf = (run: ExecutionView): Record<string, string> => ({ ...run.overrides, ...run.parameters });
  /** Only paths that differ are worth their whole length. */
  function parameter(name: string): ComparedRow {
    const { values } = text(name, (run) => valuesOf(run)[name]);
    return text(name, (run) => (values[0] === values[1] ? shortPath(values[0]) : values[runs.indexOf(run)]));
  }

  const namesIn = (of: (run: ExecutionView) => string[]): string[] => [...new Set(runs.flatMap(of))];
  const overall = [
    text('Job', (run) => run.jobName),
    text('Status', (run) => STATUSES[runStatus(run)].label),
    text('Started', (run) => formatTime(run.createTime)),
    figure('Duration', (run) => duration(run, run.lastUpdated), formatDuration),
  ];
  return [
    { title: 'Run', rows: overall },
    {
      title: 'Parameters',
      rows: namesIn((run) => Object.keys(valuesOf(run))).map((name) => parameter(name)),
    },
    ...namesIn((run) => run.steps.map(({ name }) => name)).map((name) => ({
      title: `Step ${name}`,
      rows: stepRows(name),
    })),
  ].filter(({ rows }) => rows.length > 0);
}
