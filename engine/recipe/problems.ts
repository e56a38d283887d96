import { FormulaError } from '../formula/syntax/tree.ts';
import { parseFormula } from '../formula/syntax/parser.ts';
import { columnKey } from '../rows/columns.ts';
import { columnById, conditionOf, doubtAbout, formulaOf, isWritten, lookupsOf, typeEntry } from './formulas.ts';
import type { LookupColumn, Recipe, RecipeColumn, RowFilter } from './recipe.ts';
import type { RecipeProblem } from './views.ts';

// What is wrong with a recipe's columns, filters and totals, as far as can be told without reading a file.

type Finding = Omit<RecipeProblem, 'about'> | string | false | undefined;

function syntaxFault(formula: string): Finding {
  try {
    parseFormula(formula);
    return undefined;
  } catch (error) {
    if (!(error instanceof FormulaError)) throw error;
    return { message: error.fault, at: error.span.start };
  }
}

/** Gives a test that says what is wrong with each of a table's names in turn. */
function nameCheck(): (name: string) => Finding {
  const taken = new Set<string>();
  return (name) => {
    if (name.trim() === '') return 'Give this column a name.';
    if (taken.has(columnKey(name))) return `Another column is called "${name.trim()}". Rename one, or leave one out.`;
    return void taken.add(columnKey(name));
  };
}

function lookupFault(recipe: Recipe, lookup: LookupColumn): Finding {
  const key = columnById(recipe, lookup.key);
  if (!lookup.file) return 'Choose the file to look in.';
  if (!key || !lookup.keyColumn) return 'Choose the two columns that must match.';
  if (key.kind !== 'file' && recipe.columns.indexOf(key) >= recipe.columns.indexOf(lookup)) {
    return `Move this column below "${key.name}", which it needs.`;
  }
  if (!lookup.valueColumn) return 'Choose the column to bring in.';
  const other = lookupsOf(recipe).find(({ encoding }) => encoding && encoding !== lookup.encoding);
  const clash = other && lookup.encoding && `${other.file} is ${other.encoding}, and this file is ${lookup.encoding}.`;
  return clash && `${clash} Save both as UTF-8.`;
}

function columnFault(recipe: Recipe, column: RecipeColumn): Finding {
  if (column.kind === 'lookup') return lookupFault(recipe, column);
  if (column.kind === 'formula') {
    return column.formula.trim() ? syntaxFault(formulaOf(recipe, column)) : 'Type a formula, such as qty * price.';
  }
  const undeclarable = column.type !== 'asIs' && !typeEntry(column.source, column.type);
  return undeclarable && 'A column with both brackets and quotes in its name cannot be given a type.';
}

function filterFault(recipe: Recipe, filter: RowFilter): Finding {
  const { test, value, column } = filter;
  if (test === 'formula') return value.trim() ? syntaxFault(conditionOf(recipe, filter)) : 'Type a condition.';
  if (!columnById(recipe, column)) return 'Choose a column.';
  const doubt = doubtAbout(recipe, filter);
  if (doubt) return `${value.trim()} can be read in two ways. Type ${doubt.join(' or ')}.`;
  return test !== 'blank' && test !== 'filled' && value.trim() === '' && 'Type a value to compare with.';
}

export function shapeProblems(recipe: Recipe): RecipeProblem[] {
  const problems: RecipeProblem[] = [];
  const note = (about: string, finding: Finding): void => {
    if (finding) problems.push({ about, ...(typeof finding === 'string' ? { message: finding } : finding) });
  };
  const written = recipe.columns.filter(isWritten);
  const isThere = (id: string): boolean => written.some((column) => column.id === id);
  const checkName = nameCheck();
  note('columns', written.length === 0 && 'Keep at least one column.');
  for (const column of written) {
    const badName = checkName(column.name);
    note(column.id, columnFault(recipe, column) || badName);
  }
  for (const filter of recipe.filters) note(filter.id, filterFault(recipe, filter));
  if (!recipe.summary) return problems;

  const { groups, totals } = recipe.summary;
  const checkHeading = nameCheck();
  note('summary', groups.length + totals.length === 0 && 'Choose a column to group by, or add a total.');
  note('summary', !groups.every(isThere) && 'A column to group by has been left out. Choose another.');
  for (const id of groups.filter(isThere)) note('summary', checkHeading(columnById(recipe, id)!.name));
  for (const { id, of, column, name } of totals) {
    note(id, of !== 'count' && !isThere(column) ? 'Choose a column.' : checkHeading(name));
  }
  return problems;
}
