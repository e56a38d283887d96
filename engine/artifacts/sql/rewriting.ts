import { BIGINT, DATE, DECIMAL, decimalValue, dateValue, TIMESTAMP, timestampValue, VARCHAR } from '@duckdb/node-api';
import { columnKey } from '../../rows/columns.ts';
import { readDate } from '../../rows/dates.ts';
import { readNumber } from '../../rows/numbers.ts';
import { parameterValue } from '../parameter-value.ts';
import { keyOfReference } from './column-usage.ts';
import { type Bindings, quoteText } from './database.ts';
import { eachChild, isLike, type Node, nodesOf, operandsOf, takesDate } from './syntax.ts';

// A query means what the same words mean in a formula: text compares without regard to case, outer spaces and Unicode
// form, a blank differs from every value, and a parameter takes the type of what it is compared with.

/** SQL for a text without its outer spaces. */
export const trimmed = (sql: string): string => `trim(${sql}, ' \t\r\n\u00a0\u2009\u202f\u3000\ufeff')`;

/** The statements that set a database up for rewritten queries. `clock` is what `now()` gives on every attempt. */
export function preamble(clock: number): string {
  const local = new Date(clock).toISOString().slice(0, 19);
  const now = `TIMESTAMP ${quoteText(local)}`;
  // The 15 digits of a double are the decimal value that was meant: 2.01 / 2 is 1.005, which rounds up.
  const decimal = `CASE WHEN typeof(x) IN ('DOUBLE', 'FLOAT') THEN printf('%.15g', x::DOUBLE)::DECIMAL(38,16) ELSE x::DECIMAL(38,16) END`;
  // A value whose type is text if x is text, and else that of `typed`; BOOLEAN holds the place of text on the way.
  // Overloading a macro by type would be plainer, but DuckDB picks the wrong overload for an aggregate.
  const textOrTyped =
    'replace_type(replace_type(replace_type(NULL::VARCHAR, x, true), NULL::VARCHAR, typed), true, NULL::VARCHAR)';
  const macros = [
    `unpadded(x) AS CASE WHEN typeof(x) = 'VARCHAR' THEN cast_to_type(${trimmed('x::VARCHAR')}, x) ELSE x END`,
    `is_blank(x) AS coalesce(${trimmed('x::VARCHAR')}, '') = ''`,
    `typed_like(x, written, typed) AS cast_to_type(CASE WHEN typeof(x) = 'VARCHAR' THEN written ELSE typed::VARCHAR END, ${textOrTyped})`,
    "exact(a, b) AS encode(coalesce(a::VARCHAR, '')) = encode(coalesce(b::VARCHAR, ''))",
    `round(x, places) AS system.main.round(${decimal}, places::INTEGER), (x) AS system.main.round(x)`,
    ...['now', 'get_current_timestamp', 'current_localtimestamp'].map((name) => `${name}() AS ${now}`),
    ...['today', '"current_date"'].map((name) => `${name}() AS ${now}::DATE`),
  ];
  return [
    "SET default_collation = 'nocase.nfc'",
    'SET ieee_floating_point_ops = false',
    'SELECT setseed(0)',
    ...macros.map((macro) => `CREATE TEMP MACRO ${macro}`),
  ].join('; ');
}

const CASELESS: Record<string, string> = { '~~': '~~*', '!~~': '~~*', '!~~*': '~~*', like_escape: 'ilike_escape' };
const TAKES_NUMBERS =
  /^(?:[-+*/%^]|\/\/|\*\*|abs|round|floor|ceil|ceiling|greatest|least|nullif|pow|power|list_value)$/;

function call(name: string, ...parts: Node[]): Node {
  const list = parts.map((expression) => ({ expression }));
  return {
    class: 'FUNCTION',
    type: 'FUNCTION',
    function_name: name,
    qualified_name: { path: [name] },
    arguments: list,
    order_bys: { type: 'ORDER_MODIFIER' },
  };
}

function isNotTrue(left: Node): Node {
  const right = { class: 'CONSTANT', type: 'VALUE_CONSTANT', literal: { kind: 'BOOLEAN', text: 'true' } };
  return { class: 'COMPARISON', type: 'COMPARE_DISTINCT_FROM', left, right };
}

/** Puts something that is built from a node in its place. */
function replace(node: Node, build: (old: Node) => Node): void {
  const { alias, ...old } = node;
  for (const key of Object.keys(old)) Reflect.deleteProperty(node, key);
  Object.assign(node, build(old), alias && { alias });
}

const isEmptyText = ({ literal }: Node): boolean => literal?.kind === 'STRING' && !literal.text?.trim();

/** A value that has no type until it is compared. DuckDB would round a quoted `'2.5'` to the type of the other side. */
const isOpenValue = ({ identifier, literal }: Node): boolean =>
  identifier !== undefined || (literal?.kind === 'STRING' && /^-?\d*\.\d+$/.test(literal.text ?? ''));

function numberBinding(number: string | undefined): Bindings[string] | undefined {
  if (number === undefined) return undefined;
  const [whole, fraction = ''] = number.split('.');
  const digits = whole.replace('-', '').length + fraction.length;
  if (digits > 38) return undefined;
  const units = BigInt(whole + fraction);
  if (!fraction && digits <= 18) return { value: units, type: BIGINT };
  return { value: decimalValue(units, digits, fraction.length), type: DECIMAL(digits, fraction.length) };
}

function dateBinding(date: string | undefined): Bindings[string] | undefined {
  if (date === undefined) return undefined;
  if (date.length === 10) return { value: dateValue(Date.parse(date) / 86_400_000), type: DATE };
  const micros = BigInt(Date.parse(`${date.slice(0, 19)}Z`)) * 1000n + BigInt(date.slice(20, 26).padEnd(6, '0'));
  return { value: timestampValue(micros), type: TIMESTAMP };
}

