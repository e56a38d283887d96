import { remembering } from '../functions/library.ts';
import { beforeRows, type Comparator } from '../syntax/tree.ts';
import {
  equalDates,
  equalNumbers,
  equalTexts,
  equalValues,
  fold,
  keysOf,
  meaningsOf,
  orderDates,
  orderNumbers,
  orderTexts,
  orderValues,
} from '../values/comparison.ts';
import { likeTest } from '../values/like.ts';
import { Moment } from '../values/moment.ts';
import { isBlank } from '../values/value.ts';
import type { Operand, Operands, Wanted } from './operands.ts';

// Chooses, before the first row, the cheapest comparison that gives what `equalValues` and `orderValues` would.

const MAX_KEYS_IN_TURN = 6;

const isAlwaysBlank = ({ type, given }: Operand): boolean => type === 'null' || (given !== undefined && isBlank(given));
const isLoose = ({ type }: Operand): boolean => type === 'text' || type === 'any';
const isVerbatim = ({ node }: Operand): boolean => node.kind === 'call' && node.name === 'text';

/** The type that one of two operands forces on both, if either does. */
function forcedType(a: Operand, b: Operand): Wanted | undefined {
  if (a.type === 'amount' || b.type === 'amount') return 'amount';
  return (['date', 'number'] as const).find((type) => a.type === type || b.type === type);
}

/** The folded text of a given operand, if `other` is to be compared with it as text. Only a quoted date is not text. */
function keyFor(operand: Operand, other: Operand): string | undefined {
  const { given, node } = operand;
  if (!given || !isLoose(other)) return undefined;
  const meanings = meaningsOf(given);
  const date = meanings.length === 1 && meanings[0] instanceof Moment;
  const asText = node.kind === 'parameter' ? keysOf(given).length === 0 : !date;
  return asText || isVerbatim(other) ? fold(given.text) : undefined;
}

function equal(operands: Operands, a: Operand, b: Operand): string {
  const { program, reader } = operands;
  for (const [one, other] of [
    [a, b],
    [b, a],
  ]) {
    if (isAlwaysBlank(one)) return `(${one.as('any')}, ${operands.blank(other)})`;
    const key = keyFor(one, other);
    if (key === undefined) continue;
    return other.isKey?.(key) ?? `(${program.call(fold, other.as('text'))} === ${program.constant(key)})`;
  }
  const forced = forcedType(a, b);
  if (forced === 'number') return program.call(equalNumbers, a.as(forced), b.as(forced));
  if (forced === 'date') return program.call(equalDates, a.as(forced), b.as(forced));
  if (isLoose(a) && isLoose(b) && [a, b].some(({ type }) => type === 'text') && !a.given && !b.given) {
    return program.call(equalTexts, a.as('text'), b.as('text'));
  }
  const general = program.call(equalValues, operands.value(a, forced), operands.value(b, forced), reader);
  const plain = plainOrder(operands, a, b);
  // Equal numbers may still be different codes.
  return plain ? `(!${plain} && ${general})` : general;
}

/** What a given operand says of how to order it. A number of eight digits may also be a date, and counts as a number. */
function givenType({ given, node }: Operand): Wanted | undefined {
  if (!given || isBlank(given)) return undefined;
  const meanings = meaningsOf(given);
  if (meanings.length === 0) return node.kind === 'text' ? 'text' : undefined;
  return meanings[0] instanceof Moment ? 'date' : 'number';
}

function order(operands: Operands, a: Operand, b: Operand): string {
  const { program, reader } = operands;
  const loose = isLoose(a) && isLoose(b);
  const verbatim = isVerbatim(a) || isVerbatim(b);
  const type = !loose ? forcedType(a, b) : verbatim ? 'text' : (givenType(a) ?? givenType(b));
  if (type === 'number') return program.call(orderNumbers, a.as(type), b.as(type));
  if (type === 'date') return program.call(orderDates, a.as(type), b.as(type));
  if (type === 'text') return program.call(orderTexts, a.as(type), b.as(type));
  const general = program.call(orderValues, operands.value(a, type), operands.value(b, type), reader);
  const plain = plainOrder(operands, a, b);
  return plain ? `(${plain} ?? ${general})` : general;
}

/** Code for the order of two cells that are both plain numbers or both plain dates, and otherwise for undefined. */
function plainOrder(operands: Operands, a: Operand, b: Operand): string | undefined {
  const [left, right] = [operands.plainAmount(a), operands.plainAmount(b)];
  return left && right && operands.program.call(orderAlike, left, right);
}

function orderAlike(a: number | Moment | undefined, b: number | Moment | undefined): number | undefined {
  if (typeof a === 'number' && typeof b === 'number') return orderNumbers(a, b);
  return a instanceof Moment && b instanceof Moment ? a.compare(b) : undefined;
}

export function comparison(operands: Operands, operator: Comparator, a: Operand, b: Operand): string {
  if (operator === '=') return equal(operands, a, b);
  return operator === '!=' ? `(!${equal(operands, a, b)})` : `(${order(operands, a, b)} ${operator} 0)`;
}

export function membership(operands: Operands, subject: Operand, members: Operand[]): string {
  const { program } = operands;
  const { setUp, value } = operands.shared(subject);
  const keys = members.map((member) => keyFor(member, value));
  const inSet = keys.filter((key) => key !== undefined).length > MAX_KEYS_IN_TURN;
  const tests = members.flatMap((member, index) =>
    inSet && keys[index] !== undefined ? [] : equal(operands, value, member),
  );
  if (inSet) tests.unshift(`${program.constant(new Set(keys))}.has(${program.call(fold, value.as('text'))})`);
  return `(${setUp}${tests.join(' || ')})`;
}

export function between(operands: Operands, [subject, low, high]: Operand[]): string {
  const { setUp, value } = operands.shared(subject);
  return `(${setUp}${comparison(operands, '>=', value, low)} && ${comparison(operands, '<=', value, high)})`;
}

const likeTestOf = remembering(likeTest);

export function like({ program }: Operands, [text, pattern]: Operand[]): string {
  const { given, node } = pattern;
  if (given)
    return program.call(
      beforeRows(node, () => likeTest(given.text)),
      text.as('text'),
    );
  return `${program.call(likeTestOf, pattern.as('text'))}(${text.as('text')})`;
}
