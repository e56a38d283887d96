import fs from 'node:fs';
import { basename, join } from 'node:path';
import type { BuiltInContext, BuiltInReader } from '../../artifacts/built-in.ts';
import { DeclaredTypes } from '../../artifacts/files/declared-types.ts';
import { compilePlan, formulasOf, type Plan, type Rules } from '../../artifacts/processors/transform-plan.ts';
import { DataError, messageOf, StepwellError } from '../../errors.ts';
import { prepare } from '../../formula/prepare.ts';
import { parseFormula } from '../../formula/syntax/parser.ts';
import { FormulaError, type Node, nodesOf } from '../../formula/syntax/tree.ts';
import { Columns } from '../../rows/columns.ts';
import { Row } from '../../rows/row.ts';
import {
  columnById,
  conditionOf,
  conversionOf,
  formulaOf,
  isWritten,
  lookupParameters,
  lookupProperties,
  lookupsOf,
  readerProperties,
} from '../formulas.ts';
import { shapeProblems } from '../problems.ts';
import type { Recipe, RecipeColumn } from '../recipe.ts';
import { summaryQuery } from '../summary.ts';
import type { RecipeProblem, ShapedSample, TextTable } from '../views.ts';
import { withContext } from './context.ts';
import { cellsOf, type Entry, filesOf, type Reading, readSource, sampledRow } from './reading.ts';

const EXAMPLES = 3;

type ShapedRow = ShapedSample['rows'][number];

/**
 * The job's rules, with each formula parsed under the id of its owner so that a fault finds its way back.
 * A column that has a problem is blank and such a filter is off, so that the rest still shows.
 */
function rulesOf(recipe: Recipe, problems: RecipeProblem[]): Rules {
  const sound = ({ id }: { id: string }): boolean => !problems.some(({ about }) => about === id);
  const nodeOf = (column: RecipeColumn): Node => {
    if (!sound(column)) return parseFormula('null');
    const node = parseFormula(formulaOf(recipe, column), column.id);
    const name = conversionOf(recipe, column);
    return name ? { ...node, kind: 'call', name, parts: [node], depth: node.depth + 1 } : node;
  };
  const parts = recipe.filters.filter(sound).map((filter) => parseFormula(conditionOf(recipe, filter), filter.id));
  return {
    where: parts.length > 1 ? { ...parts[0], kind: 'and', parts } : parts[0],
    check: undefined,
    select: recipe.columns
      .filter(isWritten)
      .map((column) => ({ kind: 'one', name: column.name.trim(), formula: nodeOf(column) })),
  };
}

