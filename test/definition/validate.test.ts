import { expect, test } from 'vitest';
import { loadDefinitions } from '../../engine/definition/load.ts';
import { artifactsOf, jobProperties } from '../../engine/definition/outline.ts';
import { findParameters } from '../../engine/definition/parameters.ts';
import { checkJob, validateFile } from '../../engine/definition/validate.ts';
import { sandbox } from '../support/sandbox.ts';
import { definitionOf, jsl, parameter, problemsOf, properties, property, step } from './jobs.ts';

const artifact = (role, ref, entries = {}) => `<${role} ref="${ref}">${properties(entries)}</${role}>`;
const copy = (reader, writer = { path: 'out.csv' }, middle = '', attributes = '') =>
  `<step id="s"><chunk ${attributes}>${artifact('reader', 'csvReader', reader)}${middle}${artifact('writer', 'csvWriter', writer)}</chunk></step>`;

test('every problem comes at once, in the order of its line', () => {
  const xml = `<job id="j">
    <step id="a" next="bb"><chunk item-count="ten">
      <reader ref="csvReader"><properties>
        <property name="delimeter" value=";"/>
        <property name="header" value="maybe"/>
      </properties></reader>
      <processor ref="csvWriter"/>
      <writer ref="csvWritter"/>
    </chunk></step>
    <step id="b"><batchlet ref="com.example.CleanUp"/></step>
  </job>`;
  const { jobs, problems } = validateFile(sandbox({ 'j.xml': xml }).path('j.xml'));
  expect(jobs).toEqual(['j']);
  expect(problems.map(({ line, code, message }) => `${line} ${code} ${message}`)).toEqual(
    [
      /^2 bad-value "item-count"/,
      /^2 unknown-target .*Did you mean "b"/,
      /^3 missing-property .*"path"/,
      /^4 bad-property .*Did you mean "delimiter"/,
      /^5 bad-property .*not true or false/,
      /^7 wrong-role csvWriter is a writer/,
      /^8 missing-artifact .*Did you mean "csvWriter"/,
      /^10 missing-artifact .*Write it as artifacts\/CleanUp\.ts/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test('V7: a ref is found by alias, path, name or last dotted part, and no code runs', () => {
  const refs = ['short', './lib/x.ts#Named', 'plain', 'com.example.Long'];
  const box = sandbox({
    'j.xml': jsl(refs.map((ref, index) => `<step id="s${index}"><batchlet ref="${ref}"/></step>`).join('')),
    'META-INF/batch.xml': '<batch-artifacts><ref id="short" class="com.example.Long"/></batch-artifacts>',
    ...Object.fromEntries(['artifacts/Long.ts', 'artifacts/plain.mjs', 'lib/x.ts'].map((file) => [file, 'throw 1'])),
  });
  expect(validateFile(box.path('j.xml')).problems).toEqual([]);
  const [definition] = loadDefinitions(box.path('j.xml')).definitions;
  expect(artifactsOf(definition)).toMatchObject(refs.map((ref) => ({ ref, role: 'batchlet', place: { line: 1 } })));
});

test('a value that depends on a parameter is judged only once that is known', () => {
  const xml = jsl(
    copy({ path: parameter('in'), header: parameter('h') }, undefined, '', `item-count="${parameter('n')}"`),
  );
  expect(problemsOf(xml)).toEqual([]);
  const check = (parameters) => checkJob(definitionOf(xml), { parameters, overrides: {}, systemProperties: {} });
  expect(check({ in: 'a.csv' })).toEqual([]);
  expect(
    check({ h: 'x', n: 'y' })
      .map(({ code }) => code)
      .sort(),
  ).toEqual(['bad-property', 'bad-value', 'missing-property']);
});

test('parameters take their type, default and need from where they are used', () => {
  const where = "qty * $rate >= $min and note != '$text' and [$column] = 1 and day > date($since)";
  const xml = jsl(
    properties({ source: parameter('in'), note: `${parameter('day')}?:2024-01-31;` }) +
      copy(
        { path: property('source'), header: `${parameter('header')}?:true;` },
        { path: `${parameter('out')}?:out.csv;`, dialect: parameter('dialect') },
        artifact('processor', 'transform', { where }),
        `skip-limit="${parameter('skips')}"`,
      ) +
      `<step id="t">${artifact('batchlet', parameter('task'), { path: parameter('own') })}</step>`,
  );
  const definition = definitionOf(xml);
  expect(findParameters(definition)).toEqual([
    { name: 'in', type: 'input', required: true },
    { name: 'header', type: 'boolean', default: 'true', required: false },
    { name: 'rate', type: 'number', required: true },
    { name: 'min', type: 'text', required: true },
    { name: 'since', type: 'date', required: true },
    { name: 'out', type: 'output', default: 'out.csv', required: false },
    { name: 'dialect', type: 'choice', choices: ['standard', 'excel'], required: false },
    { name: 'day', type: 'date', default: '2024-01-31', required: false },
    { name: 'skips', type: 'number', required: false },
    { name: 'task', type: 'text', required: true },
    { name: 'own', type: 'text', required: false },
  ]);
  expect(jobProperties(definition)[0]).toEqual({ name: 'source', value: parameter('in') });
});

test('a part of a path is text, and defaults that differ give none', () => {
  const xml = jsl(
    properties({ a: `${parameter('n')}?:1;`, b: `${parameter('n')}?:2;` }) +
      copy({ path: `in/${parameter('name')}.csv` }) +
      step('t'),
  );
  expect(findParameters(definitionOf(xml))).toEqual([
    { name: 'name', type: 'text', required: true },
    { name: 'n', type: 'text', required: false },
  ]);
});
