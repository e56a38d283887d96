import { expect, test } from 'vitest';
import { jobRunner } from './harness.ts';
import {
  batchlet,
  chunk,
  listeners,
  numbers,
  parameter,
  partition,
  plan,
  planned,
  script,
  spy,
  step,
  stop,
  tag,
  writer,
} from './jsl.ts';

const { define, run } = jobRunner();

const tracing = (...methods) =>
  Object.fromEntries(methods.map((name) => [name, `trace('${name}', ...(a ? [a] : []))`]));
const reducer = script(
  'reducer',
  tracing(
    'beginPartitionedStep',
    'beforePartitionedStepCompletion',
    'rollbackPartitionedStep',
    'afterPartitionedStepCompletion',
  ),
);
const analyzer = script('analyzer', {
  analyzeCollectorData: `trace('data', a)`,
  analyzeStatus: `trace('status', a, b)`,
});
const numbered = (process) => batchlet(process, { 'p.n': planned('n') });
const FAIL_IF_ASKED = `trace('partition', p.n); if (job.parameters.fail?.includes(p.n)) throw new Bad()`;

// TCK: InvokeJobWithOnePartitionedStep
test('P1, S6: partitions run at once on worker threads, each with its own plan properties', async () => {
  const meeting = numbered(`trace('in' + p.n); await until('in0', 'in1', 'in2'); trace('thread', threadId)`);
  const { trace, outcome } = await run(step('a', meeting, partition(plan([{ n: 0 }, { n: 1 }, { n: 2 }]))));
  const threads = new Set(trace.filter((line) => line.startsWith('thread')));
  expect([outcome, threads.size, threads.has('thread 0')]).toEqual(['COMPLETED/COMPLETED', 3, false]);
});

test('P1: threads caps how many run at once, and a plan has one partition unless told', async () => {
  const lingering = numbered(`await sleep(30); trace('out')`);
  expect((await run(step('a', lingering, partition(plan([{}, {}, {}], 1))))).trace.join(' ')).toBe('a out a out a out');
  expect((await run(step('a', partition(tag('plan'))))).trace).toEqual(['a']);
});

// TCK: PartitionedPlanCollectorAnalyzerReducerComplete
test('P2, D4: the order on the main thread; step listeners run once, and chunk listeners in each partition', async () => {
  const mapper = script('mapper', { mapPartitions: `trace('mapPartitions'); return { partitions: 2, threads: 1 }` });
  const body = chunk({}, script('reader', { readItem: 'return null' }), script('writer', { writeItems: ';' }));
  const { trace } = await run(
    step('a', listeners(spy('beforeStep afterStep afterChunk')), body, partition(mapper), reducer),
  );
  expect(trace.join('; ')).toBe(
    'beforeStep; beginPartitionedStep; mapPartitions; afterChunk; afterChunk; ' +
      'beforePartitionedStepCompletion; afterPartitionedStepCompletion COMMIT; afterStep',
  );
});

// TCK: ZeroBasedPartitionedPlanCollectorAnalyzerReducerRollback
test("P3, P5: when a partition fails the others finish, its batchlet's collector still runs, and the step rolls back", async () => {
  const collector = script('collector', { collectPartitionData: 'return p.n', 'p.n': planned('n') });
  const job = define(
    step('a', numbered(FAIL_IF_ASKED), partition(plan([{ n: 0 }, { n: 1 }], 1), collector, analyzer, reducer)),
  );
  const { trace, steps } = await job.run({ fail: '0' });
  expect([steps, trace.filter((line) => line !== 'a').join('; ')]).toEqual([
    ['a FAILED/FAILED'],
    'beginPartitionedStep; partition 0; data 0; status FAILED FAILED; partition 1; data 1; status COMPLETED COMPLETED; ' +
      'rollbackPartitionedStep; afterPartitionedStepCompletion ROLLBACK',
  ]);
});

test.each([
  ['mapper', script('mapper', { mapPartitions: `throw new Bad('no plan')` })],
  ['collector', plan([{}]) + script('collector', { collectPartitionData: `throw new Bad('no data')` })],
  [
    'analyzer',
    plan([{}]) +
      script('collector', { collectPartitionData: ';' }) +
      script('analyzer', { analyzeCollectorData: `throw new Bad('no use')` }),
  ],
])('P3: a %s that throws rolls the step back, with one failure', async (_, artifacts) => {
  const { trace, steps, failures } = await run(step('a', partition(artifacts, reducer)));
  expect(trace.slice(-2)).toEqual(['rollbackPartitionedStep', 'afterPartitionedStepCompletion ROLLBACK']);
  expect([steps, failures.map(({ exception }) => exception)]).toEqual([['a FAILED/FAILED'], ['Bad']]);
});