function problemOf(error: unknown, recipe: Recipe, known: RecipeProblem[]): RecipeProblem | undefined {
  if (error instanceof FormulaError) {
    const about = error.span.source.property!;
    const filter = recipe.filters.find(({ id }) => id === about);
    const typed = columnById(recipe, about)?.kind === 'formula' || filter?.test === 'formula';
    return { about, message: error.fault, ...(typed && { at: error.span.start }) };
  }
  if (!(error instanceof StepwellError)) return undefined;
  const suspects = [...lookupsOf(recipe), ...recipe.columns.filter(({ kind }) => kind === 'formula')].filter(
    ({ id }) => !known.some(({ about }) => about === id),
  );
  const owner =
    suspects.find((column) => column.kind === 'lookup' && error.place.file?.startsWith(column.file)) ??
    suspects.find((column) => /\blookup\s*\(/i.test(formulaOf(recipe, column)));
  return owner && { about: owner.id, message: messageOf(error) };
}

/** Compiles the rules for each shape of row, adding to `problems` until what is left compiles. */
async function plansFor(
  shapes: Columns[],
  recipe: Recipe,
  problems: RecipeProblem[],
  context: BuiltInContext,
): Promise<{ rules: Rules; plans: Map<Columns, Plan> }> {
  for (;;) {
    const rules = rulesOf(recipe, problems);
    const looksUp = lookupsOf(recipe).some(
      ({ id, encoding }) => encoding && !problems.some(({ about }) => about === id),
    );
    try {
      const environment = await prepare(formulasOf(rules), context, looksUp ? lookupProperties(recipe) : {});
      return {
        rules,
        plans: new Map(shapes.map((shape) => [shape, compilePlan(rules, environment, shape, 'values')])),
      };
    } catch (error) {
      const problem = problemOf(error, recipe, problems);
      if (!problem?.about || problems.some(({ about }) => about === problem.about)) throw error;
      problems.push(problem);
    }
  }
}

function missingColumns(recipe: Recipe, { files }: Reading): RecipeProblem[] {
  return recipe.columns.filter(isWritten).flatMap((column) => {
    const without = files.filter(({ lacks }) => column.kind === 'file' && lacks.includes(column.source));
    if (without.length === 0) return [];
    const where = basename(without[0].path) + (without.length > 1 ? ` and ${without.length - 1} more` : '');
    return { about: column.id, message: `This column is missing from ${where}. Leave it out, or add it there.` };
  });
}

function shapedRow(recipe: Recipe, entry: Entry, typed: Entry, plans: Map<Columns, Plan>): ShapedRow {
  const sources = recipe.columns.filter(isWritten).map((column) => (column.kind === 'file' ? column.source : ''));
  const before = sampledRow(entry, sources);
  try {
    if (typed instanceof DataError) throw typed;
    const row = plans.get(typed.columns)!.apply(typed);
    if (!row) return { ...before, outcome: 'filtered' };
    return { ...before, cells: row.columns.names.map((_, index) => row.text(index)), outcome: 'written' };
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    const cell = sources.findIndex((name) => error.message.includes(` in column "${name}" `));
    return { ...before, outcome: 'rejected', fault: { reason: error.message, ...(cell >= 0 && { cell }) } };
  }
}

function examplesOf(recipe: Recipe, rules: Rules, entries: Entry[], rows: ShapedRow[]): ShapedSample['examples'] {
  const written = recipe.columns.filter(isWritten);
  const after = new Columns(written.map(({ name }) => name));
  const examples: ShapedSample['examples'] = {};
  for (const [index, item] of rules.select!.entries()) {
    if (written[index].kind === 'file' || item.kind !== 'one') continue;
    const used = [...new Set(nodesOf(item.formula, 'column').map(({ name }) => name))];
    const pairs = new Map<string, string>();
    for (const [at, { outcome, cells }] of rows.entries()) {
      if (outcome !== 'written' || pairs.size === EXAMPLES) continue;
      const row = entries[at] as Row;
      const valueOf = (name: string): string =>
        (row.columns.indexOf(name) < 0 ? cells[after.indexOf(name)] : cellsOf(row, [name])[0]) || '(blank)';
      pairs.set(used.map(valueOf).join(' · '), cells[index]);
    }
    examples[written[index].id] = [...pairs].map(([from, to]) => ({ from, to }));
  }
  return examples;
}

/** Runs the job's own query over the sample's rows. */
async function totalsOf(recipe: Recipe, { columns, rows }: TextTable, context: BuiltInContext): Promise<TextTable> {
  const { stringify } = await import('csv-stringify/sync');
  const details = join(context.scratchFolder, 'details.csv');
  fs.writeFileSync(details, stringify([columns, ...rows], { quoted_empty: true }));
  const { clauses, properties } = summaryQuery(recipe);
  const query = { ...properties, query: clauses.join(' '), 'table.details': details };
  const reader = await context.create<BuiltInReader>('sqlReader', query);
  try {
    await reader.open(null);
    const totals: TextTable = { columns: [...(reader.columns?.names ?? [])], rows: [] };
    for (let row; (row = await reader.readItem());) totals.rows.push(cellsOf(row, row.columns.names));
    return totals;
  } finally {
    await reader.close();
  }
}

export async function shapeSample(recipe: Recipe): Promise<ShapedSample> {
  const reading = await readSource(recipe.input, await filesOf(recipe.input));
  const problems = [...missingColumns(recipe, reading), ...shapeProblems(recipe)];
  const columns = recipe.columns.filter(isWritten).map(({ name }) => name.trim());
  if (columns.length === 0) return { problems, columns, rows: [], examples: {}, totals: null };

  const batch = { entries: reading.entries };
  new DeclaredTypes(readerProperties(recipe).types ?? '').convert(batch);
  const shapes = new Set(batch.entries.flatMap((entry) => (entry instanceof Row ? entry.columns : [])));
  const parameters = Object.fromEntries([...lookupParameters(recipe)].map(([file, name]) => [name, file]));
  return withContext({ parameters }, async (context) => {
    const { rules, plans } = await plansFor([new Columns(reading.names), ...shapes], recipe, problems, context);
    const rows = reading.entries.map((entry, at) => shapedRow(recipe, entry, batch.entries[at], plans));
    const kept = { columns, rows: rows.filter(({ outcome }) => outcome === 'written').map(({ cells }) => cells) };
    let totals: TextTable | null = null;
    try {
      if (recipe.summary && problems.length === 0) totals = await totalsOf(recipe, kept, context);
    } catch (error) {
      if (!(error instanceof StepwellError)) throw error;
      problems.push({ about: 'summary', message: error.message });
    }
    return { problems, columns, rows, examples: examplesOf(recipe, rules, reading.entries, rows), totals };
  });
}
