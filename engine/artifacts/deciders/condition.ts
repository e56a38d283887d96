import { compileText } from '../../formula/compiler/compiler.ts';
import { prepare } from '../../formula/prepare.ts';
import { parseFormula } from '../../formula/syntax/parser.ts';
import { formulaError, type Node } from '../../formula/syntax/tree.ts';
import { rowOf } from '../../rows/items.ts';
import type { BuiltInContext } from '../built-in.ts';
import type { Decider, FinishedStep } from '../interfaces.ts';

const ACCOUNT = ['in', 'written', 'filtered', 'rejected'] as const;
const COUNTS = ['read', 'write', 'filter', 'commit', 'rollback', 'readSkip', 'processSkip', 'writeSkip'] as const;

/** After a split there are several steps: their numbers are added, and their distinct texts are listed. */
function factsOf(steps: FinishedStep[]): Record<string, unknown> {
  const total = (count: (step: FinishedStep) => number): number => steps.reduce((sum, step) => sum + count(step), 0);
  const listed = (text: (step: FinishedStep) => string): string => [...new Set(steps.map(text))].join(',');
  return {
    ...Object.fromEntries(ACCOUNT.map((name) => [name, total(({ account }) => account[name])])),
    ...Object.fromEntries(COUNTS.map((name) => [name, total(({ metrics }) => metrics[name])])),
    step: listed(({ stepName }) => stepName),
    status: listed(({ batchStatus }) => batchStatus),
    exitStatus: listed(({ exitStatus, batchStatus }) => exitStatus ?? batchStatus),
  };
}

export class Condition implements Decider {
  private readonly formula: Node;
  private readonly context: BuiltInContext;

  constructor(formula: string, context: BuiltInContext) {
    this.formula = parseFormula(formula, 'formula');
    this.context = context;
  }

  async decide(steps: FinishedStep[]): Promise<string> {
    const row = rowOf(factsOf(steps));
    const status = compileText(await prepare([this.formula], this.context), this.formula, row.columns)(row);
    if (status.trim() !== '') return status;
    throw formulaError('The condition gave a blank, and a decision needs an exit status. Add an "else".', this.formula);
  }
}
