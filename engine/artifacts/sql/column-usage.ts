import { columnKey } from '../../rows/columns.ts';
import { argumentsOf, eachChild, type Node, nodesOf, operandsOf, takesDate } from './syntax.ts';

/** How a query treats a column: hands it on untouched, computes with it, or groups or matches rows by it. */
type Use = 'carried' | 'computed' | 'key';

export const keyOfReference = (node: Node): string => columnKey(node.column_names!.at(-1)!);

const isReference = (node: Node): boolean => node.class === 'COLUMN_REF';

/** Anything that takes columns by their place, or all at once. */
function takesEveryColumn(node: Node): boolean {
  const renames = node.aliases ?? node.column_name_alias;
  const byPlace = renames && nodesOf(node).some(({ type }) => type === 'BASE_TABLE');
  return (
    Boolean(byPlace) ||
    ['POSITIONAL_REFERENCE', 'PIVOT', 'SHOW_REF'].includes(node.type!) ||
    node.ref_type === 'NATURAL'
  );
}

/**
 * What a query does with each column. It goes by name alone, whichever table has that name, so it may take a column
 * for computed that is not, but never the reverse. Every method takes a column's key.
 */
export class ColumnUsage {
  /** The columns that the query names, as it spells them. */
  readonly named = new Set<string>();
  /** Pairs of columns that are tested for being equal. */
  readonly compared: [string, string][] = [];
  private readonly mentioned = new Set<string>();
  private readonly computed = new Set<string>();
  private readonly keys = new Set<string>();
  private readonly dates = new Set<string>();
  private readonly renamed = new Map<string, string[]>();
  private readonly tables = new Set<string>();
  private star: Use | undefined;

  constructor(private readonly root: Node) {
    for (const { class: isExpression, alias, table_name } of nodesOf(root)) {
      if (!isExpression) for (const name of [alias, table_name]) if (name) this.tables.add(columnKey(name));
    }
    this.scan(root, 'carried');
    for (const set of [this.computed, this.keys, this.dates]) {
      for (const key of set) for (const source of this.renamed.get(key) ?? []) set.add(source);
    }
  }

  isNeeded(key: string): boolean {
    return this.star !== undefined || this.mentioned.has(key);
  }

  /** By its name, and not only through a `*`. */
  isNamedInComputation(key: string): boolean {
    return this.computed.has(key);
  }

  isComputed(key: string): boolean {
    return this.computed.has(key) || this.star === 'computed' || this.star === 'key';
  }

  isKey(key: string): boolean {
    return this.keys.has(key) || this.star === 'key';
  }

  isTakenForDate(key: string): boolean {
    return this.dates.has(key);
  }

  /** The name itself, and those that it renames. */
  sourcesOf(key: string): string[] {
    const sources = new Set([key]);
    for (const source of sources) for (const earlier of this.renamed.get(source) ?? []) sources.add(earlier);
    return [...sources];
  }

  private note(node: Node, use: Use): void {
    if (node.class === 'STAR' && this.star !== 'key' && (use !== 'carried' || !this.star)) this.star = use;
    if (node.class === 'FUNCTION' && /^(?:upper|lower|coalesce)$/.test(node.function_name!) && use === 'key') {
      for (const argument of argumentsOf(node)) this.note(argument, use);
    }
    if (!isReference(node)) return;
    for (const name of node.column_names!) this.mentioned.add(columnKey(name));
    this.named.add(node.column_names!.at(-1)!);
    const key = keyOfReference(node);
    // A table's name stands for its whole row.
    if (node.column_names!.length === 1 && this.tables.has(key)) this.star ??= 'carried';
    if (use !== 'carried') this.computed.add(key);
    if (use === 'key') this.keys.add(key);
    if (node.alias) this.renamed.set(columnKey(node.alias), [...(this.renamed.get(columnKey(node.alias)) ?? []), key]);
  }

  /** `use` is what becomes of the columns that a query at this node selects. */
  private scan(node: Node, use: Use): void {
    if (takesEveryColumn(node))
      this.note({ class: 'STAR' }, node.ref_type === 'NATURAL' || node.type === 'PIVOT' ? 'key' : 'computed');
    if (node.type === 'SELECT_NODE') return this.scanSelect(node, use);
    if (node.class) this.scanExpression(node);
    for (const name of node.using_columns ?? []) {
      this.note({ class: 'COLUMN_REF', column_names: [name] }, 'key');
      this.compared.push([columnKey(name), columnKey(name)]);
    }
    let below = use;
    if (node.class === 'SUBQUERY')
      below = node.subquery_type === 'ANY' ? 'key' : node.subquery_type === 'SCALAR' ? 'computed' : 'carried';
    // The branches of a union meet by place, under the names of the first.
    if (node.type === 'SET_OPERATION_NODE' || node.type === 'RECURSIVE_CTE_NODE') {
      if (!node.setop_all && !node.union_all) below = 'key';
      else if (use === 'carried' && (node.modifiers || node !== this.root)) below = 'computed';
    }
    eachChild(node, (child) => this.scan(child, child === node.cte_map ? 'carried' : below));
  }

  private scanExpression(node: Node): void {
    this.note(node, 'computed');
    for (const argument of argumentsOf(node)) {
      if (node.distinct) this.note(argument, 'key');
      if (takesDate(node) && isReference(argument)) this.dates.add(keyOfReference(argument));
    }
    if (/THAN|BETWEEN/.test(node.type!)) return;
    const inList =
      node.subquery_type === 'ANY' ? nodesOf(node).find(({ select_list }) => select_list)?.select_list : [];
    const [first, ...others] = [...operandsOf(node), ...(inList ?? [])].filter(isReference).map(keyOfReference);
    for (const other of others) this.compared.push([first, other]);
  }

  private scanSelect(node: Node, use: Use): void {
    const { select_list: items = [], modifiers = [], group_expressions: groups = [], ...rest } = node;
    const distinct = modifiers.find(({ type }) => type === 'DISTINCT_MODIFIER');
    const keys = [...groups, ...(distinct?.distinct_on_targets ?? [])];
    const orders = modifiers.flatMap(({ orders: list = [] }) => list.map(({ expression }) => expression));
    const allKeys =
      (distinct && !distinct.distinct_on_targets) ||
      node.aggregate_handling === 'FORCE_AGGREGATES' ||
      orders.some((order) => order.class === 'STAR');
    for (const key of keys) this.note(key, 'key');
    for (const { literal } of [...keys, ...orders]) {
      if (literal?.kind !== 'INTEGER') continue;
      const before = items.slice(0, Number(literal.text));
      for (const item of before.some((earlier) => earlier.class === 'STAR') ? before : before.slice(-1))
        this.note(item, 'key');
    }
    for (const item of items) {
      this.note(item, allKeys ? 'key' : use);
      if (item.class === 'STAR') eachChild(item, (child) => this.scan(child, 'carried'));
      else if (!isReference(item)) this.scan(item, 'carried');
    }
    eachChild({ ...rest, keys, orders: orders.filter((order) => order.class !== 'STAR') }, (child) =>
      this.scan(child, 'carried'),
    );
  }
}
