import { VARCHAR } from '@duckdb/node-api';
import { StepwellError } from '../../errors.ts';
import { DatabaseError } from './database-error.ts';
import type { Database } from './database.ts';

/** A node of DuckDB's syntax tree, as far as we look into it. */
export interface Node {
  /** Only expressions have one. */
  class?: string;
  type?: string;
  alias?: string;
  query_location?: number;
  qualified_name?: { path?: string[] };
  column_names?: string[];
  identifier?: string;
  literal?: { kind: string; text?: string };
  function_name?: string;
  arguments?: { expression: Node }[];
  is_operator?: boolean;
  distinct?: boolean;
  left?: Node;
  right?: Node;
  input?: Node;
  lower?: Node;
  upper?: Node;
  child?: Node;
  children?: Node[];
  partitions?: Node[];
  orders?: { expression: Node }[];
  subquery_type?: string;
  select_list?: Node[];
  modifiers?: Node[];
  distinct_on_targets?: Node[];
  group_expressions?: Node[];
  aggregate_handling?: string;
  setop_all?: boolean;
  union_all?: boolean;
  cte_map?: { map?: { key: string }[] };
  from_table?: Node;
  table_name?: string;
  schema_name?: string;
  using_columns?: string[];
  ref_type?: string;
  function?: Node;
  order_bys?: Node;
  aliases?: string[];
  column_name_alias?: string[];
}

export interface Syntax {
  /** The query as DuckDB read it. It differs from what was written only in the `$` of a table. */
  text: string;
  root: Node;
  /** The tables that were written `$name`, each with that name. */
  parameterTables: Map<Node, string>;
}

/** Calls `visit` for each node directly below this one. */
export function eachChild(node: object, visit: (child: Node) => void): void {
  for (const value of Object.values(node)) {
    if (Array.isArray(value)) eachChild(value, visit);
    else if (typeof value === 'object' && value !== null) visit(value);
  }
}

export function nodesOf(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) eachChild(node, (child) => nodes.push(child));
  return nodes;
}

export const argumentsOf = (node: Node): Node[] => node.arguments?.map(({ expression }) => expression) ?? [];

const LIKE = /^!?~~\*?$|^i?like_escape$/;

export const isLike = (node: Node): boolean => node.class === 'FUNCTION' && LIKE.test(node.function_name!);

/** Whether the function takes a date, as far as its name tells. */
export const takesDate = (node: Node): boolean =>
  /^(?:date|day|week|month|quarter|year|iso|last_day|strftime|hour|minute|epoch)/.test(node.function_name ?? '');

/** What the node compares with each other; nothing if it is no comparison. */
export function operandsOf(node: Node): Node[] {
  if (node.class === 'COMPARISON') return [node.left!, node.right!];
  if (node.class === 'BETWEEN') return [node.input!, node.lower!, node.upper!];
  if (node.type === 'COMPARE_IN') return node.children!;
  if (node.subquery_type === 'ANY') return [node.child!];
  return isLike(node) ? argumentsOf(node).slice(0, 1) : [];
}

interface Serialized {
  error: boolean;
  error_type?: string;
  error_message: string;
  location?: string;
  statements?: { node: Node }[];
}

const MAX_QUERY_BYTES = 200_000;

async function serialize(database: Database, text: string): Promise<Serialized> {
  const [[json]] = await database.run(
    'SELECT json_serialize_sql($text::VARCHAR, skip_null := true, skip_empty := true, skip_default := true)',
    { text: { value: text, type: VARCHAR } },
  );
  return JSON.parse(String(json));
}

/** Parses one SELECT. Throws a `DatabaseError` for bad syntax. */
export async function parse(database: Database, query: string): Promise<Syntax> {
  const bytes = Buffer.from(query);
  if (bytes.length > MAX_QUERY_BYTES) {
    throw new StepwellError(
      'bad-query',
      `The query is longer than ${MAX_QUERY_BYTES / 1000} KB. Put long lists in a file.`,
    );
  }
  const blanked = new Map<number, DatabaseError>();
  const reserved = new Set<number>();
  for (;;) {
    const { error, error_type, error_message, location, statements = [] } = await serialize(database, String(bytes));
    if (error && error_type === 'parser') {
      const failure = new DatabaseError({ exception_type: 'Parser', exception_message: error_message, location });
      // SQL has no parameters for tables, so `from $orders` stops the parser at the `$`.
      const at = location ? JSON.parse(location)[0] : -1;
      if (bytes[at] === 0x24) {
        bytes[at] = 0x20;
        blanked.set(at + 1, failure);
      } else if (blanked.has(at) && !reserved.has(at)) {
        // The name is a reserved word, such as `in`, so the table becomes `_in`.
        bytes[at - 1] = 0x5f;
        blanked.set(at - 1, blanked.get(at)!).delete(at);
        reserved.add(at - 1);
      } else throw failure;
      continue;
    }
    if (statements.length !== 1) {
      const advice = /\bpivot\b/i.test(query)
        ? "A PIVOT must list its values, as in ON region IN ('North', 'South')."
        : 'Use WITH for steps in between; the step itself writes the result.';
      throw new StepwellError('bad-query', `The query must be one SELECT. ${advice}`);
    }
    const root = statements[0].node;
    const parameterTables = new Map(
      nodesOf(root)
        .filter((node) => node.type === 'BASE_TABLE' && blanked.delete(node.query_location!))
        .map((node) => [node, node.table_name!.slice(reserved.has(node.query_location!) ? 1 : 0)]),
    );
    if (blanked.size > 0) throw [...blanked.values()][0];
    return { text: String(bytes), root, parameterTables };
  }
}

export async function unparse(database: Database, root: Node): Promise<string> {
  const value = JSON.stringify({ error: false, statements: [{ node: root }] });
  const [[text]] = await database.run('SELECT json_deserialize_sql($json::JSON)', { json: { value, type: VARCHAR } });
  return String(text);
}
