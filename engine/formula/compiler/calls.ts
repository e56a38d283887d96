import { basename } from 'node:path';
import { ValidationError } from '../../errors.ts';
import type { Row } from '../../rows/row.ts';
import type { Environment } from '../environment.ts';
import { type ArgumentType, findFunction } from '../signatures.ts';
import { beforeRows, type NodeOf } from '../syntax/tree.ts';
import { meaningsOf } from '../values/comparison.ts';
import { fromWhole, isDecimal, toWhole } from '../values/decimal.ts';
import { Moment } from '../values/moment.ts';
import { cellOf, limitedText, type TextReader, type Value } from '../values/value.ts';
import { coalesce, extreme, ifError, nullIf } from './choices.ts';
import type { Operand, Operands } from './operands.ts';

type Call = NodeOf<'call'>;

const BLANKS: Partial<Record<ArgumentType, string>> = { text: "''", boolean: 'false' };

export function wholeOf({ program }: Operands, operand: Operand): string {
  const { node } = operand;
  const literal = node.kind === 'number' && /^\d{1,9}$/.test(node.digits);
  return literal ? program.constant(Number(node.digits)) : program.call(toWhole, operand.as('number'));
}

/** A function of a library. A blank number or date among its arguments gives a blank. */
function libraryCall(operands: Operands, environment: Environment, node: Call, parts: Operand[]): Operand {
  const { program } = operands;
  const { takes, gives } = findFunction(node.name)!;
  const implementation = environment.implementation(node.name);
  beforeRows(node, () => implementation.check?.(...parts.map(({ given }) => given?.text)));
  const setUps: string[] = [];
  const blanks: string[] = [];
  const values = parts.map((part, index) => {
    const type = takes[Math.min(index, takes.length - 1)];
    const code = type === 'whole' ? wholeOf(operands, part) : part.as(type);
    if (type === 'text') return code;
    const variable = program.variable();
    setUps.push(`${variable} = ${code}, `);
    blanks.push(`${variable} === null`);
    return variable;
  });
  const call = program.call(implementation, ...values);
  const result = gives === 'whole' ? program.call(fromWhole, call) : call;
  const guarded = blanks.length > 0 ? `${blanks.join(' || ')} ? ${BLANKS[gives] ?? 'null'} : ${result}` : result;
  return operands.computed(node, gives === 'whole' ? 'number' : gives, `(${setUps.join('')}${guarded})`);
}

function reject(reason: string): never {
  throw new ValidationError(reason);
}

function isNumber(value: Value, reader: TextReader): boolean {
  return meaningsOf(cellOf(value, reader)).some(isDecimal);
}

function isDate(value: Value, reader: TextReader): boolean {
  const cell = cellOf(value, reader);
  return Boolean(cell.reader.tryDate(cell.text)) || meaningsOf(cell)[0] instanceof Moment;
}

const sourcePath = (row: Row): string => row.origin()?.file ?? '';

function sourceLine(row: Row): Value {
  const origin = row.origin();
  return origin && fromWhole(origin.line);
}

function lookupCall(operands: Operands, environment: Environment, node: Call, parts: Operand[]): Operand {
  const { program, reader } = operands;
  const [, , key, , otherwise] = parts;
  const lookup = program.constant(environment.lookup(node));
  const { setUp, value } = operands.shared(key);
  const missing = otherwise?.as('any') ?? `${lookup}.refuse(${value.as('text')})`;
  const found = `${lookup}.byText(${value.as('text')}) ?? ${lookup}.byMeaning(${operands.value(value)}, ${reader})`;
  return operands.computed(node, 'any', `(${setUp}${found} ?? ${missing})`);
}

export function callOf(operands: Operands, environment: Environment, node: Call, parts: Operand[]): Operand {
  const { program, reader } = operands;
  const [first] = parts;
  switch (node.name) {
    case 'coalesce':
      return coalesce(operands, node, parts);
    case 'nullif':
      return nullIf(operands, node, parts);
    case 'if_error':
      return ifError(operands, node, parts);
    case 'least':
    case 'greatest':
      return extreme(operands, node, parts, node.name === 'least' ? -1 : 1);
    case 'reject':
      return operands.computed(node, 'null', program.call(reject, first.as('text')));
    case 'concat':
      return operands.computed(
        node,
        'text',
        program.call(limitedText, parts.map((part) => part.as('text')).join(' + ')),
      );
    case 'text':
    case 'boolean':
      return operands.computed(node, node.name, first.as(node.name));
    case 'is_blank':
      return operands.computed(node, 'boolean', operands.blank(first));
    case 'is_number':
    case 'is_date':
      return operands.computed(
        node,
        'boolean',
        program.call(node.name === 'is_date' ? isDate : isNumber, operands.value(first), reader),
      );
    case 'lookup':
      return lookupCall(operands, environment, node, parts);
    case 'now':
      return operands.constant(node, 'date', environment.now);
    case 'today':
      return operands.constant(node, 'date', environment.now.at(-1));
    case 'source_file':
      return operands.computed(node, 'text', program.call(basename, program.call(sourcePath, 'row')));
    case 'source_path':
      return operands.computed(node, 'text', program.call(sourcePath, 'row'));
    case 'source_line':
      return operands.computed(node, 'number', program.call(sourceLine, 'row'));
    default:
      return libraryCall(operands, environment, node, parts);
  }
}
