import { expect, test } from 'vitest';
import { allSteps } from '../../engine/definition/model.ts';
import { FILE, chunk, definitionOf, firstWork, jobOf, jsl, parameter, problemsOf, properties, step } from './jobs.ts';

const flow = (id, content, attributes = '') => `<flow id="${id}" ${attributes}>${content}</flow>`;
const decision = (attributes = '') => `<decision id="d" ref="decider" ${attributes}/>`;
const partitioned = (content) => step('s', '', `<partition>${content}</partition>`);
const refs = (artifacts) => artifacts.map(({ ref }) => ref);

test.each([
  jsl(step('a'), 'xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0"'),
  jsl(step('a'), 'xmlns="http://xmlns.jcp.org/xml/ns/javaee" version="1.0"'),
  jsl(step('a'), 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="a b"'),
  '<b:job id="j" xmlns:b="https://jakarta.ee/xml/ns/jakartaee"><b:step id="a"><b:batchlet ref="b"/></b:step></b:job>',
  jsl(step('a')),
])('V1, D1: the job is named by its id in %s', (xml) => {
  expect(problemsOf(xml)).toEqual([]);
  expect(definitionOf(xml)).toMatchObject({ name: 'j', dialect: 'jsl' });
});

test.each([
  ['V2', 'unknown-attribute', chunk('itemcount="5"'), /Did you mean "item-count"/],
  ['V2', 'unknown-element', chunk('', '<procesor ref="p"/>'), /Did you mean "processor"/],
  ['V2', 'unknown-element', step('a', '', '<reader ref="r"/>'), /does not belong in <step>/],
  ['V2', 'repeated-element', chunk('', '<reader ref="r"/>'), /only one <reader>/],
  ['V2', 'missing-attribute', step('a', '', '<next on="*"/>'), /"to"/],
  ['V2', 'stray-text', `<properties><property name="a" value="">b</property></properties>${step('a')}`, /value="..."/],
  ['V2', 'duplicate-id', step('a') + flow('f', step('a')), /"a" is already used on line 1/],
  ['V2', 'bad-value', step('../a'), /cannot be an id/],
  ['V3', 'missing-element', '', /nothing to run/],
  ['V3', 'missing-element', flow('f', ''), /nothing to run/],
  ['V3', 'missing-element', '<split id="s"/>', /needs a <flow>/],
  ['V3', 'missing-element', '<step id="a"/>', /<chunk> or a <batchlet>/],
  ['V3', 'conflict', step('a', '', '<chunk><reader ref="r"/><writer ref="w"/></chunk>'), /not both/],
  ['V3', 'missing-element', '<step id="a"><chunk><reader ref="r"/></chunk></step>', /needs a <writer/],
  ['V3', 'conflict', partitioned('<plan/><mapper ref="m"/>'), /not both/],
  ['V3', 'missing-element', chunk('checkpoint-policy="custom"'), /needs a <checkpoint-algorithm/],
  ['V3', 'bad-value', chunk('checkpoint-policy="time"'), /item or custom/],
  ['V3', 'bad-value', chunk('item-count="0"'), /1 or more/],
  ['V3', 'bad-value', chunk('skip-limit="1.5"'), /whole number/],
  ['V3', 'bad-value', step('a', 'allow-start-if-complete="yes"'), /true or false/],
  ['V3', 'bad-value', partitioned('<plan partitions="99999999"/>'), /from 1 to 10000/],
  ['V3', 'bad-value', partitioned('<plan partitions="2"><properties partition="2"/></plan>'), /numbered from 0/],
  ['V3', 'empty-value', '<step id="a"><batchlet ref=""/></step>', /"ref" of <batchlet> is empty/],
  ['V3', 'cycle', step('a', 'next="b"') + step('b', 'next="c"') + step('c', 'next="b"'), /b → c → b/],
  ['V4, D11', 'leading-decision', decision() + step('a'), /cannot start with a decision/],
  ['V4', 'leading-decision', flow('f', decision() + step('a')), /cannot start with a decision/],
  ['V5', 'unknown-target', step('a', 'next="clean"') + step('cleanup'), /Did you mean "cleanup"/],
  ['V5', 'unknown-target', flow('f', step('a', 'next="b"')) + step('b'), /within its own job or flow/],
  ['V5', 'unknown-target', step('a', '', '<next on="*" to="b"/>') + flow('f', step('b')), /within its own/],
  ['V5', 'unknown-target', flow('f', step('a', '', '<stop on="*" restart="a"/>')), /Name the flow/],
  [
    'V5, D9',
    'unknown-target',
    `<split id="s">${flow('f', step('a'), 'next="b"')}</split>${step('b')}`,
    /within its own/,
  ],
  ['D4', 'missing-element', step('a', '', '<reducer ref="r"/>'), /needs a <partition>/],
  ['D6', 'missing-attribute', `${step('a')}<decision id="d"/>`, /"ref"/],
  ['D12', 'unknown-element', `${step('a')}<decider id="d"/>`, /may hold.*decision/],
])('%s: %s in %s', (_, code, content, message) => {
  expect(problemsOf(jsl(content))).toMatchObject([
    { severity: 'error', code, message: expect.stringMatching(message) },
  ]);
  expect(() => jobOf(jsl(content))).toThrow(message);
});

test('resolving throws one located error that lists them all', () => {
  const xml = jsl(`\n${step('a', 'next="z"')}\n${step('b', `start-limit="${parameter('n')}"`)}`);
  expect(() => jobOf(xml, { n: 'x' })).toThrow(
    expect.objectContaining({
      code: 'invalid-job',
      place: { file: FILE, line: 2 },
      message: expect.stringMatching(/"z".*\nline 3: "start-limit"/),
    }),
  );
});

test('V6: an unreachable step is legal, and so is a loop of transition elements', () => {
  expect(problemsOf(jsl(step('a', '', '<next on="AGAIN" to="a"/>') + step('b')))).toEqual([]);
});

test('D2, D7: a chunk has its defaults, and takes every attribute and list', () => {
  const none = { include: [], exclude: [] };
  const defaults = { itemCount: 10, timeLimit: 0, bufferItems: true, skipLimit: Infinity, retryLimit: Infinity };
  expect(firstWork(jobOf(jsl(chunk()))).body).toMatchObject({ ...defaults, processor: undefined, skippable: none });
  const full = chunk(
    'checkpoint-policy="custom" item-count=" 5 " time-limit="180" buffer-items="False" skip-limit="0" retry-limit="3"',
    `<checkpoint-algorithm ref="c"/>
     <skippable-exception-classes><exclude class="B"/><include class="a.A"/></skippable-exception-classes>`,
  );
  expect(firstWork(jobOf(jsl(full))).body).toMatchObject({
    itemCount: 5,
    timeLimit: 180,
    bufferItems: false,
    skipLimit: 0,
    retryLimit: 3,
    checkpointAlgorithm: { ref: 'c' },
    skippable: { include: ['a.A'], exclude: ['B'] },
  });
  expect(firstWork(jobOf(jsl(chunk('', '<checkpoint-algorithm ref="c"/>')))).body.checkpointAlgorithm).toBeUndefined();
});

test('D3, D5: bare listeners count, and children stand in any order', () => {
  const listeners = '<listener ref="1"/><listeners><listener ref="2"/></listeners><listener ref="3"/>';
  const job = jobOf(jsl(step('a', '', properties({ p: 'v' }) + listeners) + listeners + properties({ q: 'w' })));
  expect([refs(job.listeners), refs(firstWork(job).listeners)]).toEqual([
    ['1', '2', '3'],
    ['1', '2', '3'],
  ]);
  expect([job.properties, firstWork(job).properties]).toEqual([{ q: 'w' }, { p: 'v' }]);
});

test.each([
  (artifacts) => `<partition><plan partitions="2"/>${artifacts}</partition>`,
  (artifacts) => `<partition><plan partitions="2" threads="0"/></partition>${artifacts}`,
])('D4: partition artifacts stand inside or after the partition (%#)', (place) => {
  const job = jobOf(jsl(step('s', '', place('<reducer ref="r"/><collector ref="c"/><analyzer ref="a"/>'))));
  const expected = { plan: { partitions: 2, threads: 2 }, reducer: { ref: 'r' }, analyzer: { ref: 'a' } };
  expect(job.elements[0].partitioning).toMatchObject(expected);
  expect(firstWork(job).collector.ref).toBe('c');
});

test('D6, D8: transitions keep their order, in any mix and beside a next attribute', () => {
  const mix = '<stop on="S" restart="a"/><next on="N" to="a"/><end on="E" exit-status="X"/><fail on="F"/><end on="*"/>';
  const job = jobOf(jsl(step('a', 'next="d"', mix) + decision('next="b"') + step('b')));
  expect(job.elements[0].transitions).toEqual([
    { kind: 'stop', on: 'S', restart: 'a' },
    { kind: 'next', on: 'N', to: 'a' },
    { kind: 'end', on: 'E', exitStatus: 'X' },
    { kind: 'fail', on: 'F' },
    { kind: 'end', on: '*' },
  ]);
  expect(job.elements[1]).toMatchObject({ kind: 'decision', next: 'b', decider: { ref: 'decider' } });
});

test("D9: a transition between a split's flows is ignored, with a warning", () => {
  const xml = jsl(`<split id="s">${flow('f', step('a'), 'next="g"')}${flow('g', step('b'))}</split>`);
  expect(problemsOf(xml)).toMatchObject([{ severity: 'warning', code: 'ignored-transition' }]);
  expect(jobOf(xml).elements[0].flows[0].next).toBeUndefined();
});

test('D10: a no-rollback class that is not retryable gets a warning', () => {
  const list = (kind) => `<${kind}-exception-classes><include class="E"/></${kind}-exception-classes>`;
  expect(problemsOf(jsl(chunk('', list('no-rollback'))))).toMatchObject([
    { severity: 'warning', code: 'not-retryable' },
  ]);
  expect(problemsOf(jsl(chunk('', list('no-rollback') + list('retryable'))))).toEqual([]);
});

test('a chain of 10,000 steps resolves', () => {
  const steps = Array.from({ length: 10_000 }, (_, n) => step(`s${n}`, n < 9999 ? `next="s${n + 1}"` : ''));
  expect(allSteps(jobOf(jsl(steps.join('\n')))).at(-1)).toMatchObject({ id: 's9999', place: { line: 10_000 } });
});