export interface Surroundings {
  parameters: Readonly<Record<string, string>>;
  dateFormat: string | undefined;
  /** Both take a column's key. */
  isPadded(key: string): boolean;
  nameOf(key: string): string | undefined;
}

/** Rewrites a syntax tree in place, and collects the values to bind to it. */
export class Rewriting {
  readonly bindings: Bindings = {};

  constructor(
    root: Node,
    private readonly surroundings: Surroundings,
  ) {
    for (const { select_list = [] } of nodesOf(root)) {
      // A column is headed as the query spells it, however this week's file does.
      for (const item of select_list) item.alias ??= item.identifier ?? item.column_names?.at(-1);
    }
    this.visit(root, {});
  }

  private visit(node: Node, parent: Node): void {
    if (node.class === 'PARAMETER') return this.bindAlone(node, parent);
    const operands = operandsOf(node);
    const subject = operands.find((operand) => !isOpenValue(operand));
    const compared = subject ? operands.filter(isOpenValue) : [];
    eachChild(
      node,
      (child) => compared.includes(child) || this.visit(child, node.class ? node : node.select_list ? {} : parent),
    );
    if (node.class === 'COLUMN_REF') this.respell(node);
    for (const value of compared) this.bindCompared(value, subject!);
    for (const operand of [...operands, ...(node.partitions ?? [])]) this.unpad(operand);
    this.unpadOrders(node);
    this.keepBlanks(node);
  }

  /** DuckDB overlooks the case of ASCII letters only. */
  private respell(node: Node): void {
    const written = node.column_names!.at(-1)!;
    const name = this.surroundings.nameOf(columnKey(written));
    if (name && /[^ -~]|^ | $/.test(written + name)) node.column_names!.splice(-1, 1, name);
  }

  /** Within an expression, a name would mean the input's column, so a name from the result gives way to its source. */
  private unpadOrders({ select_list, modifiers = [] }: Node): void {
    for (const { expression: order } of select_list ? modifiers.flatMap(({ orders = [] }) => orders) : []) {
      if (order.class !== 'COLUMN_REF' || !this.surroundings.isPadded(keyOfReference(order))) continue;
      const isBare = order.column_names!.length === 1;
      const item = select_list!.find(({ alias }) => isBare && alias && columnKey(alias) === keyOfReference(order));
      if (item) replace(order, () => ({ ...structuredClone(item), alias: undefined }));
      this.unpad(order);
    }
  }

  private unpad(operand: Node): void {
    if (operand.literal?.kind === 'STRING') operand.literal.text = operand.literal.text?.trim();
    const isPadded = (node: Node): boolean =>
      node.class === 'COLUMN_REF' && this.surroundings.isPadded(keyOfReference(node));
    if (nodesOf(operand).some(isPadded)) replace(operand, (old) => call('unpadded', old));
  }

  private keepBlanks(node: Node): void {
    const unequal = node.type === 'COMPARE_NOTEQUAL';
    if ((unequal || node.type === 'COMPARE_EQUAL') && [node.left!, node.right!].some(isEmptyText)) {
      const blank = call('is_blank', isEmptyText(node.right!) ? node.left! : node.right!);
      replace(node, () => (unequal ? isNotTrue(blank) : blank));
    } else if (unequal) node.type = 'COMPARE_DISTINCT_FROM';
    else if (node.type === 'OPERATOR_NOT') replace(node, (old) => isNotTrue(old.children![0]));
    else if (isLike(node)) {
      const negated = node.function_name!.startsWith('!');
      node.function_name = CASELESS[node.function_name!] ?? node.function_name!;
      node.qualified_name = { path: [node.function_name] };
      if (negated) replace(node, isNotTrue);
    }
  }

  private bound(name: string, binding: Bindings[string]): Node {
    const identifier = `p${Object.keys(this.bindings).length + 1}_${name.replace(/\W/g, '')}`;
    this.bindings[identifier] = binding;
    return { class: 'PARAMETER', type: 'VALUE_PARAMETER', identifier };
  }

  private typedBinding(text: string): Bindings[string] | undefined {
    const { dateFormat } = this.surroundings;
    return numberBinding(readNumber(text, {})) ?? dateBinding(readDate(text, { dateFormat }));
  }

  private bindCompared(value: Node, subject: Node): void {
    const name = value.identifier ?? 'text';
    const text = value.literal?.text ?? parameterValue(this.surroundings.parameters, name).trim();
    const typed = this.typedBinding(text);
    const written = this.bound(name, { value: text || null, type: VARCHAR });
    replace(value, () =>
      typed ? call('typed_like', structuredClone(subject), written, this.bound(name, typed)) : written,
    );
  }

  /** With nothing to go by but the function that takes it, a value that would lose its spelling stays text. */
  private bindAlone(parameter: Node, parent: Node): void {
    const name = parameter.identifier!;
    const text = parameterValue(this.surroundings.parameters, name);
    const computes = TAKES_NUMBERS.test(parent.function_name ?? '');
    let typed: Bindings[string] | undefined;
    if (computes || takesDate(parent)) typed = this.typedBinding(text);
    else if (parent.class !== 'FUNCTION' && parent.class !== 'CAST') {
      typed = [readNumber(text, {}), readDate(text, {})].includes(text) ? this.typedBinding(text) : undefined;
    }
    replace(parameter, () => this.bound(name, typed ?? { value: text || null, type: VARCHAR }));
  }
}

/** The values for a query as it was written. Fails if a parameter is not set. */
export function textBindings(names: readonly string[], parameters: Surroundings['parameters']): Bindings {
  return Object.fromEntries(names.map((name) => [name, { value: parameterValue(parameters, name), type: VARCHAR }]));
}
