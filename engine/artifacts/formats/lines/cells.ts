import { ConversionError, StepwellError } from '../../../errors.ts';
import type { Columns } from '../../../rows/columns.ts';
import { didYouMean } from '../../../suggestion.ts';

/** The index of a column that one of a writer's properties names. */
export function namedColumn(columns: Columns, name: string, property: string): number {
  const index = columns.indexOf(name);
  if (index >= 0) return index;
  const hint = didYouMean(name, columns.names) || ` The columns are ${columns.names.join(', ')}.`;
  throw new StepwellError('missing-column', `There is no column "${name}", which "${property}" names.${hint}`);
}

/** Remembers what `plan` gives for each shape of row. */
export function perShape<Plan>(plan: (columns: Columns) => Plan): (columns: Columns) => Plan {
  const plans = new WeakMap<Columns, Plan>();
  let shape: Columns | undefined;
  let current: Plan;
  return (columns) => {
    if (columns === shape) return current;
    current = plans.get(columns) ?? plan(columns);
    plans.set(columns, current);
    shape = columns;
    return current;
  };
}

/** A line break in a value would pass for the start of another row. */
export function refuseLineBreak(text: string, column: string): void {
  if (!text.includes('\n') && !text.includes('\r')) return;
  throw new ConversionError(
    `The value in column "${column}" holds a line break, so it does not fit on one line. Replace it in a transform.`,
  );
}
