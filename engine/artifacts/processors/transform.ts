import type { Properties } from '../../definition/model.ts';
import { StepwellError } from '../../errors.ts';
import type { Environment } from '../../formula/environment.ts';
import { prepare } from '../../formula/prepare.ts';
import { parseFormula, parseSelect } from '../../formula/syntax/parser.ts';
import { type Node, nodesOf } from '../../formula/syntax/tree.ts';
import { ByteRow } from '../../rows/byte-row.ts';
import { columnKey, Columns } from '../../rows/columns.ts';
import { rowOf } from '../../rows/items.ts';
import type { Row } from '../../rows/row.ts';
import type { BuiltInContext, BuiltInProcessor } from '../built-in.ts';
import { compilePlan, formulasOf, type Plan, type Rules } from './transform-plan.ts';

export interface TransformSettings {
  where?: string;
  check?: string;
  select?: string;
}

/** The columns that the rules use, apart from those that `select` has made by then. */
function neededBy({ where, check, select = [] }: Rules): string[] {
  const needed = new Map<string, string>();
  const made = new Set<string>();
  const use = (formula: Node | undefined): void => {
    for (const { name } of formula ? nodesOf(formula, 'column') : []) {
      if (!made.has(columnKey(name))) needed.set(columnKey(name), name);
    }
  };
  for (const item of select) {
    for (const formula of item.kind === 'all' ? item.except : [item.formula]) use(formula);
    if (item.kind === 'one') made.add(columnKey(item.name));
  }
  use(where);
  use(check);
  return [...needed.values()];
}

const MAX_PLANS = 16;

/** The files of a glob have Columns of their own, but mostly equal ones, and code is fast only once it has run a while. */
class Plans {
  private readonly compile: (columns: Columns) => Plan;
  private readonly byShape = new Map<string, Plan>();
  private readonly byIdentity = new WeakMap<Columns, Plan>();
  private lastColumns: Columns | undefined;
  private last: Plan | undefined;

  constructor(compile: (columns: Columns) => Plan) {
    this.compile = compile;
  }

  forRow(row: Row): Plan {
    return row.columns === this.lastColumns ? this.last! : this.change(row);
  }

  forColumns(columns: Columns): Plan {
    const shape = JSON.stringify([columns.names, columns.spelling, columns.kinds]);
    if (this.byShape.size > MAX_PLANS) this.byShape.clear();
    const plan = this.byShape.get(shape) ?? this.compile(columns);
    this.byShape.set(shape, plan);
    this.byIdentity.set(columns, plan);
    return plan;
  }

  private change(row: Row): Plan {
    try {
      this.last = this.byIdentity.get(row.columns) ?? this.forColumns(row.columns);
    } catch (error) {
      const origin = row.origin();
      if (error instanceof StepwellError && origin) error.place = { file: origin.file, line: origin.line };
      if (error instanceof StepwellError && !origin && error.code === 'missing-column') {
        error.message = `An item has only the keys ${row.columns.names.join(', ')}: give it every key that a formula uses, with null for a blank. ${error.message}`;
      }
      throw error;
    }
    this.lastColumns = row.columns;
    return this.last;
  }
}

/** Filters rows with `where`, then rejects those that fail `check`, then shapes the rest with `select`. */
export class Transform implements BuiltInProcessor {
  readonly neededColumns: readonly string[];
  private readonly rules: Rules;
  private readonly lookupProperties: Properties;
  private readonly context: BuiltInContext;
  private readonly onBytes = new Plans((columns) => this.compile(columns, 'bytes'));
  private readonly onValues = new Plans((columns) => this.compile(columns, 'values'));
  private environment: Environment | undefined;

  constructor({ where, check, select }: TransformSettings, lookupProperties: Properties, context: BuiltInContext) {
    this.rules = {
      where: where?.trim() ? parseFormula(where, 'where') : undefined,
      check: check?.trim() ? parseFormula(check, 'check') : undefined,
      select: select?.trim() ? parseSelect(select, 'select') : undefined,
    };
    this.neededColumns = neededBy(this.rules);
    this.lookupProperties = lookupProperties;
    this.context = context;
  }

  async open(columns: Columns | null): Promise<Columns | null> {
    this.environment ??= await prepare(formulasOf(this.rules), this.context, this.lookupProperties);
    if (columns && columns.names.length > 0) return this.onValues.forColumns(columns).output;
    // Without a header, all but the names of the columns can still be checked. `*` stands for those not named.
    const { output } = this.onValues.forColumns(new Columns([...this.neededColumns, '*']));
    return this.rules.select?.every(({ kind }) => kind === 'one') ? output : columns;
  }

  processItem(item: unknown): Row | null {
    if (item instanceof ByteRow) return this.onBytes.forRow(item).apply(item);
    const row = rowOf(item);
    return this.onValues.forRow(row).apply(row);
  }

  private compile(columns: Columns, rows: 'bytes' | 'values'): Plan {
    return compilePlan(this.rules, this.environment!, columns, rows);
  }
}
