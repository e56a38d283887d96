import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { safeLength } from '../../engine/formula/functions/regex-cost.ts';
import { compiled, evaluate, faultOf } from './run.ts';

test.each([
  ['length(a) & left(a, 2) & right(a, 2) & reverse(a)', 'a😀b', '3a😀😀bb😀a'],
  ['substr(a, -2) & substr(a, 9) & left(a, 9) & right(a, 9) & right(a, 0)', 'abc', 'bcabcabc'],
  ["lpad(a, 2, '0')", '12345', '12345'],
  ["lpad(a, 5, '0') & rpad(a, 5)", '', ''],
  ["replace(a, '.', '$&')", 'a.b.', 'a$&b$&'],
  ["split_part(a, '--', 2) & split_part(a, '--', 4)", 'a--b--c', 'b'],
  ["contains(a, ' ltd') & ends_with(a, 'LTD')", 'Saltd ', 'falsetrue'],
  ['proper(a)', "ÉMILE'S 2ND shop", "Émile's 2nd Shop"],
  ['repeat(a, 1e9)', 'abc', /longer than/],
  ["replace(repeat(a, 1e5), 'a', repeat(a, 1e5))", 'a', /longer than/],
  ["regex_replace(repeat(a, 1e5), 'a', repeat(a, 1e5))", 'a', /longer than/],
  ['a like repeat(a, 1e5)', 'a', /may have 2000 characters/],
  ['today() - number(a)', '', '2026-03-15'],
  ['left(a, -1)', 'abc', /cannot be -1/],
  ["regex_match(a, '^abc\\-\\d$', 'i') & regex_match(a, '(?i)abc') & regex_match(a, 'abc')", 'ABC-1', 'truetruefalse'],
  ["regex_extract(a, '(?<=#)\\d+') & regex_extract(a, '(x)?(\\d)', 2)", '5 #12', '125'],
  ["regex_replace(a, '(\\d)', '\\10$$')", 'a1b2', 'a10$$b20$$'],
  ["regex_match('x', a)", '(', /is not a regular expression/],
  ["format_date(a, 'dd/mm/yy h:mm AM/PM')", '2026-01-05 00:07:00', '05/01/26 12:07 AM'],
  ["format_date(a, '%Y-%m %H:%M:%S.%f')", '2026-01-05T13:07:09.25', '2026-01 13:07:09.250000'],
  ["format_date(a, 'yyyy-MM') & year(a) & add_days(a, 1)", '', ''],
  ['datetime(a) + 1', '2026-03-28T23:59:59.123456789', '2026-03-29T23:59:59.123456789'],
  ["date_diff('month', a, '2026-02-28') & date_diff('hours', '2026-02-01', a)", '2026-01-31', '1-24'],
  ["date_trunc('quarter', a) & date_trunc('hour', a)", '2026-06-30 10:59:00', '2026-04-012026-06-30T10:00:00'],
  ['date(a)', '2026-02-30', /"2026-02-30" in column "a" is not a date/],
  ['date(a)', '2026-01-01 24:00:00', /is not a date/],
  ['date(a)', '45322', /is not a date.*dateFormat to "excel"/],
  ['a + 1e7', '2026-01-01', /outside the years/],
  ['a + a', '2026-01-01', /cannot be added/],
  ['a + 1', '03/04/2026', /dateFormat/],
  ['if_error(a * 2, 0) + 1', 'n/a', '1'],
  ["if_error(date(a), 'unknown')", 'n/a', 'unknown'],
])('%s on %j', async (formula, a, expected) => {
  expect(await evaluate(formula, { a })).toEqual(
    typeof expected === 'string' ? expected : expect.stringMatching(expected),
  );
});

test("the calendar agrees with JavaScript's", async () => {
  const run = await compiled("concat_ws(' ', a + n, weekday(a), days_between(a, b))", ['a', 'b', 'n']);
  const DAY = 86_400_000;
  const day = fc.integer({ min: -719_162, max: 2_932_896 });
  const text = (days) => new Date(days * DAY).toISOString().slice(0, 10);
  const check = (a, b) => {
    expect(run([text(a), text(b), String(b - a)])).toBe(`${text(b)} ${new Date(a * DAY).getUTCDay() || 7} ${b - a}`);
  };
  fc.assert(fc.property(day, day, check), { seed: 3, numRuns: 2000 });
  for (let days = 10_500; days < 12_000; days++) check(0, days);
});

describe('a regular expression that could run for ever', () => {
  test('ends the step, and is no error of the row', async () => {
    expect(await faultOf("if_error(regex_match(a, '^(a+)+$'), false)", { a: `${'a'.repeat(60)}!` })).toMatch(
      /The regex "\^\(a\+\)\+\$" did not finish in 2 seconds/,
    );
  });

  test('still works on text that it can match', async () => {
    expect(await evaluate("regex_replace(a, '(\\w+ ?)+$', '-')", { a: '! some words' })).toBe('! -');
  });

  test.each([
    /(a+)+$/u,
    /(a|a)*b/u,
    /(a|aa)+$/u,
    /(a*)*b/u,
    /(\w+\s?)*$/u,
    /(a|A)+b/iu,
    /(.*a){20}/u,
    /(a?){40}a{40}/u,
    /(?=(a+)+b)/u,
    /(?<=(a+)+b)c/u,
    /(é|\p{L})+x/u,
    /(a{1,3}){50}b/u,
    /((a|b?)c?)+d/u,
  ])('%s is watched', (regex) => expect(safeLength(regex)).toBeLessThan(5));

  test.each([
    /^\d{3}-\d{4}$/u,
    /(\d+)/u,
    /^[\w.]+@([\w-]+\.)+[a-z]{2,}$/u,
    /\s+/u,
    /^(GET|POST) (\S+) (.*)$/u,
    /(\w+)@(\w+)\.(\w+)/u,
  ])('%s needs no watch on an ordinary cell', (regex) => expect(safeLength(regex)).toBeGreaterThan(100));
});
