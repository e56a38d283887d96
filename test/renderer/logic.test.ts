import { CompletionContext } from '@codemirror/autocomplete';
import { EditorState } from '@codemirror/state';
import { describe, expect, test } from 'vitest';
import { emptyTally } from '../../engine/runtime/executions.ts';
import { vocabulary } from '../../main/api/app/vocabulary.ts';
import { drawJob } from '../../renderer/diagram/layout.ts';
import { completeBuiltIns, jobLanguage } from '../../renderer/editor/completion.ts';
import { usePagedRows } from '../../renderer/grid/paged-rows.ts';
import { ROW_HEIGHT, rowWindow } from '../../renderer/grid/window.ts';
import { formatParameters, formatPercent } from '../../renderer/language/format.ts';
import { howFar } from '../../renderer/language/sentences.ts';
import { linesOfStep, parseLogLine } from '../../renderer/run/log-lines.ts';
import { currentRate, sampled, timeLeft } from '../../renderer/stores/pace.ts';
import { stepRows } from '../../renderer/run/step-rows.ts';
import { until } from '../support/sandbox.ts';

const node = (id, more = {}) => ({
  id,
  kind: 'step',
  artifacts: [],
  partitioned: false,
  routes: [],
  children: [],
  ...more,
});
const step = (name, status, more = {}) => ({
  ...emptyTally(),
  stepExecutionId: name,
  name,
  status,
  partitions: [],
  ...more,
});

describe('a long list', () => {
  test.each([3, 50_000, 1_000_000, 20_000_000])('can show any of %i rows whole, and draws few', (count) => {
    const viewport = 500;
    for (const index of [0, 1, Math.floor(count / 3), count - 1]) {
      for (const from of [0, 1e9]) {
        const top = rowWindow(count, viewport, from).reveal(index);
        const { first, end, shift, height } = rowWindow(count, viewport, top);
        const onScreen = shift + (index - first) * ROW_HEIGHT - top;
        expect(onScreen).toBeGreaterThan(-0.01);
        expect(onScreen + ROW_HEIGHT).toBeLessThan(viewport + 0.01);
        expect([first <= index, index < end, end - first < 40, height <= 8e6]).toEqual([true, true, true, true]);
      }
    }
  });

  test('skips the pages that a drag passes, and keeps its rows while they are fetched again', async () => {
    const asked = [];
    let version = 'old';
    const list = usePagedRows(async (offset, limit) => {
      asked.push(offset);
      return { rows: Array.from({ length: limit }, (_, index) => `${version} ${offset + index}`), total: 1e6 };
    });
    for (const first of [0, 1000, 2000, 900_100]) list.show(first, first + 30);
    await until(() => list.rowAt(900_100));
    expect(asked).toEqual([0, 900_000, 900_200].slice(0, asked.length));
    version = 'new';
    list.refresh();
    expect(list.rowAt(900_100)).toBe('old 900100');
    await until(() => list.rowAt(900_100) === 'new 900100');
  });
});

test('the pace comes from the last seconds, falls when a run stalls, and its samples stay few', () => {
  let samples = [];
  const hour = 3_600_000;
  for (let time = 1000; time <= hour; time += 100) {
    const progress = { done: time, total: 4 * hour };
    samples = sampled(samples, { steps: [step('a', 'STARTED', { counts: { read: time * 2 }, progress })] }, time);
  }
  expect([currentRate(samples, hour), currentRate(samples, hour + 5000)]).toEqual([2000, 0]);
  expect(timeLeft(samples)).toBeCloseTo(3 * hour, 0);
  expect([samples[0].time, samples.length <= 600]).toEqual([1000, true]);
  expect(timeLeft(sampled([], { steps: [step('a', 'STARTED')] }, 1000))).toBeNull();
});

test('a resumed run lists the steps that were done before, those at work and those to come', () => {
  const nodes = [
    node('a'),
    node('both', { kind: 'split', children: [node('f', { kind: 'flow', children: [node('b')] })] }),
    node('c'),
  ];
  const earlier = { executionId: 7, steps: [step('a', 'COMPLETED'), step('b', 'FAILED')] };
  const partitions = [{ ...emptyTally(), index: 0, status: 'STARTED' }];
  const run = { status: 'STARTED', attempt: 2, steps: [step('b', 'STARTED', { partitions })] };
  expect(
    stepRows(run, nodes, [earlier]).map((row) => [row.label, row.status, row.doneIn ?? row.note, row.parents.length]),
  ).toEqual([
    ['a', 'COMPLETED', 7, 0],
    ['both', undefined, 'in parallel', 0],
    ['b', 'STARTED', 'attempt 2', 1],
    ['Partition 1', 'STARTED', undefined, 2],
    ['c', 'WAITING', undefined, 0],
  ]);
});

test("a step's log holds its own lines and the unnamed ones written while it ran", () => {
  const texts = ['Step "a" started.', '[a #1] hello', 'plain', 'Step "a" ended: FAILED.', '[b] other', 'Job ended.'];
  const lines = texts.map((text) => parseLogLine(`2026-01-31T21:00:00.000Z ${text}`));
  expect(linesOfStep(lines, 'a').map(({ text }) => text)).toEqual([texts[0], 'Partition 2: hello', 'plain', texts[3]]);
});

test('a diagram keeps its boxes apart, through a loop, an unknown target and a step named like an ending', () => {
  const to = (on, id) => ({ on, to: { id } });
  const { boxes, arrows } = drawJob([
    node('end', { routes: [to('AGAIN', 'end'), to('*', 'b'), to('X', 'nowhere')] }),
    node('b', { routes: [to('BACK', 'end'), { on: '*', to: { ending: 'end' } }] }),
    node('empty', { kind: 'flow' }),
  ]);
  expect(boxes.map(({ key }) => key).sort()).toEqual(['end', 'node b', 'node empty', 'node end', 'start']);
  expect(arrows.filter(({ path }) => !path.includes('NaN'))).toHaveLength(6);
  const overlap = (a, b) =>
    a !== b && a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  expect(boxes.filter((a) => boxes.some((b) => overlap(a, b)))).toEqual([]);
});

test.each([
  ['<reader ref="|"/>', 'csvReader', 'csvWriter'],
  ['<decision id="d" ref="|"/>', 'condition', 'csvReader'],
  ['<processor ref="transform"><properties><property name="|"/></properties></processor>', 'select', 'path'],
  ['<writer ref="csvWriter"><properties><property name="dialect" value="|"/></properties></writer>', 'excel', 'path'],
])('the editor completes %s', (text, offered, notOffered) => {
  const state = EditorState.create({ doc: text.replace('|', ''), extensions: jobLanguage(vocabulary()) });
  const { options } = completeBuiltIns(vocabulary(), new CompletionContext(state, text.indexOf('|'), true));
  expect(options.map(({ label }) => label)).toContain(offered);
  expect(options.map(({ label }) => label)).not.toContain(notOffered);
});

test('how far a run got is not given as a share of its rows', () => {
  const failed = step('a', 'FAILED', { account: { in: 2 }, progress: { done: 60, total: 80 } });
  expect(howFar({ steps: [failed] })).toBe('Step “a” had committed 2 rows. By size, it was 75% through its input.');
});

test('100% means done, and parameters show files by name', () => {
  expect([0.9999, 1].map(formatPercent)).toEqual(['99%', '100%']);
  expect(formatParameters({ a: 'C:\\in\\x.csv', b: '/in/y.csv', day: '03/04/2026' })).toBe(
    'a=x.csv  b=y.csv  day=03/04/2026',
  );
});
