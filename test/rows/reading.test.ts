import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dateFormatProblem } from '../../engine/rows/date-patterns.ts';
import { readDate, whyNotDate } from '../../engine/rows/dates.ts';
import { numberReadings, readNumber, whyNotNumber } from '../../engine/rows/numbers.ts';
import { settleSpelling } from '../../engine/rows/spelling.ts';
import { convertCell, parseTypes, typesProblem } from '../../engine/rows/types.ts';

describe('numbers', () => {
  test.each([
    ['1200.50', '1200.50'],
    [' +007 ', '7'],
    ['.5', '0.5'],
    ['5.', '5'],
    ['0,123', '0.123'],
    ['1234,567', '1234.567'],
    ['1.005', '1.005'],
    ['£1,200.50', '1200.50'],
    ['-$5', '-5'],
    ['$-5', '-5'],
    ['$ (1,200.50)', '-1200.50'],
    ['(1.200,50 €)', '-1200.50'],
    ['1\u202f200,50\u00a0€', '1200.50'],
    ["CHF 1'200.50", '1200.50'],
    ['12,34,567.8', '1234567.8'],
    ['1,234,567', '1234567'],
    ['1200.50-', '-1200.50'],
    ['\u22125', '-5'],
    ['10.00 DR', '-10.00'],
    ['(0.00)', '0.00'],
    ['１２００．５０', '1200.50'],
    ['1.5e-3', '0.0015'],
    ['5 %', '0.05'],
  ])('%j is %s', (text, expected) => expect(readNumber(text, {})).toBe(expected));

  test.each([
    '',
    '-',
    'five',
    '1 2',
    '1,23,4',
    '1.2.3',
    '(5',
    '--5',
    '(-5)',
    '5kg',
    '0x10',
    'NaN',
    '1e9999',
    '2026-01-31',
    '9'.repeat(1001),
  ])('%j is not a number', (text) => expect(readNumber(text, {})).toBeUndefined());

  test.each([
    ['1,234', {}, undefined],
    ['1,234', { decimalMark: '.' }, '1234'],
    ['1,234', { decimalMark: ',' }, '1.234'],
    ['1.234', { decimalMark: ',' }, '1234'],
    ['1.234', { pointInDoubt: true }, undefined],
    ['1,5', { decimalMark: '.' }, undefined],
  ])('%j under %j is %s', (text, spelling, expected) => {
    expect(readNumber(text, spelling)).toBe(expected);
    if (!expected) expect(whyNotNumber(text, spelling)).toContain('decimalMark');
  });
});

