import { columnKey, Columns } from '../../rows/columns.ts';
import { readNumber } from '../../rows/numbers.ts';
import type { Row } from '../../rows/row.ts';
import { didYouMean } from '../../suggestion.ts';
import type { Environment } from '../environment.ts';
import { findFunction } from '../signatures.ts';
import { beforeRows, formulaError, type Node, type NodeOf } from '../syntax/tree.ts';
import { decimalOf, divide, multiply, negate, roundQuotient } from '../values/decimal.ts';
import { minus, plus } from '../values/sums.ts';
import { Cell, GivenTextReader } from '../values/value.ts';
import { callOf, wholeOf } from './calls.ts';
import { caseOf } from './choices.ts';
import { between, comparison, like, membership } from './comparisons.ts';
import { type Operand, Operands } from './operands.ts';
import { Program } from './program.ts';
import { Reuse } from './reuse.ts';
import { Spellings } from './spellings.ts';

const QUOTED = new GivenTextReader();
const MAX_LISTED_COLUMNS = 30;

/** Checks formulas against one shape of row, and writes their code into one program. */
export class Compiler {
  readonly program = new Program();
  readonly spellings: Spellings;
  private readonly operands: Operands;
  private readonly reuse: Reuse;
  private readonly environment: Environment;
  private readonly named = new Map<string, Operand>();

  constructor(environment: Environment, columns: Columns, rows: 'bytes' | 'values') {
    this.environment = environment;
    this.spellings = new Spellings(environment, columns, rows);
    this.operands = new Operands(this.program, columns, rows, this.spellings);
    this.reuse = new Reuse(this.operands);
  }

  /** Lets later formulas use a result by a name that no input column has. It is computed once, when first needed. */
  name(name: string, operand: Operand): Operand {
    let named = operand;
    if (!operand.simple) {
      const [value, compute] = [this.program.variable(), this.program.variable()];
      this.program.add(`${compute} = () => ${operand.as('any')};`);
      const code = `(${value} === undefined ? (${value} = ${compute}()) : ${value})`;
      named = { ...this.operands.computed(operand.node, operand.type, code), simple: true };
    }
    this.named.set(columnKey(name), named);
    return named;
  }

  columnIndex(node: NodeOf<'column'>): number {
    const index = this.operands.columns.indexOf(node.name);
    if (index >= 0) return index;
    const { names } = this.operands.columns;
    const listed = names.slice(0, MAX_LISTED_COLUMNS).join(', ') + (names.length > MAX_LISTED_COLUMNS ? ', …' : '');
    const hint =
      didYouMean(node.name, [...names, ...this.named.keys()]) ||
      (findFunction(node.name.toLowerCase())?.most === 0 && ` For the function, write ${node.name}().`) ||
      (names.length > 0 ? ` The columns are ${listed}.` : '');
    const quotes = node.source.text[node.start] === '"' ? ` For text, use single quotes: '${node.name}'.` : '';
    throw formulaError(`There is no column "${node.name}".${hint}${quotes}`, node, 'missing-column');
  }

  operand(node: Node): Operand {
    const operand = this.reuse.operand(node, () => this.build(node));
    this.spellings.note(node, operand);
    return operand;
  }

  private build(node: Node): Operand {
    const { operands, program } = this;
    const condition = (code: string): Operand => operands.computed(node, 'boolean', code);
    const parts = (): Operand[] => node.parts.map((part) => this.operand(part));
    switch (node.kind) {
      case 'number':
        return this.number(node);
      case 'text':
        return operands.given(node, new Cell(node.value, 'text', QUOTED));
      case 'boolean':
        return operands.constant(node, 'boolean', node.value);
      case 'null':
        return operands.constant(node, 'null', null);
      case 'parameter':
        return operands.given(node, this.environment.parameter(node));
      case 'column':
        return this.column(node);
      case 'and':
      case 'or':
        return condition(
          `(${parts()
            .map((part) => part.as('boolean'))
            .join(node.kind === 'and' ? ' && ' : ' || ')})`,
        );
      case 'not':
        return condition(`(!${parts()[0].as('boolean')})`);
      case 'comparison':
        return condition(comparison(operands, node.operator, ...(parts() as [Operand, Operand])));
      case 'in': {
        const [subject, ...members] = parts();
        return condition(membership(operands, subject, members));
      }
      case 'between':
        return condition(between(operands, parts()));
      case 'like':
        return condition(like(operands, parts()));
      case 'negate':
        return operands.computed(node, 'number', program.call(negate, parts()[0].as('number')));
      case 'arithmetic':
        return this.arithmetic(node, parts());
      case 'case':
      case 'switch':
        return caseOf(operands, node, parts());
      case 'call':
        return this.roundedQuotient(node) ?? callOf(operands, this.environment, node, parts());
    }
  }

  private number(node: NodeOf<'number'>): Operand {
    const canonical = readNumber(node.digits, { decimalMark: '.' });
    if (canonical === undefined) throw formulaError('This number has too many digits.', node);
    return this.operands.constant(node, 'number', decimalOf(canonical));
  }

  private column(node: NodeOf<'column'>): Operand {
    const named = this.operands.columns.indexOf(node.name) < 0 && this.named.get(columnKey(node.name));
    return named || this.operands.column(node, this.columnIndex(node));
  }

  private arithmetic(node: NodeOf<'arithmetic'>, parts: Operand[]): Operand {
    const { operands, program } = this;
    const helper = { '+': plus, '-': minus, '*': multiply, '/': divide }[node.operator];
    if (helper === multiply || helper === divide || parts.every(({ type }) => type === 'number')) {
      return operands.computed(node, 'number', program.call(helper, ...parts.map((part) => part.as('number'))));
    }
    // A blank number is zero, but a blank date makes the result blank.
    const blanks: string[] = [];
    const amounts = parts.map((part) => {
      const kind = part.column === undefined ? part.type : operands.columns.kinds[part.column];
      if (kind === 'number') return `(${part.as('amount')} ?? 0)`;
      if (kind !== 'date' && kind !== 'datetime') return part.as('amount');
      const date = program.variable();
      blanks.push(`(${date} = ${part.as('amount')}) === null ? null : `);
      return date;
    });
    return operands.computed(node, 'amount', `(${blanks.join('')}${program.call(helper, ...amounts)})`);
  }

  private roundedQuotient(node: NodeOf<'call'>): Operand | undefined {
    const [quotient, places] = node.parts;
    if (node.name !== 'round' || quotient.kind !== 'arithmetic' || quotient.operator !== '/') return undefined;
    const [a, b] = quotient.parts.map((part) => this.operand(part).as('number'));
    const placesCode = places ? wholeOf(this.operands, this.operand(places)) : '0';
    return this.operands.computed(node, 'number', this.program.call(roundQuotient, a, b, placesCode));
  }
}

/** One formula as a function that gives its text. */
export function compileText(environment: Environment, formula: Node, columns: Columns): (row: Row) => string {
  const compiler = new Compiler(environment, columns, 'values');
  compiler.program.add(`return ${compiler.operand(formula).as('text')};`);
  return compiler.program.build();
}

/** The text of a formula that uses no row. */
export function fixedText(environment: Environment, formula: Node): string {
  return beforeRows(formula, () => compileText(environment, formula, new Columns([]))(undefined as never));
}
