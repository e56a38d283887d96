import type { ExecutionView, Failure, StepView } from '../../main/api/types.ts';
import { fractionDone, handlesRows, totalAccount, unfinishedSteps } from './figures.ts';
import { formatCount, formatPercent, plural } from './format.ts';
import { baseName } from './paths.ts';

function stepSoFar(step: StepView): string {
  if (!handlesRows(step)) return `Step “${step.name}” did not finish.`;
  if (step.account.in === 0) return `Step “${step.name}” had committed no rows yet.`;
  const fraction = fractionDone([step]);
  // The fraction is mostly of bytes, header included, and must not be read as a share of the rows.
  const part = fraction === null ? '' : ` By size, it was ${formatPercent(fraction)} through its input.`;
  return `Step “${step.name}” had committed ${plural(step.account.in, 'row')}.${part}`;
}

/** Where a run that ended early had got to. */
export function howFar(run: ExecutionView): string {
  if (run.steps.length === 0) return 'No step had begun.';
  return unfinishedSteps(run).map(stepSoFar).join(' ') || `${plural(run.steps.length, 'step')} had finished.`;
}

/** A failure's message with its file by name alone, so that the cause is not pushed out of sight. */
export function withShortPlace({ message, file }: Failure): string {
  return file && message.startsWith(file) ? baseName(file) + message.slice(file.length) : message;
}

export function outcome(run: ExecutionView): string {
  if (run.status !== 'COMPLETED')
    return run.failures[0] && !run.interrupted ? withShortPlace(run.failures[0]) : howFar(run);
  if (!run.steps.some(handlesRows)) return `${plural(run.steps.length, 'step')} done.`;
  const { written, rejected } = totalAccount(run.steps);
  const steps = run.steps.filter(handlesRows).length;
  return `${plural(written, 'row')} written${steps > 1 ? ` in ${steps} steps` : ''}${rejected > 0 ? `, ${formatCount(rejected)} skipped` : ''}.`;
}
