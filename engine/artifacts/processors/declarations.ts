import { formulaProblem, selectProblem } from '../../formula/inspect.ts';
import { type Declaration, declare } from '../declaration.ts';
import { familyOf } from '../settings.ts';

const transform = declare({
  name: 'transform',
  role: 'processor',
  description: 'Filters, checks and reshapes rows with formulas.',
  properties: {
    where: {
      type: 'formula',
      description: "Keeps only the rows for which this holds, such as status != 'cancelled'.",
      check: formulaProblem,
    },
    check: {
      type: 'formula',
      description: 'Rejects, with a ValidationError, each kept row for which this does not hold, such as qty > 0.',
      check: formulaProblem,
    },
    select: {
      type: 'formula',
      description: 'The columns to write, such as *, round(qty * price, 2) as total. All of them by default.',
      check: selectProblem,
    },
    'lookup.<property>': {
      type: 'text',
      description: 'A property for the readers of lookup files, such as lookup.encoding or lookup.decimalMark.',
    },
  },
  async create(settings, context) {
    const { Transform } = await import('./transform.ts');
    return new Transform(settings, familyOf(settings, 'lookup'), context);
  },
});

export const processors: Declaration[] = [transform];