// TCK: PartitionedCollectorAnalyzerReducerChunkRestartItemCount10
test("P4: a collector runs after every commit and not on failure, and the analyzer's sum survives a restart", async () => {
  const collector = script('collector', { collectPartitionData: 'return context.step.metrics.commit' });
  const summing = script('analyzer', { analyzeCollectorData: `trace('data', a, ++context.step.persistentUserData)` });
  const job = define(
    step('a', chunk({}, numbers(30, { fail: parameter('fail') }), writer()), partition(plan([{}]), collector, summing)),
  );
  const data = ({ trace }) => trace.filter((line) => line.startsWith('data'));
  expect(data(await job.run())).toEqual(['data 1 1', 'data 2 2', 'data 3 3', 'data 4 4']);
  const failed = await job.run({ fail: '25 Bad' });
  expect([data(failed), data(await failed.restart())]).toEqual([
    ['data 1 1', 'data 2 2'],
    ['data 1 3', 'data 2 4'],
  ]);
});

// TCK: InvokeJobWithOnePartitionedStepExitStatus
test("P6, P7: analyzer calls never overlap and use the main contexts; the step's one execution sums the metrics", async () => {
  const collector = script('collector', {
    collectPartitionData: `context.step.exitStatus = 'EXIT' + p.n; return p.n + ':' + context.step.metrics.commit`,
    'p.n': planned('n'),
  });
  const careful = script('analyzer', {
    analyzeCollectorData: `if (this.busy) throw new Bad('overlap'); this.busy = true; await sleep(10); this.busy = false; trace('seen', a)`,
    analyzeStatus: `trace('seen', b.at(-1) + ':' + a); context.step.exitStatus = 'ANALYZED'`,
  });
  const body = chunk({ 'item-count': 2 }, numbers(planned('last')), writer());
  const result = await run(
    step(
      'a',
      body,
      partition(
        plan([
          { n: 0, last: 3 },
          { n: 1, last: 2 },
        ]),
        collector,
        careful,
      ),
    ),
  );
  for (const n of [0, 1]) {
    expect(result.trace.filter((line) => line.startsWith(`seen ${n}`))).toEqual([
      `seen ${n}:1`,
      `seen ${n}:2`,
      `seen ${n}:COMPLETED`,
    ]);
  }
  expect([result.steps, result.counts]).toEqual([['a COMPLETED/ANALYZED'], { read: 5, write: 5, commit: 4 }]);
  expect(result.execution.steps[0].partitions.map(({ counts, exitStatus }) => [counts.read, exitStatus])).toEqual([
    [3, 'EXIT0'],
    [2, 'EXIT1'],
  ]);
});

/** Partition n reads n1 to n4, two a chunk; `count` and `override` come from the parameters. */
function mapped() {
  const mapper = script('mapper', {
    mapPartitions: `trace('map'); const { count, override, fail } = job.parameters;
      const partitionProperties = Array.from({ length: count }, (_, n) => ({ first: n * 10 + 1, last: n * 10 + 4, fail }));
      return { partitions: Number(count), threads: 1, partitionProperties, partitionsOverride: override === 'yes' }`,
  });
  const reader = numbers(planned('last'), { first: planned('first'), fail: planned('fail') });
  return define(step('a', chunk({ 'item-count': 2 }, reader, writer()), partition(mapper, reducer)));
}

// TCK: PartitionedMapperOverrideFalseOnRestart
test('P8: a restart maps again, keeps the old count, and resumes only the unfinished partitions', async () => {
  const first = await mapped().run({ count: 3, fail: '14 Bad' });
  const second = await first.restart({ count: 5 });
  expect([first.writes, second.writes, second.count('map')]).toEqual(['1,2 3,4 11,12 21,22 23,24', '13,14', 1]);
  expect([second.outcome, second.counts.read, second.account.written]).toEqual(['COMPLETED/COMPLETED', 2, 12]);
});

// TCK: PartitionedMapperOverrideTrueSamePartitionNumOnRestart PartitionedMapperOverrideTrueDiffPartitionNumOnRestart
test.each([
  [2, '1,2 3,4 11,12 13,14'],
  [1, '1,2 3,4'],
])('P9: with override, a restart rolls back once and runs all %i of the new plan', async (count, writes) => {
  const first = await mapped().run({ count: 2, override: 'yes', fail: '14 Bad' });
  const second = await first.restart({ count, override: 'yes' });
  expect(first.trace.slice(0, 3)).toEqual(['beginPartitionedStep', 'map', 'reader.open null']);
  expect(second.trace.slice(0, 3)).toEqual(['beginPartitionedStep', 'map', 'rollbackPartitionedStep']);
  expect([second.writes, second.count('rollback'), second.account.written]).toEqual([writes, 1, count * 4]);
});

// TCK: RerunPartitionAndBatchlet
test('P10: a step that completed and may start again runs every partition', async () => {
  const body = [numbered(FAIL_IF_ASKED), partition(plan([{ n: 0 }, { n: 1 }], 1)), stop('COMPLETED')];
  const ran = ({ trace }) => trace.filter((line) => line !== 'a').join();
  const first = await define(step(['a', { 'allow-start-if-complete': true }], ...body)).run({ fail: '1' });
  const second = await first.restart();
  expect([ran(second), ran(await second.restart())]).toEqual(['partition 1', 'partition 0,partition 1']);
});
