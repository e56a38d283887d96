import { formulaProblem } from '../../formula/inspect.ts';
import { type Declaration, declare } from '../declaration.ts';

const condition = declare({
  name: 'condition',
  role: 'decider',
  description: "Chooses the way on with a formula over the previous step's counts and the job's parameters.",
  properties: {
    formula: {
      type: 'formula',
      required: true,
      description:
        "Its result is the exit status: true or false for a test such as rejected > 0, or text, as from if(written = 0, 'EMPTY', 'OK').",
      check: formulaProblem,
    },
  },
  async create({ formula }, context) {
    const { Condition } = await import('./condition.ts');
    return new Condition(formula, context);
  },
});

export const deciders: Declaration[] = [condition];
