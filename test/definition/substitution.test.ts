import { expect, test } from 'vitest';
import { allSteps } from '../../engine/definition/model.ts';
import { chunk, firstWork, jobOf, jsl, parameter, properties, property, step } from './jobs.ts';

const [a, b] = [parameter('a'), parameter('b')];
const batchlet = (entries) => `<batchlet ref="b">${properties(entries)}</batchlet>`;
const plan = (name) => `#{partitionPlan['${name}']}`;

test.each([
  ['S1', `x${a}-${b};y`, { a: '1', b: '2' }, 'x1-2;y'],
  ['S1', 'a#{2} ?: b;', {}, 'a#{2} ?: b;'],
  ['S1', a, { a: `${b}?:x; $& $1` }, `${b}?:x; $& $1`],
  ['S2', `[${a}${parameter('constructor')}${property('toString')}]`, {}, '[]'],
  ['S3', `${a}?:/;${b}?:f;.txt`, {}, '/f.txt'],
  ['S3', `${a}?:/;${b}?:f;.txt`, { a: 'd/', b: '' }, 'd/f.txt'],
  ['S3', `${a}?:<${b}>;`, { b: 'x;y' }, '<x;y>'],
  ['S3', `${a}?:${b}?:c;d;e`, {}, 'cde'],
  ['S3', `${a}?:${b}?:c;d;e`, { a: 'A' }, 'Ae'],
  ['S5', "#{systemProperties['file.separator']}", {}, '|'],
  ['S6', `[${plan('p')}]`, {}, '[]'],
])('%s: %s with %j', (_, template, parameters, expected) => {
  const xml = jsl(`<step id="s">${batchlet({ v: template })}</step>`);
  const job = jobOf(xml, parameters, { systemProperties: { 'file.separator': '|' } });
  expect(firstWork(job).body.batchlet.properties.v).toBe(expected);
});

test('S1: refs, patterns, targets and limits are substituted', () => {
  const first = `<step id="s" next="${b}" start-limit="${parameter('n')}"><batchlet ref="my${a}"/><end on="${a}*"/></step>`;
  const job = jobOf(jsl(first + step('t')), { a: 'X', b: 't', n: '3' });
  expect(job.elements[0]).toMatchObject({ next: 't', startLimit: 3, transitions: [{ kind: 'end', on: 'X*' }] });
  expect(firstWork(job).body.batchlet.ref).toBe('myX');
});

test("S1: a parameter's value is not substituted again on its way through properties", () => {
  const xml = jsl(`${properties({ p: a })}<step id="s">${batchlet({ v: property('p') })}</step>`);
  expect(firstWork(jobOf(xml, { a: b, b: 'no' })).body.batchlet.properties.v).toBe(b);
});

test.each([
  ['S3: a default without its semicolon', `${a}?:x`, /must end with a semicolon/],
  ['a misspelt operator', "#{jobParameter['a']}", /Did you mean "jobParameters"/],
  ['a name without quotes', '#{jobParameters[a]}', /Write it as #\{jobParameters\['name'\]\}/],
  ['defaults nested too deep', `${a}?:`.repeat(21) + ';'.repeat(21), /nested over 20/],
])('%s is an error', (_, template, message) => {
  expect(() => jobOf(jsl(properties({ v: template }) + step('s')))).toThrow(message);
});

test('properties that double at each turn are refused at the limit', () => {
  const doubling = Array.from({ length: 60 }, (_, n) => [`p${n + 1}`, property(`p${n}`).repeat(2)]);
  const xml = jsl(properties({ p0: 'x', ...Object.fromEntries(doubling) }) + step('s'));
  expect(() => jobOf(xml)).toThrow(/grows past/);
});

test('values that are too large together are refused, though each is within the limit', () => {
  const copies = Array.from({ length: 100 }, (_, n) => [`p${n}`, property('large')]);
  const xml = jsl(properties({ large: 'x'.repeat(1_000_000), ...Object.fromEntries(copies) }) + step('s'));
  expect(() => jobOf(xml)).toThrow(/too large once substituted/);
});

test('S4: earlier entries of the same list, then the step, then the job; later entries are invisible', () => {
  const [x, y, z] = ['x', 'y', 'z'].map(property);
  const own = batchlet({ before: x, x: 'own', after: x + y + z, ahead: `[${property('last')}]`, last: '!' });
  const xml = jsl(
    `${properties({ x: 'job', y: 'job', z: 'job' })}<step id="s">${own}${properties({ x: 'step', y: 'step' })}</step>`,
  );
  expect(firstWork(jobOf(xml)).body.batchlet.properties).toMatchObject({
    before: 'step',
    after: 'ownstepjob',
    ahead: '[]',
  });
});

test('S6: the plan is substituted for each partition, and is not judged before one begins', () => {
  const xml = jsl(`<step id="s">${properties({ size: plan('size') })}
    <chunk item-count="${property('size')}?:x;"><reader ref="${plan('reader')}"/><writer ref="w"/></chunk>
    <partition><plan partitions="2">${properties({ size: a, reader: 'r' }).replace('>', ' partition="1">')}</plan></partition>
  </step>`);
  const [partitioned] = allSteps(jobOf(xml, { a: '7' }));
  const { partitionProperties } = partitioned.partitioning.plan;
  expect(partitionProperties).toEqual([{}, { size: '7', reader: 'r' }]);
  expect(partitioned.bind({}).properties).toEqual({});
  expect(partitioned.bind({ partitionPlan: partitionProperties[1] }).body).toMatchObject({
    itemCount: 7,
    reader: { ref: 'r' },
  });
  expect(() => partitioned.bind({ partitionPlan: {} })).toThrow(/"item-count" of <chunk> is "x"/);
});

test('S7: an artifact gets only its own properties', () => {
  const xml = jsl(`${properties({ j: '1' })}<step id="s">${properties({ s: '2' })}${batchlet({ own: '3' })}</step>`);
  const job = jobOf(xml, { given: '4' });
  expect([job.properties, firstWork(job).properties, firstWork(job).body.batchlet.properties]).toEqual([
    { j: '1' },
    { s: '2' },
    { own: '3' },
  ]);
});

test('S8: an empty property is unset, and an empty attribute takes its default', () => {
  expect(firstWork(jobOf(jsl(`<step id="s">${batchlet({ v: a })}</step>`))).body.batchlet.properties).toEqual({});
  expect(firstWork(jobOf(jsl(chunk(`item-count="${a}" skip-limit=""`)))).body).toMatchObject({
    itemCount: 10,
    skipLimit: Infinity,
  });
  expect(jobOf(jsl(step('s', `next="${a}"`))).elements[0].next).toBeUndefined();
});

test("S9: each resolution sees only its own execution's parameters", () => {
  const xml = jsl(properties({ v: `${a}/${b}` }) + step('s'));
  expect([jobOf(xml, { a: '1', b: '1' }), jobOf(xml, { b: '2' })].map((job) => job.properties.v)).toEqual([
    '1/1',
    '/2',
  ]);
});

test('an override replaces a job property and what is built on it; an unknown one is an error', () => {
  const xml = jsl(properties({ folder: 'in', file: `${property('folder')}/a.csv` }) + step('s'));
  expect(jobOf(xml, {}, { overrides: { folder: a } }).properties.file).toBe(`${a}/a.csv`);
  expect(() => jobOf(xml, {}, { overrides: { foldr: 'x' } })).toThrow(/no property "foldr".*Did you mean "folder"/);
});
