import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compiled, evaluate } from './run.ts';

// The model: a number is an unreduced pair of BigInts, and nothing has a fast path.

const abs = (n) => (n < 0n ? -n : n);
const ratio = (n, d) => {
  if (d === 0n) throw new RangeError('zero');
  return d < 0n ? [-n, -d] : [n, d];
};

function parse(text) {
  const [whole, fraction = ''] = text.split('.');
  return [BigInt(whole + fraction), 10n ** BigInt(fraction.length)];
}

function rounded([n, d], places, raise) {
  const [up, down] = places < 0 ? [1n, 10n ** BigInt(-places)] : [10n ** BigInt(places), 1n];
  const size = (abs(n) * up) / (d * down);
  const rest = (abs(n) * up) % (d * down);
  const units = raise(rest, d * down, n < 0n) ? size + 1n : size;
  return [(n < 0n ? -units : units) * down, up];
}

const halfAway = (rest, whole) => 2n * rest >= whole;

function print([n, d]) {
  let places = 0;
  if ((n * 10n ** 900n) % d === 0n) {
    while ((n * 10n ** BigInt(places)) % d !== 0n) places++;
  } else {
    for (places = 2; (abs(n) * 10n ** BigInt(places)) / d < 10n ** 14n;) places++;
  }
  const [units] = rounded([n, d], places, halfAway);
  const digits = String(abs(units)).padStart(places + 1, '0');
  const text = `${digits.slice(0, digits.length - places)}.${digits.slice(digits.length - places)}`;
  return (units < 0n ? '-' : '') + text.replace(/\.?0*$/, '');
}

const BINARY = {
  '+': ([a, b], [c, d]) => [a * d + c * b, b * d],
  '-': ([a, b], [c, d]) => [a * d - c * b, b * d],
  '*': ([a, b], [c, d]) => [a * c, b * d],
  '/': ([a, b], [c, d]) => ratio(a * d, b * c),
  '%': ([a, b], [c, d]) => [(a * d) % (c * b), b * d],
};
const ROUNDINGS = { round: halfAway, round_up: (rest) => rest > 0n, trunc: () => false };
const UNARY = {
  '-': ([n, d]) => [-n, d],
  abs: ([n, d]) => [abs(n), d],
  floor: (x) => rounded(x, 0, (rest, _, negative) => negative && rest > 0n),
  ceil: (x) => rounded(x, 0, (rest, _, negative) => !negative && rest > 0n),
};
const ORDERS = { '<': (x) => x < 0n, '<=': (x) => x <= 0n, '=': (x) => x === 0n, '>': (x) => x > 0n };

const digits = (maxLength) =>
  fc.string({ unit: fc.constantFrom(...'00123455678999'), minLength: 1, maxLength, size: 'max' });
// Around 2 ** 31, 2 ** 49 and 2 ** 53, where one representation gives way to the next.
const edges = fc.constantFrom('2147483648', '562949953421311', '562949953421312', '9007199254740993', '99999999999999');
const unsigned = fc
  .tuple(fc.oneof(digits(2), digits(7), digits(22), edges), fc.option(fc.oneof(digits(3), digits(16)), { freq: 3 }))
  .map(([whole, fraction]) => (fraction === null ? whole : `${whole}.${fraction}`));
const signed = fc.tuple(fc.constantFrom('', '', '-'), unsigned).map((parts) => parts.join(''));
const oneOf = (table) => fc.constantFrom(...Object.keys(table));

function formulas(depth) {
  const leaf = fc.oneof(
    { weight: 3, arbitrary: fc.nat(2).map((at) => ({ text: 'abc'[at], value: (cells) => parse(cells[at]) })) },
    { weight: 1, arbitrary: unsigned.map((text) => ({ text, value: () => parse(text) })) },
  );
  if (depth === 0) return leaf;
  const part = formulas(depth - 1);
  const binary = fc.tuple(part, oneOf(BINARY), part).map(([a, operator, b]) => ({
    text: `(${a.text} ${operator} (${b.text}))`,
    value: (cells) => BINARY[operator](a.value(cells), b.value(cells)),
  }));
  return fc.oneof(
    leaf,
    binary,
    binary,
    fc.tuple(oneOf(ROUNDINGS), binary, fc.integer({ min: -2, max: 6 })).map(([name, a, places]) => ({
      text: `${name}(${a.text}, ${places})`,
      value: (cells) => rounded(a.value(cells), places, ROUNDINGS[name]),
    })),
    fc.tuple(oneOf(UNARY), part).map(([name, a]) => ({
      text: `(${name}(${a.text}))`,
      value: (cells) => UNARY[name](a.value(cells)),
    })),
  );
}

const rows = fc.array(fc.tuple(signed, signed, signed), { minLength: 8, maxLength: 8 });
const runs = { seed: 20260315, numRuns: Number(process.env.FORMULA_RUNS ?? 400) };

function agrees(actual, model) {
  let expected;
  try {
    expected = model();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return expect(actual).toMatch(/^ConversionError: A number is divided by zero/);
  }
  expect(actual).toBe(expected);
}

test('arithmetic agrees with exact fractions', async () => {
  const property = fc.asyncProperty(formulas(3), rows, async ({ text, value }, table) => {
    const run = await compiled(`number(${text})`, ['a', 'b', 'c']);
    for (const cells of table) agrees(run(cells), () => print(value(cells)));
  });
  await fc.assert(property, runs);
});

test('comparison agrees with exact fractions', async () => {
  const property = fc.asyncProperty(formulas(1), oneOf(ORDERS), formulas(1), rows, async (a, operator, b, table) => {
    const run = await compiled(`${operator === '=' ? 'number' : ''}(${a.text}) ${operator} ${b.text}`, ['a', 'b', 'c']);
    for (const cells of table) {
      agrees(run(cells), () => String(ORDERS[operator](BINARY['-'](a.value(cells), b.value(cells))[0])));
    }
  });
  await fc.assert(property, runs);
});

test.each([
  ['round(2.5) & round(-2.5) & round(-0.4)', '3-30'],
  ['round(1 / 8, 2)', '0.13'],
  ['floor(10 / 3 * 3)', '10'],
  ['1 / 3e20', '0.00000000000000000000333333333333333'],
  ['1e20 / 3', '33333333333333333333.33'],
  ['2 ^ 70', '1180591620717411303424'],
  ['2 ^ -2', '0.25'],
  ['sqrt(2) * sqrt(2)', '2'],
  ['sqrt(1.44) & log(1000) & 27 ^ (1 / 3)', '1.233'],
  ['round(200000 * (0.0437 / 12) / (1 - (1 + 0.0437 / 12) ^ -360), 2)', '997.98'],
  ['fixed(-0.001, 2)', '0.00'],
  ['format_number(-999.995, 2)', '-1,000.00'],
])('%s is %s', async (formula, expected) => {
  expect(await evaluate(formula)).toBe(expected);
});

test.each([
  ['sqrt(-1)', /has no value/],
  ['ln(0)', /has no value/],
  ['0 ^ -1', /divided by zero/],
  ['9 ^ 9 ^ 9', /more than 1000 digits/],
  ['0.1 ^ 1e20', /more than 1000 digits/],
  ['exp(1e9)', /more than 1000 digits/],
  ['exp(100)', /too large/],
  ['1e900 * 1e900', /more than 1000 digits/],
  ['round(1, -1e9)', /cannot be rounded/],
  ['integer(1.5)', /not a whole number/],
])('%s is an error, not a wrong digit', async (formula, message) => {
  expect(await evaluate(formula)).toMatch(message);
});