test('the short cuts read a number as the full rules do', () => {
  const text = fc.string({
    unit: fc.constantFrom('0', '1', '23', '456', '000', ',', '.', '-', '€', '$', ' '),
    maxLength: 6,
  });
  const property = fc.property(text, fc.constantFrom('.', ','), (written, decimalMark) => {
    // Text that is canonical already is left as it is, even a negative zero.
    const unsigned = (number) => number?.replace(/^-(?=[0.]+$)/, '');
    expect(unsigned(readNumber(written, { decimalMark }))).toBe(numberReadings(written)[decimalMark]);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

describe('dates', () => {
  test.each([
    '2026-01-31',
    '2026/1/31',
    '20260131',
    '31/01/2026',
    '1/31/26',
    '31.1.2026',
    '31-01-2026',
    '31-JAN-26',
    '31JAN2026',
    '31st of January 2026',
    'Saturday, January 31, 2026',
    '31 de enero de 2026',
    '31 janv. 2026',
    '2026年1月31日',
  ])('%j is read', (text) => expect(readDate(text, {})).toBe('2026-01-31'));

  test.each([
    ['2026-01-31 9:05', {}, '2026-01-31T09:05:00'],
    ['1/31/2026 12:00:01 am', {}, '2026-01-31T00:00:01'],
    ['2026-01-01T00:30:00.50+01:00', {}, '2025-12-31T23:30:00.500'],
    ['03/03/2026', {}, '2026-03-03'],
    ['03/04/2026', { dateOrder: 'mdy' }, '2026-03-04'],
    ['3.4.2026', { dateFormat: 'DD/MM/YYYY' }, '2026-04-03'],
    ['03042026', { dateFormat: 'ddmmyyyy' }, '2026-04-03'],
    ['26-01-31', { dateFormat: '%y-%m-%d' }, '2026-01-31'],
    ['2026-04-03', { dateFormat: 'MM/dd/yyyy' }, '2026-04-03'],
    ['45322', { dateFormat: 'excel' }, '2024-01-31'],
    ['45322,396', { dateFormat: 'Excel' }, '2024-01-31T09:30:14'],
    ['Mar 2026', { dateFormat: 'MMM yyyy' }, '2026-03-01'],
  ])('%j under %j is %s', (text, spelling, expected) => expect(readDate(text, spelling)).toBe(expected));

  test.each([
    ['03/04/2026', {}],
    ['26-01-31', {}],
    ['04/13/2026', { dateOrder: 'dmy' }],
    ['2026-02-29', {}],
    ['45322', {}],
    ['1 jui 2026', {}],
    ['2026-01-31 10:00 +99:00', {}],
  ])('%j under %j is not guessed', (text, spelling) => {
    expect(readDate(text, spelling)).toBeUndefined();
    expect(whyNotDate(text, spelling)).toContain('dateFormat');
  });

  test.each(['', 'HH:mm', 'dd/MM/yyyy/dd', 'qq'])('%j is not a format', (format) => {
    expect(dateFormatProblem(format)).toContain('not a date format');
  });
});

test.each([
  [[['192.168.100.200', '1.005']], ',', {}],
  [[['1,234'], ['0.10']], ',', { decimalMark: '.' }],
  [[['1.200', '3,50']], ';', { decimalMark: ',' }],
  [[['1,234']], ',', {}],
  [[['1.234']], ';', { pointInDoubt: true }],
  [[['1.005', '1,2']], ',', { pointInDoubt: true }],
  [[['1.5', '2,5']], '\t', { pointInDoubt: true }],
  [[['03/04/2026'], ['04/13/2026']], ',', { dateOrder: 'mdy' }],
  [[['13/04/2026'], ['04/13/2026']], ',', {}],
  [[['20-11-05', '03/04/2026']], ',', {}],
  [[['03.04.2026', '1,5']], ';', { decimalMark: ',', dateOrder: 'dmy' }],
])('%j between %j settles %j', (sample, delimiter, spelling) => {
  expect(settleSpelling(sample, { delimiter })).toEqual(spelling);
});

describe('types', () => {
  test('are a list of names and types', () => {
    expect(parseTypes('Unit Price DECIMAL(10, 2), [a, b] date, n: int,')).toEqual([
      { column: 'Unit Price', type: 'decimal' },
      { column: 'a, b', type: 'date' },
      { column: 'n', type: 'integer' },
    ]);
    expect(typesProblem('amount')).toContain('needs a column and a type');
    expect(typesProblem('amount decmal')).toContain('Did you mean "decimal"');
  });

  test.each([
    ['(1,200.50)', 'decimal', '-1200.50'],
    ['3.0', 'integer', '3'],
    [' ', 'date', ''],
    ['No', 'boolean', 'false'],
    ['31 Jan 2026 00:00', 'date', '2026-01-31'],
    ['31 Jan 2026', 'datetime', '2026-01-31T00:00:00'],
  ])('%j as %s is %j', (text, type, expected) => expect(convertCell(text, type, {}, 'c')).toBe(expected));

  test.each([
    ['3.5', 'integer', '"3.5" in column "c" is not a whole number.'],
    ['2026-01-31 09:30', 'date', 'Declare the column as datetime'],
    ['maybe', 'boolean', 'not true or false'],
  ])('%j is not a %s', (text, type, message) => expect(() => convertCell(text, type, {}, 'c')).toThrow(message));
});
