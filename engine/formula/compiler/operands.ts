import { StepwellError } from '../../errors.ts';
import type { Columns, Spelling } from '../../rows/columns.ts';
import type { Row, Speller } from '../../rows/row.ts';
import { formulaError, type Node } from '../syntax/tree.ts';
import { bytesAreKey, dateInBytes, numberInBytes } from '../values/bytes.ts';
import { fold } from '../values/comparison.ts';
import {
  Cell,
  isBlank,
  MadeTextReader,
  TextReader,
  toAmount,
  toBoolean,
  toDate,
  toNumber,
  toText,
  type Value,
} from '../values/value.ts';
import type { Program } from './program.ts';
import type { Spellings } from './spellings.ts';

/** What code is asked to give. An `amount` is a number or a date, and `any` is a `Value`. */
export type Wanted = 'number' | 'date' | 'amount' | 'text' | 'boolean' | 'any';

/** What is known of a value before the first row. `null` is always blank. */
export type Type = Wanted | 'null';

/** A part of a formula, checked, that can write its code for the type that its user wants. */
export interface Operand {
  readonly node: Node;
  readonly type: Type;
  as(wanted: Wanted): string;
  /** Its code is short and only reads, so it may be written more than once. */
  readonly simple?: true;
  /** Quoted text or a parameter. */
  readonly given?: Cell;
  /** The index of the input column that it is. */
  readonly column?: number;
  /** Code for whether it equals this folded text, where there is a faster way than making a string. */
  isKey?(key: string): string;
  /** Where its results are remembered: code for its value as `share` turned it when it was first kept. */
  sharedAs?(wanted: Wanted, share: (value: Value) => unknown): string;
}

const CONVERSIONS = { number: toNumber, date: toDate, amount: toAmount, boolean: toBoolean };
const NAMES = { number: 'a number', date: 'a date', amount: 'a number or a date', boolean: 'a condition' };

const bytesOf = (index: number): string => `bytes, row.start(${index}), row.end(${index})`;

function raise(error: Error): never {
  throw error;
}

const spelled = (value: Value, reader: TextReader): Value =>
  typeof value === 'string' ? new Cell(value, 'text', reader) : value;

/** The reader for each row. Nearly every row has the spelling of the one before. */
function readerByRow(speller: Speller, create: (spelling: Spelling) => TextReader): (row: Row) => TextReader {
  const readers = new WeakMap<Spelling, TextReader>();
  let last: TextReader | undefined;
  return (row) => {
    const spelling = speller(row);
    if (last?.spelling !== spelling) readers.set(spelling, (last = readers.get(spelling) ?? create(spelling)));
    return last;
  };
}

/** Makes operands for rows of one shape. */
export class Operands {
  readonly program: Program;
  readonly columns: Columns;
  /** Code for the reader of the rows' own spelling. */
  readonly reader: string;
  private readonly spellings: Spellings;
  private readonly onBytes: boolean;

  constructor(program: Program, columns: Columns, rows: 'bytes' | 'values', spellings: Spellings) {
    this.spellings = spellings;
    this.program = program;
    this.columns = columns;
    this.reader = program.constant(new TextReader(columns.spelling));
    this.onBytes = rows === 'bytes';
    if (this.onBytes) program.add('const bytes = row.bytes;');
  }

  computed(node: Node, type: Type, code: string): Operand {
    return { node, type, as: (wanted) => this.convert(node, type, code, wanted) };
  }

  constant(node: Node, type: Type, value: unknown): Operand {
    return { ...this.computed(node, type, this.program.constant(value)), simple: true };
  }

  /** For an operand that is used several times: `setUp` computes it once, and must come first in a comma expression. */
  shared(operand: Operand): { setUp: string; value: Operand } {
    if (operand.simple) return { setUp: '', value: operand };
    const variable = this.program.variable();
    return {
      setUp: `${variable} = ${operand.as('any')}, `,
      value: { ...this.computed(operand.node, operand.type, variable), simple: true },
    };
  }

  /** Code for the reader of the text that a part of a formula makes. */
  readerOf(node: Node): string {
    const spelling = this.spellings.of(node);
    if (typeof spelling !== 'function') return this.program.constant(new MadeTextReader(spelling));
    return this.program.call(
      readerByRow(spelling, (found) => new MadeTextReader(found)),
      'row',
    );
  }

