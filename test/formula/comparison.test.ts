import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compiled, evaluate, faultOf } from './run.ts';

const runs = { seed: 7, numRuns: 200 };

test.each([
  ['a = b', '12345678901234567890', '12345678901234567891', 'false'],
  ['a < b', '12345678901234567890', '12345678901234567891', 'true'],
  ['a = b', '1200.50', '£1,200.5', 'true'],
  ['a = b', '007', '7', 'false'],
  ['a = b or b = a', 'KR5', '5', 'false'],
  ['a = b', '12E3', '12000', 'false'],
  ['a = b', 'Zoë', ' ZOE\u0308', 'true'],
  ['a = b', '', ' ', 'true'],
  ['a = b', '', '0', 'false'],
  ['a = b', '2026-01-31', '31/01/2026 00:00', 'true'],
  ['a = b', '20-11-05', '20-11-06', 'false'],
  ['a = b', '03/04/2026', '04/03/2026', 'false'],
  ['a = b', '1,234', '1234', /could be 1234 or 1.234.*decimalMark/],
  ['a = b', '03/04/2026', '2026-04-03', /dateFormat/],
  ['a < b', '9', '10', 'true'],
  ['a < b', 'apple', 'Banana', 'true'],
  ['a < b', '31 Dec 2025', '2026-01-01', 'true'],
  ['a < b', '20251231', '2026-01-01', 'true'],
  ['a < b', 'five', '10', /"five" in column "a" is not a number/],
  ['a <= b', '', '', 'false'],
  ["a > '2026-01-01'", '20251231', '', 'false'],
  ["a > '2026-01-01'", '03/04/2026', '', /could be 2026-04-03 or 2026-03-04.*dateFormat/],
  ["a = '2026-01-01'", 'soon', '', 'false'],
  ["a = '7'", '7.0', '', 'false'],
  ['trim(a) > b', ' 10', '9', 'true'],
  ['a = true and b != false', 'Y', '', 'true'],
  ['a not in (1, 2) and b not between 1 and 2', '', '', 'true'],
  ["a in ('a', 'b', 'c', 'd', 'e', 'f', 'g', b)", ' Q', 'q', 'true'],
  ["upper(a) in ('a', 'b', 'c', 'd', 'e', 'f', 'g')", 'g', '', 'true'],
  ['a - b > 30', '2026-03-03', '31/01/2026', 'true'],
  ["a + 1 = '2026-02-01'", '2026-01-31', '', 'true'],
  ["if(a > 1, 'x', 'y') = 'X'", '2', '', 'true'],
  ["if(a > 1, 'x', 'y') in (b, 'z')", '2', 'x', 'true'],
  ['coalesce(a * 2, b) * 2', '', '4', '8'],
  ['coalesce(b, a) & nullif(a, b)', '007', ' ', '007007'],
  ["a like '50\\%' and b not like '%'", '50%', '', 'true'],
  ['a like b', 'a.c', '_.%', 'true'],
])('%s with %j and %j', async (formula, a, b, expected) => {
  expect(await evaluate(formula, { a, b })).toEqual(
    typeof expected === 'string' ? expected : expect.stringMatching(expected),
  );
});

test('text is equal when it is the same but for case, outer spaces and Unicode form', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'aAeEkK \t\u00a0\u0301é\u212a-'), maxLength: 3 });
  const key = (written) => written.trim().normalize('NFC').toLowerCase();
  const property = fc.asyncProperty(text, fc.array(text, { minLength: 40, maxLength: 40 }), async (wanted, cells) => {
    const run = await compiled(`a = '${wanted}'`, ['a']);
    for (const cell of [...cells, wanted, ` ${wanted.toUpperCase()}\u00a0`]) {
      expect(run([cell])).toBe(String(key(cell) === key(wanted)));
    }
  });
  await fc.assert(property, runs);
});

test('like agrees with a plain regular expression', async () => {
  const run = await compiled('a like b', ['a', 'b']);
  const of = (characters) => fc.string({ unit: fc.constantFrom(...characters), minLength: 1, maxLength: 6 });
  const property = fc.property(of('ab😀'), of('ab%%_'), (text, pattern) => {
    const regex = new RegExp(`^${pattern.replaceAll('%', '.*').replaceAll('_', '.')}$`, 'u');
    expect(run([text, pattern])).toBe(String(regex.test(text)));
  });
  fc.assert(property, { ...runs, numRuns: 2000 });
});

test.each([
  ['qty >= $p', '9', 'true'],
  ['qty = $p', '10.0', 'true'],
  ["$p = '' or qty > $p", '', 'true'],
  ['if(is_number($p), qty * $p, 0)', 'all', '0'],
  ['qty = $p', "' or true or '", 'false'],
  ['$p', '`${process.exit()}` */ \u2028"', '`${process.exit()}` */ \u2028"'],
])('a parameter is only ever a value: %s with %j', async (formula, p, expected) => {
  expect(await evaluate(formula, { qty: '10' }, { parameters: { p } })).toBe(expected);
});

test('a parameter is not spelled as the file is, and a bad one is no fault of the row', async () => {
  const options = (p) => ({ parameters: { p }, spelling: { decimalMark: ',' } });
  expect(await evaluate('qty * $p', { qty: '1,5' }, options('1.005'))).toBe('1.5075');
  expect(await faultOf('qty >= $p', { qty: '1' }, options('ten'))).toMatch(
    /"ten" in the parameter "p" is not a number/,
  );
  expect(await faultOf('qty * $p', { qty: '1' }, options('1,005'))).toMatch(
    /^"1,005" in the parameter "p" could be 1005 or 1.005. Write it as 1234.56./,
  );
});
