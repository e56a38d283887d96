import { ValidationError } from '../../errors.ts';
import { Compiler } from '../../formula/compiler/compiler.ts';
import type { Operand } from '../../formula/compiler/operands.ts';
import type { Environment } from '../../formula/environment.ts';
import { formulaError, type Node, nodesOf, type SelectItem, textOfSpan } from '../../formula/syntax/tree.ts';
import { scaleOf, unitsOf } from '../../formula/values/decimal.ts';
import { kindOf, toText, type Value } from '../../formula/values/value.ts';
import { type CellKind, columnKey, Columns } from '../../rows/columns.ts';
import { ComputedRow, type Projection, SharedText } from '../../rows/computed-row.ts';
import type { Row } from '../../rows/row.ts';

export interface Rules {
  where: Node | undefined;
  check: Node | undefined;
  select: SelectItem[] | undefined;
}

/** The rules, compiled for one shape of row. */
export interface Plan {
  output: Columns;
  apply(row: Row): Row | null;
}

/** An output column: an input column's index, or a formula. */
interface Output {
  name: string;
  from: number | Operand;
}

export function formulasOf({ where, check, select = [] }: Rules): Node[] {
  return [where ?? [], check ?? [], select.flatMap((item) => (item.kind === 'one' ? item.formula : []))].flat();
}

/** A named item takes the place of the column of that name that `*` brings. */
function outputsOf(compiler: Compiler, rules: Rules, select: SelectItem[], input: Columns): Output[] {
  const used = new Set(
    formulasOf(rules).flatMap((formula) => nodesOf(formula, 'column').map(({ name }) => columnKey(name))),
  );
  const named = new Map<SelectItem, Output>();
  for (const item of select) {
    if (item.kind === 'all') continue;
    let operand = compiler.operand(item.formula);
    if (used.has(columnKey(item.name)) && input.indexOf(item.name) < 0) operand = compiler.name(item.name, operand);
    named.set(item, { name: item.name, from: operand.column ?? operand });
  }
  const replacing = new Map([...named.values()].map((output) => [input.indexOf(output.name), output]));
  const outputs = select.flatMap((item) => {
    if (item.kind === 'one') return named.get(item)!;
    const left = new Set(item.except.map((column) => compiler.columnIndex(column)));
    return input.names.flatMap((name, index) =>
      left.has(index) ? [] : (replacing.get(index) ?? { name, from: index }),
    );
  });
  if (outputs.length === 0 && select[0].kind === 'all' && select[0].except.length > 0) {
    throw formulaError('This leaves no column to write.', select[0].except[0]);
  }
  return [...new Set(outputs)];
}

function kindOfOutput({ from }: Output, input: Columns): CellKind | undefined {
  if (typeof from === 'number') return input.kinds[from];
  return from.type === 'number' || from.type === 'text' || from.type === 'boolean' ? from.type : undefined;
}

function shared(value: Value): number | SharedText {
  return typeof value === 'number' ? value : new SharedText(toText(value), kindOf(value));
}

const isShared = (value: Value | SharedText): value is SharedText => value?.constructor === SharedText;
const textEntry = (value: Value | SharedText): string | SharedText => (isShared(value) ? value : toText(value));
const kindEntry = (value: Value | SharedText): CellKind => (isShared(value) ? value.kind : kindOf(value));

/** The code of a computed value's two entries in `ComputedRow.values`. */
function entriesOf({ program }: Compiler, operand: Operand): string {
  const wanted = operand.type === 'text' ? 'text' : 'any';
  const code = operand.sharedAs?.(wanted, shared) ?? operand.as(wanted);
  if (wanted === 'text') return `${code}, 'text'`;
  const value = program.variable();
  const either = (test: string, ifNumber: (packed: number) => number, otherwise: typeof textEntry): string =>
    `typeof ${test} === 'number' ? ${program.call(ifNumber, value)} : ${program.call(otherwise, value)}`;
  return `${either(`(${value} = ${code})`, unitsOf, textEntry)}, ${either(value, scaleOf, kindEntry)}`;
}

function addSelect(compiler: Compiler, outputs: Output[], input: Columns): Columns {
  const { program } = compiler;
  const entries: string[] = [];
  const sources = Int32Array.from(outputs, ({ from }) =>
    typeof from === 'number' ? from : ~(2 * (entries.push(entriesOf(compiler, from)) - 1)),
  );
  const names = outputs.map(({ name }) => name);
  const kinds = outputs.map((output) => kindOfOutput(output, input));
  const spellings = outputs.map(({ from }) =>
    typeof from === 'number' ? undefined : compiler.spellings.of(from.node),
  );
  const projection: Projection = { columns: new Columns(names, input.spelling, kinds), sources, spellings };
  const values = entries.length > 0 ? `[${entries.join(', ')}]` : program.constant([]);
  program.add(`return new ${program.constant(ComputedRow)}(row, ${program.constant(projection)}, ${values});`);
  return projection.columns;
}

/** Each condition under `and` is checked by itself, so that a reject names the one that failed. */
function addCheck(compiler: Compiler, check: Node, input: Columns): void {
  for (const condition of check.kind === 'and' ? check.parts : [check]) {
    const indexes = new Set(nodesOf(condition, 'column').map(({ name }) => input.indexOf(name)));
    indexes.delete(-1);
    const fail = (row: Row): never => {
      const cells = [...indexes].map((index) => {
        const text = row.text(index);
        return `${input.names[index]} is ${text.trim() === '' ? 'blank' : `"${text.slice(0, 80)}"`}`;
      });
      const shown = textOfSpan(condition).replace(/\s+/g, ' ').slice(0, 200);
      throw new ValidationError(`The check "${shown}" failed${cells.length > 0 ? `: ${cells.join(', ')}` : ''}.`);
    };
    compiler.program.add(`if (!${compiler.operand(condition).as('boolean')}) ${compiler.program.call(fail, 'row')};`);
  }
}

export function compilePlan(rules: Rules, environment: Environment, input: Columns, rows: 'bytes' | 'values'): Plan {
  const { where, check, select } = rules;
  const compiler = new Compiler(environment, input, rows);
  const outputs = select && outputsOf(compiler, rules, select, input);
  if (where) compiler.program.add(`if (!${compiler.operand(where).as('boolean')}) return null;`);
  if (check) addCheck(compiler, check, input);
  const untouched =
    !outputs ||
    (outputs.length === input.names.length &&
      outputs.every(({ name, from }, at) => from === at && name === input.names[at]));
  if (untouched) compiler.program.add('return row;');
  return { output: untouched ? input : addSelect(compiler, outputs, input), apply: compiler.program.build() };
}
