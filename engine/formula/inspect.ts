import { StepwellError } from '../errors.ts';
import { parseFormula, parseSelect } from './syntax/parser.ts';

// What can be said of a formula without a header or a run. Declarations import this, so it stays light.

function problemOf(parse: () => unknown): string | undefined {
  try {
    parse();
    return undefined;
  } catch (error) {
    if (error instanceof StepwellError) return error.message;
    throw error;
  }
}

export function formulaProblem(text: string): string | undefined {
  return problemOf(() => parseFormula(text));
}

export function selectProblem(text: string): string | undefined {
  return problemOf(() => parseSelect(text));
}
