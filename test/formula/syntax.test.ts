import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StepwellError } from '../../engine/errors.ts';
import { formulaProblem } from '../../engine/formula/inspect.ts';
import { formulaFunctions } from '../../engine/formula/signatures.ts';
import { evaluate, faultOf } from './run.ts';

test.each([
  [
    'round(qyt * price, 2)',
    'There is no column "qyt". Did you mean "qty"? At character 7 of select: round(▶qyt * price, 2)',
  ],
  ['rond(qty)', 'There is no function "rond". Did you mean "round"? At character 1'],
  ['sum(qty)', 'use the sql batchlet'],
  ['round()', 'Too few arguments. Write round(number, [places]).'],
  ['qty *', 'Expected a value but the formula ends. At character 6'],
  ['(qty + 1', 'Expected ")" but the formula ends'],
  ["qty = 'a", "This ' is never closed"],
  ['Unit Price * 2', 'goes in brackets: [Unit Price]'],
  ['qty = "cancelled"', "For text, use single quotes: 'cancelled'"],
  ['qty = ‘a’', 'straight single quotes'],
  ['qty > 1 && price > 1', 'Write "and"'],
  ['1 < qty < 5', 'cannot be chained'],
  ['qty * 20%', 'as a fraction'],
  ['qty * 20% + 1', 'as a fraction'],
  ['round(qty; 2)', 'with commas'],
  ['case when qty > 1 then 1', 'Expected "end"'],
  ['qty, QTY', 'twice'],
  ['today', 'write today()'],
  ['$mni', 'no parameter "mni"'],
  ["qty * 'ten'", '"ten" in quotes is not a number'],
  ["qty > '03/04/2026'", 'Write it as 2026-12-31'],
  ['qty > 2026-01-31', "'2026-01-31'"],
  ['if(qty + 1, 1, 2)', 'a condition is needed'],
  ['today() * 2', 'This is a date, and a number is needed'],
  ["regex_match(qty, '[')", 'is not a regular expression'],
  ["date_add('dya', 1, qty)", 'Did you mean "day"'],
  ["format_date(qty, 'qq')", 'is not a date format'],
  ['constructor(1)', 'There is no function'],
  ['process.exit', 'There is no column'],
])('%s is refused', async (formula, message) => {
  expect(await faultOf(formula)).toContain(message);
});

test.each([
  ['=IF(Größe>1,"end"&in,0)', 'xy'],
  ['`a b` || [c]]d] || address.city', '123'],
  ["__proto__ + ['); throw 1; //]", '9'],
  ["end is not null AND NOT in LIKE 'z%'", 'true'],
  ["date '2026-01-31' + 1", '2026-02-01'],
  ['1 + 2 * 3 ^ 2 - -1 - .5e1', '15'],
])('%s is read', async (formula, expected) => {
  const cells = { größe: '2', end: 'x', in: 'y', 'a b': '1', 'c]d': '2', 'address.city': '3', ['__proto__']: '4' };
  expect(await evaluate(formula, { ...cells, "'); throw 1; //": '5' })).toBe(expected);
});

test.each([
  ['brackets', '('.repeat(50_000), /nested 200 deep/],
  ['signs', `${'-'.repeat(50_000)}1`, /nested 200 deep/],
  ['nots', `${'not '.repeat(20_000)}a`, /nested 200 deep/],
  ['sums', `1${'+1'.repeat(40_000)}`, /nested 200 deep/],
  ['characters', 'a'.repeat(100_001), /100000 characters/],
])('too many %s are refused', (_, formula, message) => {
  expect(formulaProblem(formula)).toMatch(message);
});

const many = (count, part, separator) => Array.from({ length: count }, (_, index) => part(index)).join(separator);

test.each([
  ['nested calls', `${'coalesce(abs('.repeat(99)}a${'), 0)'.repeat(99)}`, '2999'],
  ['nested tests', `${'if('.repeat(95)}a${' between 1 and 5000, 7, 0)'.repeat(95)}`, '7'],
  ['branches', `case a ${many(3000, (n) => `when ${n} then 'n${n}'`, ' ')} end`, 'n2999'],
  ['members', `a in (${many(10_000, (n) => n, ',')})`, 'true'],
  ['alternatives', many(5000, (n) => `a = ${n}`, ' or '), 'true'],
  ['names', `a + 0 as n0, ${many(1000, (n) => `n${n} + n${n} - n${n} as n${n + 1}`, ', ')}`, '2999'],
])('many %s work', async (_, formula, expected) => {
  expect(await evaluate(formula, { a: '2999' })).toBe(expected);
});

async function expectResultOrMessage(formula, cells) {
  const outcome = await evaluate(formula, cells, { parameters: { p: '2' } }).catch((error) => error);
  if (outcome instanceof StepwellError) return;
  expect(outcome, formula).toBeTypeOf('string');
  expect(outcome, formula).not.toMatch(/NaN|undefined|Infinity|\[object/);
}

const runs = { seed: 11, numRuns: Number(process.env.FORMULA_RUNS ?? 1500) };
const cell = fc.constantFrom(
  '',
  ' ',
  '0',
  '-1.5',
  '007',
  '1,234',
  '9'.repeat(30),
  'x',
  '😀',
  'true',
  '2026-01-31',
  '9999-12-31 23:59:59',
);
const cells = fc.record({ a: cell, b: cell });

test('a damaged formula gives a result or a plain message', async () => {
  const sound = fc.constantFrom(
    "a != 'x' and b >= $p or not a is null",
    "*, case when a between 1 and 2 then round(a / b, 2) else [b] || 'x' end as c",
    "if(a in (1, 'b', null), cast(b as date) + 1, -a ^ 2 % 3), b like '_%'",
  );
  const insertion = fc.constantFrom('', ...'()[]\'"`$,*-.\\ \n0e😀', ' not ', ' end ', ' as ');
  const edits = fc.array(fc.tuple(fc.nat(80), fc.nat(4), insertion), { minLength: 1, maxLength: 3 });
  const damage = (text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut);
  await fc.assert(
    fc.asyncProperty(sound, edits, cells, (text, list, row) => expectResultOrMessage(list.reduce(damage, text), row)),
    runs,
  );
});

test('any function of any values gives a result or a plain message', async () => {
  const leaf = fc.constantFrom(
    'a',
    'b',
    'a',
    'b',
    '$p',
    'null',
    'true',
    '0',
    '-3',
    '2.5',
    '1e14',
    "''",
    "'day'",
    "'dd'",
    'now()',
  );
  const callsOf = (argument) =>
    fc.oneof(
      fc
        .constantFrom(...formulaFunctions.filter(({ name }) => name !== 'lookup'))
        .chain(({ name, fewest, most }) =>
          fc.array(argument, { minLength: fewest, maxLength: Math.min(most, 4) }).map((list) => `${name}(${list})`),
        ),
      fc.tuple(argument, fc.constantFrom(...'+-*/=<&'), argument).map((parts) => `(${parts.join(' ')})`),
    );
  await fc.assert(fc.asyncProperty(callsOf(fc.oneof(leaf, leaf, callsOf(leaf))), cells, expectResultOrMessage), runs);
});
