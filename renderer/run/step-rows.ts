import type { Activity, DiagramNode, ExecutionView, StepView } from '../../main/api/types.ts';
import { flatten } from '../diagram/nodes.ts';
import { stepStatus } from '../language/figures.ts';
import { isLive, type ShownStatus } from '../language/status.ts';

export interface StepRow {
  key: string;
  label: string;
  /** The step that it is, or is a partition of. A split has none. */
  step?: string;
  status?: ShownStatus;
  activity?: Activity;
  /** The earlier execution that did this step, if this one had no need to. */
  doneIn?: number;
  note?: string;
  /** The keys of the rows that it folds away under, outermost first. */
  parents: string[];
}

/** Each step's latest execution in an earlier attempt, by name. */
function earlierWork(earlier: ExecutionView[]): Map<string, { step: StepView; run: ExecutionView }> {
  return new Map(earlier.flatMap((run) => run.steps.map((step) => [step.name, { step, run }] as const)));
}

function rowsOfStep(step: StepView, run: ExecutionView, parents: string[], note?: string): StepRow[] {
  const key = `step ${step.stepExecutionId}`;
  return [
    { key, label: step.name, step: step.name, status: stepStatus(step, run), activity: step, note, parents },
    ...step.partitions.map((partition) => ({
      key: `${key} ${partition.index}`,
      label: `Partition ${partition.index + 1}`,
      step: step.name,
      status: stepStatus(partition, run),
      activity: partition,
      parents: [...parents, key],
    })),
  ];
}

/** The job's steps in document order, begun or not, with their partitions and under their splits. */
export function stepRows(run: ExecutionView, nodes: DiagramNode[], earlier: ExecutionView[]): StepRow[] {
  const before = earlierWork(earlier);
  const unplaced = new Map<string, StepView[]>();
  for (const step of run.steps) unplaced.set(step.name, [...(unplaced.get(step.name) ?? []), step]);

  function rowsNamed(name: string, parents: string[]): StepRow[] {
    const executions = unplaced.get(name) ?? [];
    const last = before.get(name);
    unplaced.delete(name);
    if (executions.length > 0) {
      const retried = last && last.step.status !== 'COMPLETED' ? `attempt ${run.attempt}` : undefined;
      return executions.flatMap((step, index) => rowsOfStep(step, run, parents, index ? `pass ${index + 1}` : retried));
    }
    if (last?.step.status === 'COMPLETED') {
      return [{ ...rowsOfStep(last.step, last.run, parents)[0], doneIn: last.run.executionId }];
    }
    return [
      { key: `planned ${name}`, label: name, step: name, status: isLive(run.status) ? 'WAITING' : 'NOT_RUN', parents },
    ];
  }

  const planned = flatten(nodes).flatMap(({ node: { id, kind }, within }): StepRow[] => {
    const parents = within.filter((outer) => outer.kind === 'split').map((split) => `split ${split.id}`);
    if (kind === 'split') return [{ key: `split ${id}`, label: id, note: 'in parallel', parents }];
    return kind === 'step' ? rowsNamed(id, parents) : [];
  });
  return [...planned, ...[...unplaced.keys()].flatMap((name) => rowsNamed(name, []))];
}

/** The rows that are whole steps. */
export function wholeSteps(rows: StepRow[]): StepRow[] {
  return rows.filter(({ step, parents }) => step !== undefined && !parents.at(-1)?.startsWith('step '));
}
