import { describe, expect, test } from 'vitest';
import { evaluate } from './run.ts';

const CELLS = {
  kg: '1,234',
  big: '1.234,50',
  half: '0,5',
  tagged: '1,234 kg',
  whole: '1',
  cents: '234',
  day: '03/04/2026',
};
const inGerman = (formula) => evaluate(formula, CELLS, { spelling: { decimalMark: ',', dateOrder: 'dmy' } });

describe('text that a formula makes, in a file with decimal commas and the day first', () => {
  test.each([
    ['trim(kg) * 1', '1.234'],
    ["replace(tagged, ' kg', '') * 1", '1.234'],
    ["split_part(tagged, ' ', 1) * 1", '1.234'],
    ["replace(big, '.', '') * 1", '1234.5'],
    ['trim(coalesce(kg, 0)) * 1', '1.234'],
    ["number(kg || ' €')", '1.234'],
    ["date(left(day, 10) || ' 09:30')", '2026-04-03'],
    ["date(replace(day, '/', '.'))", '2026-04-03'],
  ])("keeps the file's spelling where it is cut from a cell: %s", async (formula, result) => {
    expect(await inGerman(formula)).toBe(result);
  });

  test.each([
    ["number(replace(kg, ',', '.'))", '1.234'],
    ["number(replace(half, ',', '.'))", '0.5'],
    ["replace(replace(big, '.', ''), ',', '.') * 1", '1234.5'],
    ['number(text(kg * 1))', '1.234'],
    ['trim(fixed(kg, 3)) * 1', '1.234'],
    ['number(format_number(big, 0))', '1235'],
    ["number(format_number(big, 0, '.'))", '1235'],
    ["replace(kg, ',', '.') < big / 1000 * 2", 'true'],
    ["replace(kg, ',', '.') < cents", 'true'],
    ["least(replace(kg, ',', '.'), 2 || '') * 1", '1.234'],
    ["is_number(replace(half, ',', '.'))", 'true'],
    ["date(format_date(day, 'MM/dd/yyyy'))", '2026-04-03'],
  ])('has the spelling that the formula gave it: %s', async (formula, result) => {
    expect(await inGerman(formula)).toBe(result);
  });

  test.each([
    ["number(whole || '.' || cents)", /could be 1\.234 or 1234/],
    ["date(substr(day, 4, 2) || '/' || left(day, 2) || '/2026')", /could be .* parse_date/],
    ['date(substr(day, 4, 3) || left(day, 3) || right(day, 4))', /could be .* parse_date/],
    [String.raw`date(regex_replace(day, '(\d+)/(\d+)', '$2/$1'))`, /could be .* parse_date/],
  ])('is not guessed at where its sources disagree: %s', async (formula, error) => {
    expect(await inGerman(formula)).toMatch(error);
  });
});
