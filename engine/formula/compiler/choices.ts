import { DataError } from '../../errors.ts';
import type { Node } from '../syntax/tree.ts';
import { orderValues } from '../values/comparison.ts';
import { isBlank, type TextReader, type Value } from '../values/value.ts';
import { comparison } from './comparisons.ts';
import type { Operand, Operands, Type, Wanted } from './operands.ts';

// Formulas that give one of several values. The type that is wanted passes down to each of them.

function commonType(results: Operand[]): Type {
  const types = new Set(results.map(({ type }) => type));
  if (types.size > 1 && !types.has('text') && !types.has('boolean')) types.delete('null');
  return types.size === 1 ? [...types][0] : 'any';
}

/** Quoted text stays a Cell until it is used, but an operand whose type is text must give a string. */
function choice(node: Node, results: Operand[], code: (wanted: Wanted) => string): Operand {
  const type = commonType(results);
  return { node, type, as: (wanted) => code(wanted === 'any' && type === 'text' ? type : wanted) };
}

/** The result after the first test that holds. It is flat, so that no number of branches overflows V8's parser. */
function firstThatHolds(operands: Operands, node: Node, tests: string[], results: Operand[], setUp = ''): Operand {
  return choice(node, results, (wanted) => {
    const chosen = operands.program.variable();
    const branches = results.map(
      (result, index) => `(${tests[index] ?? 'true'} && (${chosen} = ${result.as(wanted)}, true))`,
    );
    return `(${setUp}${branches.join(' || ')}, ${chosen})`;
  });
}

export function caseOf(operands: Operands, node: Node, parts: Operand[]): Operand {
  const subject = node.kind === 'switch' ? operands.shared(parts[0]) : undefined;
  const pairs = parts.slice(subject ? 1 : 0, -1);
  const tests = pairs
    .filter((_, index) => index % 2 === 0)
    .map((test) => (subject ? comparison(operands, '=', subject.value, test) : test.as('boolean')));
  const results = [...pairs.filter((_, index) => index % 2 === 1), parts.at(-1)!];
  return firstThatHolds(operands, node, tests, results, subject?.setUp);
}

export function coalesce(operands: Operands, node: Node, parts: Operand[]): Operand {
  const tried = parts.slice(0, -1).map((part) => operands.shared(part));
  const tests = tried.map(({ setUp, value }) => `(${setUp}!${operands.blank(value)})`);
  return firstThatHolds(operands, node, tests, [...tried.map(({ value }) => value), parts.at(-1)!]);
}

export function nullIf(operands: Operands, node: Node, [first, other]: Operand[]): Operand {
  const { setUp, value } = operands.shared(first);
  const results = [operands.constant(node, 'null', null), value];
  return firstThatHolds(operands, node, [comparison(operands, '=', value, other)], results, setUp);
}

function attempt(value: () => unknown, otherwise: () => unknown): unknown {
  try {
    return value();
  } catch (error) {
    if (error instanceof DataError) return otherwise();
    throw error;
  }
}

export function ifError({ program }: Operands, node: Node, parts: Operand[]): Operand {
  return choice(node, parts, (wanted) => program.call(attempt, ...parts.map((part) => `() => ${part.as(wanted)}`)));
}

function extremeOf(direction: number, reader: TextReader, ...values: Value[]): Value {
  let best: Value = null;
  for (const value of values) {
    if (!isBlank(value) && (best === null || orderValues(value, best, reader) * direction > 0)) best = value;
  }
  return best;
}

export function extreme(operands: Operands, node: Node, parts: Operand[], direction: 1 | -1): Operand {
  const type = (['date', 'number'] as const).find((known) => parts.some((part) => part.type === known)) ?? 'any';
  const values = parts.map((part) => operands.value(part, type));
  return operands.computed(node, type, operands.program.call(extremeOf, String(direction), operands.reader, ...values));
}
