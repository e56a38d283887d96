import { columnKey } from '../../rows/columns.ts';
import { keyOfReference } from './column-usage.ts';
import type { Bindings, Database } from './database.ts';
import { describe } from './result.ts';
import { eachChild, type Node, nodesOf, unparse } from './syntax.ts';

// DuckDB's GROUP BY ALL ignores collations, so it would split `North` from `north` where any other GROUP BY joins them.

const AGGREGATES = `SELECT DISTINCT function_name FROM duckdb_functions() WHERE function_type = 'aggregate'
  OR (function_type = 'macro' AND regexp_matches(macro_definition, '\\b(sum|avg|list|string_agg)\\('))`;

type NamedQueries = NonNullable<NonNullable<Node['cte_map']>['map']>;

function ownNodes(item: Node): Node[] {
  const nodes = [item];
  for (const node of nodes) eachChild(node, (child) => child.select_list || nodes.push(child));
  return nodes;
}

/** The nodes that group by all, each with the named queries that it can see. */
function findGroupings(node: Node, outer: NamedQueries, found: Map<Node, NamedQueries>): void {
  const own = node.cte_map?.map ?? [];
  const seeing = (inner: NamedQueries): NamedQueries => [
    ...outer.filter(({ key }) => !inner.some((query) => query.key === key)),
    ...inner,
  ];
  own.forEach((query, index) => findGroupings(query as Node, seeing(own.slice(0, index)), found));
  eachChild(node, (child) => child === node.cte_map || findGroupings(child, seeing(own), found));
  if (node.aggregate_handling === 'FORCE_AGGREGATES') found.set(node, seeing(own));
}

/** Turns each GROUP BY ALL into the places of the columns that it stands for. */
export async function spellOutGroups(
  database: Database,
  root: Node,
  bindings: Bindings,
  inputKeys: Set<string>,
): Promise<void> {
  const groupings = new Map<Node, NamedQueries>();
  findGroupings(root, [], groupings);
  if (groupings.size === 0) return;
  const aggregates = new Set((await database.run(AGGREGATES)).flat());

  async function widthOf(item: Node, { from_table }: Node, map: NamedQueries): Promise<number> {
    if (!ownNodes(item).some((node) => node.class === 'STAR')) return 1;
    const alone = {
      type: 'SELECT_NODE',
      select_list: [item],
      from_table,
      cte_map: { map },
      aggregate_handling: 'STANDARD_HANDLING',
    };
    const used = nodesOf(alone).flatMap(({ identifier }) => (identifier ? [[identifier, bindings[identifier]]] : []));
    return (await describe(database, await unparse(database, alone), Object.fromEntries(used))).length;
  }

  for (const [select, namedQueries] of groupings) {
    const totals = new Set<string>();
    const isTotal = (node: Node): boolean =>
      node.class === 'WINDOW' ||
      aggregates.has(node.function_name?.toLowerCase() ?? '') ||
      (node.class === 'COLUMN_REF' && totals.has(keyOfReference(node)));
    const places: number[] = [];
    let place = 0;
    for (const item of select.select_list!) {
      const total = ownNodes(item).some(isTotal);
      const varies = nodesOf(item).some((node) => ['COLUMN_REF', 'STAR', 'POSITIONAL_REFERENCE'].includes(node.class!));
      if (total && item.alias && !inputKeys.has(columnKey(item.alias))) totals.add(columnKey(item.alias));
      for (let left = await widthOf(item, select, namedQueries); left > 0; left--) {
        place++;
        if (varies && !total) places.push(place);
      }
    }
    if (places.length === 0) continue;
    Object.assign(select, {
      aggregate_handling: 'STANDARD_HANDLING',
      group_expressions: places.map((at) => ({
        class: 'CONSTANT',
        type: 'VALUE_CONSTANT',
        literal: { kind: 'INTEGER', text: String(at) },
      })),
      group_sets: [places.map((_, index) => index)],
    });
  }
}
