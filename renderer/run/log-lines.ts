import type { ExecutionView } from '../../main/api/types.ts';
import { plural } from '../language/format.ts';
import { isLive, STATUSES } from '../language/status.ts';
import { handlesRows, runStatus, stepStatus } from './figures.ts';

export interface LogLine {
  time: number;
  /** The step, or the job, that it is about. */
  source: string;
  text: string;
  /** Made from the run's record, and not written by the job. */
  milestone?: true;
}

/** `<time> [step #partition] text`, where the part in brackets may be missing. */
export function parseLogLine(line: string): LogLine {
  const [, time, source = '', partition, text] = /^(\S*) ?(?:\[([^\]]*?)(?: #(\d+))?\] )?(.*)$/s.exec(line)!;
  return { time: Date.parse(time), source, text: partition ? `Partition ${Number(partition) + 1}: ${text}` : text };
}

/** What the run's record says happened, as lines to stand among those of its log. */
export function milestones(run: ExecutionView): LogLine[] {
  const line = (time: number, source: string, text: string): LogLine => ({ time, source, text, milestone: true });
  const lines = [run.attempt > 1 ? `Resumed as attempt ${run.attempt}` : 'Run started', ...run.notes].map((text) =>
    line(run.createTime, '', text),
  );
  for (const step of run.steps) {
    lines.push(line(step.startTime, step.name, 'Step started'));
    if (step.endTime === null) continue;
    const rows = handlesRows(step)
      ? `: ${plural(step.counts.read, 'row')} read, ${plural(step.counts.write, 'row')} written`
      : '';
    const texts = [...step.failures.map(({ message }) => message), STATUSES[stepStatus(step, run)].label + rows];
    lines.push(...texts.map((text) => line(step.endTime!, step.name, text)));
  }
  if (!isLive(run.status))
    lines.push(line(run.endTime ?? run.lastUpdated, '', `Run ended: ${STATUSES[runStatus(run)].label}`));
  return lines;
}
