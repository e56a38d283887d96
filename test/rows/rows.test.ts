import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Columns } from '../../engine/rows/columns.ts';
import { MAX_PRINTED_NUMBER, numberText, printNumber } from '../../engine/rows/computed-row.ts';
import { rowOf } from '../../engine/rows/items.ts';
import { ValueRow } from '../../engine/rows/value-row.ts';

test.each([
  ['007', '007', 'text'],
  [1.5, '1.5', 'number'],
  [1e21, '1000000000000000000000', 'number'],
  [-1.5e-7, '-0.00000015', 'number'],
  [Number.NaN, 'NaN', 'text'],
  [12345678901234567890n, '12345678901234567890', 'number'],
  [false, 'false', 'boolean'],
  [null, '', 'null'],
  [undefined, '', 'null'],
  [new Date('2024-01-31'), '2024-01-31', 'date'],
  [new Date('2024-01-31T09:30:00Z'), '2024-01-31T09:30:00', 'datetime'],
  [new Date('2024-01-31T00:00:00.250Z'), '2024-01-31T00:00:00.250', 'datetime'],
  [{ a: [1n, new Set(['x'])], b: undefined }, '{"a":[1,["x"]]}', 'json'],
])("a user's %o is %j, a %s", (value, text, kind) => {
  const row = rowOf({ value });
  expect([row.text(0), row.kind(0)]).toEqual([text, kind]);
});

test('items with the same keys share their columns', () => {
  const [first, other, again] = [
    { a: 1, b: 2 },
    { b: 1, a: 2 },
    { a: 3, b: 4 },
  ].map((item) => rowOf(item).columns);
  expect(again).toBe(first);
  expect(other.names).toEqual(['b', 'a']);
});

test('arrays, Maps and lone values are rows too', () => {
  expect(rowOf(['a', 2]).toObject()).toEqual({ column1: 'a', column2: 2 });
  expect(rowOf(new Map([['k', true]])).toObject()).toEqual({ k: true });
  expect(rowOf(5).toObject()).toEqual({ value: 5 });
});

test('an item that holds itself is a fault of that item', () => {
  const item = {};
  item.self = item;
  expect(() => rowOf(item)).toThrow('holds itself');
});

test.each([
  ['1200.50', 'number', 1200.5],
  ['0.1000000000000000000', 'number', 0.1],
  ['9007199254740993', 'number', '9007199254740993'],
  ['2024-01-31', 'date', '2024-01-31'],
  ['', 'number', null],
  ['', 'text', ''],
  ['{"id":12345678901234567890,"n":1.5}', 'json', { id: '12345678901234567890', n: 1.5 }],
])('%j, a %s, reaches a user as %j', (text, kind, value) => {
  expect(new ValueRow(new Columns(['a']), [text], null, [kind]).toObject()).toEqual({ a: value });
});

test("a column's name is only ever a key", () => {
  const names = ['__proto__', '"}); throw 1; //', '\u2028\\'];
  const object = new ValueRow(new Columns(names), ['{"x":1}', 'b', 'c'], null, ['json']).toObject();
  expect(Object.keys(object)).toEqual(names);
  expect(Object.getPrototypeOf(object)).toBe(Object.prototype);
});

test('a number is printed with the same digits into bytes and as text', () => {
  const units = fc.oneof(
    fc.integer({ min: -1000, max: 1000 }),
    fc.integer(),
    fc.integer({ min: -(2 ** 49), max: 2 ** 49 }),
  );
  const bytes = Buffer.alloc(1 + MAX_PRINTED_NUMBER);
  const property = fc.property(units, fc.nat(15), (count, scale) => {
    const text = bytes.toString('latin1', 1, printNumber(count, scale, bytes, 1));
    expect(text).toBe(numberText(count, scale));
    expect(text).toMatch(/^-?(0|[1-9]\d*)(\.\d*[1-9])?$/);
    expect(Number(text)).toBe(Number(`${count}e-${scale}`));
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});
