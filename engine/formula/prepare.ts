import type { BuiltInContext } from '../artifacts/built-in.ts';
import type { Properties } from '../definition/model.ts';
import { Environment } from './environment.ts';
import { type Node, nodesOf } from './syntax/tree.ts';

/** Gets everything that the formulas will need. `lookupProperties` are for the readers of lookup files. */
export async function prepare(
  formulas: readonly Node[],
  context: BuiltInContext,
  lookupProperties: Properties = {},
): Promise<Environment> {
  const environment = new Environment(context.job.parameters, context.clock);
  await environment.load(formulas);
  const lookups = formulas.flatMap((formula) => nodesOf(formula, 'call')).filter(({ name }) => name === 'lookup');
  if (lookups.length > 0) {
    const { loadLookups } = await import('./lookup-files.ts');
    await loadLookups(lookups, environment, context, lookupProperties);
  }
  return environment;
}
