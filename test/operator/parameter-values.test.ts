import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadDefinitions } from '../../engine/definition/load.ts';
import { settleValues } from '../../engine/operator/parameter-values.ts';
import { resolveDay } from '../../engine/operator/typed-values.ts';
import { withJobs } from '../support/hosted.ts';

const MANIFEST = {
  parameters: {
    when: { type: 'date' },
    mode: { choices: ['Fast', 'Full'] },
    loud: { type: 'boolean' },
    remark: { identifying: false },
    pin: { secret: true },
  },
};

function settle(given, manifest = MANIFEST) {
  const box = withJobs({ 'stepwell.json': JSON.stringify(manifest) });
  const [definition] = loadDefinitions(box.path('copy.xml')).definitions;
  const all = { input: 'in.csv', output: 'out.csv', ...given };
  const values = settleValues(definition, { given: all, folder: box.folder, rules: 'stepwell' });
  return { ...values, box, named: (name) => values.parameters.find((parameter) => parameter.name === name) };
}

test.each([
  ['columns', 'id,name,date', { value: 'id,name,date', type: 'java.lang.String', identifying: true }],
  ['who', 'Smith,string,false', { value: 'Smith,string,false' }],
  ['who', 'Smith, John,java.lang.String,false', { value: 'Smith, John', identifying: false }],
  ['n', '7,java.lang.Long', { value: '7', type: 'java.lang.Long', identifying: true }],
  ['code', '007', { value: '007' }],
  ['remark', 'x', { identifying: false }],
  ['mode', 'full', { value: 'Full' }],
  ['loud', 'Yes', { value: 'true' }],
  ['when', 'Yesterday', { value: resolveDay('yesterday') }],
  ['runDate', 'today', { value: resolveDay('today') }],
  ['x', 'today,java.time.LocalDate', { value: resolveDay('today') }],
  ['update', 'today', { value: 'today' }],
  ['input', '~/in.csv', { value: join(homedir(), 'in.csv') }],
  ['step2', 'x', { value: 'x' }],
  ['skip', '1,java.lang.String', { value: '1' }],
])('%s=%s is taken', (name, text, expected) => {
  const { named, problems } = settle({ [name]: text });
  expect(problems).toEqual([]);
  expect(named(name)).toMatchObject(expected);
});

test.each([
  [{ input: '' }, 'missing-parameter', /needs the parameter "input"/],
  [{ input: '', Input: 'a' }, 'unknown-parameter', /Did you mean "input"/],
  [{ skip: '3' }, 'unknown-parameter', /Did you mean "skips"/],
  [{ skpis: '3' }, 'unknown-parameter', /Did you mean "skips"/],
  [{ skips: 'many' }, 'bad-parameter', /must be a number/],
  [{ when: '2026-02-30' }, 'bad-parameter', /must be a date/],
  [{ when: 'soon' }, 'bad-parameter', /must be a date/],
  [{ mode: 'slow' }, 'bad-parameter', /one of Fast, Full/],
  [{ n: '1.5,java.lang.Long' }, 'bad-parameter', /whole number/],
  [{ n: '1,java.lang.Lnog' }, 'bad-parameter', /type that Stepwell knows/],
])('%j is one problem', (given, code, message) => {
  expect(settle(given).problems).toMatchObject([{ code, message: expect.stringMatching(message) }]);
});

test('file parameters become absolute', () => {
  const { named, box } = settle({ input: './sub/../in.csv' });
  expect([named('input').value, named('output').value]).toEqual([box.path('in.csv'), box.path('out.csv')]);
});

test('secrets, declared or known by their names, are kept apart', () => {
  const { secrets, parameters } = settle({ pin: '1234', dbPassword: 'a,b' });
  expect(secrets).toEqual({ pin: '1234', dbPassword: 'a,b' });
  expect(parameters.map(({ name }) => name)).toEqual(['input', 'output']);
});

test("stepwell.json's defaults are passed on, and the XML's are left to substitution", () => {
  const { named } = settle({}, { parameters: { when: { type: 'date', default: 'today' } } });
  expect(named('when').value).toBe(resolveDay('today'));
  expect(named('skips')).toBeUndefined();
});

test('yesterday follows the local calendar across a month and a year', () => {
  expect(resolveDay('yesterday', new Date(2026, 0, 1, 0, 5))).toBe('2025-12-31');
  expect(resolveDay('today', new Date(2026, 1, 28, 23, 55))).toBe('2026-02-28');
});