  /** As `operand.as(wanted)`, but text keeps its spelling, for a function that takes values from several sources. */
  value(operand: Operand, wanted: Wanted = 'any'): string {
    const { type, given, column, node } = operand;
    const mayBeString = wanted === 'any' && (type === 'text' || type === 'any') && !given && column === undefined;
    return mayBeString ? this.program.call(spelled, operand.as('any'), this.readerOf(node)) : operand.as(wanted);
  }

  blank(operand: Operand): string {
    if (operand.given) return String(isBlank(operand.given));
    return operand.isKey?.('') ?? this.program.call(isBlank, operand.as('any'));
  }

  /** Code for the number or date that a cell plainly is, or for undefined; nothing if it has no bytes. */
  plainAmount({ column, given }: Operand): string | undefined {
    if (given) return this.program.constant(given.reader.plainNumber(given.text));
    return column === undefined || !this.hasBytes(column) ? undefined : `(${this.fromBytes(column, 'amount')})`;
  }

  given(node: Node, cell: Cell): Operand {
    const as = (wanted: Wanted): string => {
      if (wanted === 'any' || wanted === 'text') return this.program.constant(wanted === 'any' ? cell : cell.text);
      try {
        return this.program.constant(cell.reader[wanted](cell.text));
      } catch (error) {
        if (!(error instanceof StepwellError)) throw error;
        // No row is to blame. A parameter fails only when it is reached, as the formula may test it first.
        if (node.kind !== 'parameter') throw formulaError(error.message, node);
        return this.program.call(raise, this.program.constant(formulaError(error.message, node, error.code)));
      }
    };
    return { node, type: node.kind === 'text' ? 'text' : 'any', as, simple: true, given: cell };
  }

  column(node: Node, index: number): Operand {
    const { program } = this;
    const create = (spelling: Spelling): TextReader => new TextReader(spelling, this.columns.names[index]);
    const readerOf = readerByRow((row) => row.spelling(index), create);
    const cellOf = (row: Row): Cell => new Cell(row.text(index), row.kind(index), readerOf(row));
    const readerOfKind = (row: Row): TextReader =>
      row.kind(index) === 'text' ? readerOf(row) : readerOf(row).canonical;
    const as = (wanted: Wanted): string => {
      if (wanted === 'text') return `row.text(${index})`;
      if (wanted === 'any') return program.call(cellOf, 'row');
      const asText = `${program.call(readerOfKind, 'row')}.${wanted}(row.text(${index}))`;
      return this.hasBytes(index) && wanted !== 'boolean' ? `(${this.fromBytes(index, wanted)} ?? ${asText})` : asText;
    };
    const isKey = (key: string): string => {
      const asText = `(${program.call(fold, as('text'))} === ${program.constant(key)})`;
      if (!this.hasBytes(index) || /[^ -~]/.test(key)) return asText;
      const inBytes = `(${program.call(bytesAreKey, bytesOf(index), program.constant(Buffer.from(key)))} ?? ${asText})`;
      // Any sign may be the file's quote, which is doubled in an escaped cell.
      return /[^\w ]/.test(key) ? `(row.escaped(${index}) ? ${asText} : ${inBytes})` : inBytes;
    };
    return { node, type: 'any', as, isKey, simple: true, column: index };
  }

  hasBytes(index: number): boolean {
    return this.onBytes && (this.columns.kinds[index] ?? 'text') === 'text';
  }

  private fromBytes(index: number, wanted: 'number' | 'date' | 'amount'): string {
    const { program } = this;
    const { mark } = new TextReader(this.columns.spellingAt(index));
    const number = program.call(numberInBytes, bytesOf(index), program.constant(mark));
    const date = program.call(dateInBytes, bytesOf(index));
    return { number, date, amount: `${number} ?? ${date}` }[wanted];
  }

  private convert(node: Node, type: Type, code: string, wanted: Wanted): string {
    if (type === wanted || wanted === 'any') return code;
    if (type === 'null') return `(${code}, ${wanted === 'text' ? "''" : wanted === 'boolean' ? 'false' : 'null'})`;
    if (wanted === 'text') return this.program.call(toText, code);
    if (wanted === 'amount' && (type === 'number' || type === 'date')) return code;
    if (type === 'text' || type === 'any' || (type === 'amount' && wanted !== 'boolean')) {
      return this.program.call(CONVERSIONS[wanted], code, this.readerOf(node));
    }
    const hint =
      type === 'boolean'
        ? ' To count it, write if(condition, 1, 0).'
        : wanted === 'date'
          ? " Write a date in quotes: '2026-12-31'."
          : '';
    throw formulaError(`This is ${NAMES[type]}, and ${NAMES[wanted]} is needed.${hint}`, node);
  }
}
