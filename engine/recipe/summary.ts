import { columnById, measureOf, typeEntry } from './formulas.ts';
import type { Recipe, RecipeColumn, Total } from './recipe.ts';

function quoteIdentifier(name: string): string {
  return `"${name.trim().replaceAll('"', '""')}"`;
}

function aggregateOf(recipe: Recipe, { of, column }: Total): string {
  if (of === 'count') return 'count(*)';
  const name = `details.${quoteIdentifier(columnById(recipe, column)!.name)}`;
  return of === 'distinct' ? `count(distinct ${name})` : `${of}(${name})`;
}

/** Each is declared, so that no night's values change what a column is. Codes such as 007 stay text. */
function typeOf(recipe: Recipe, column: RecipeColumn): string {
  const measure = measureOf(recipe, column);
  const declared = column.kind !== 'formula' && column.type !== 'asIs' ? column.type : undefined;
  if (measure === 'date') return declared === 'datetime' ? declared : 'date';
  return measure ? 'decimal' : (declared ?? 'text');
}

/** The properties of the query that groups the rows in the table `details`, which `csvWriter` wrote. */
export function summaryQuery(recipe: Recipe): { clauses: string[]; properties: Record<string, string> } {
  const { groups, totals } = recipe.summary!;
  const keys = groups.map((id) => quoteIdentifier(columnById(recipe, id)!.name));
  const figures = totals.map((total) => `${aggregateOf(recipe, total)} as ${quoteIdentifier(total.name)}`);
  const used = new Set([...groups, ...totals.filter(({ of }) => of !== 'count').map(({ column }) => column)]);
  const types = recipe.columns
    .filter(({ id }) => used.has(id))
    .flatMap((column) => typeEntry(column.name.trim(), typeOf(recipe, column)) ?? []);
  return {
    clauses: [
      `select ${[...keys, ...figures].join(', ')}`,
      'from details',
      ...(keys.length > 0 ? [`group by ${keys.join(', ')}`, `order by ${keys.join(', ')}`] : []),
    ],
    properties: {
      'table.details.reader': 'csvReader',
      'table.details.delimiter': ',',
      'table.details.skipLines': '0',
      'table.details.trailer': 'none',
      decimalMark: '.',
      ...(types.length > 0 && { types: types.join(', ') }),
    },
  };
}
