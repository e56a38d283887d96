import { expect, test } from 'vitest';
import { jobRunner } from './harness.ts';
import {
  batchlet,
  chunk,
  decision,
  end,
  fail,
  flow,
  listeners,
  next,
  numbers,
  parameter,
  script,
  split,
  spy,
  step,
  stop,
  writer,
} from './jsl.ts';

const { define, run } = jobRunner();

const failsIfAsked = batchlet(`if (job.parameters.fail === context.step.stepName) throw new Bad()`);
const again = (id) => [id, { 'allow-start-if-complete': true }];

// TCK: InvokeJobWithUncaughtExceptionFailAndRestart JobAttributeRestartableTrue
test('R2, R3, R5: a restart passes over completed steps, with no execution or listener, and runs the failed one', async () => {
  const job = define(step('a>b', listeners(spy('beforeStep'))), step('b>c', failsIfAsked), step('c'));
  const second = await (await job.run({ fail: 'b' })).restart();
  expect(second).toMatchObject({ trace: ['b', 'c'], steps: ['b COMPLETED/COMPLETED', 'c COMPLETED/COMPLETED'] });
});

test("R2: a stop's restart target holds for the next execution only", async () => {
  const job = define(step(again('a'), stop('*', undefined, 'c')), step('b'), step('c', failsIfAsked));
  const second = await (await job.run()).restart({ fail: 'c' });
  expect([second.trace, (await second.restart()).trace]).toEqual([['c'], ['a']]);
});

// TCK: TransitionElementOnAttrValuesWithRestartJobParamOverrides
test("R3, S9: a completed step's exit status is matched again, against the restart's own patterns", async () => {
  const routes = [stop(`${parameter('stop')}?:NONE;`, 'HELD'), fail(`${parameter('fail')}?:NONE;`), next('*', 'b')];
  const job = define(step('a', batchlet(`return 'READY'`), ...routes), step('b', end('*', 'DONE')));
  const first = await job.run({ stop: 'READY' });
  const second = await first.restart({ stop: 'REA*' });
  const third = await second.restart({ fail: 'READY' });
  const results = [first, second, third, await third.restart()].map(({ outcome, trace }) => `${outcome} ${trace}`);
  expect(results).toEqual(['STOPPED/HELD a', 'STOPPED/HELD ', 'FAILED/FAILED ', 'COMPLETED/DONE b']);
});

// TCK: AllowStartIfCompleteRestartExecution
test('R4: allow-start-if-complete reruns a step with null checkpoints and its persistent data', async () => {
  const counting = listeners(script('listener', { beforeStep: `trace('start', ++context.step.persistentUserData)` }));
  const first = await run(step(again('a'), counting, chunk({}, numbers(2), writer()), stop('*')));
  const second = await first.restart();
  expect(second.trace.slice(0, 4)).toEqual(['start 2', 'reader.open null', 'writer.open null', 'write [1,2]']);
  expect(second.account).toEqual({ in: 2, written: 2, filtered: 0, rejected: 0 });
});

test('R5: a failed step resumes even though a transition had handled it', async () => {
  const body = chunk({ 'item-count': 1 }, numbers(3, { fail: parameter('fail') }), writer());
  const job = define(step('a', body, next('FAILED', 'b')), step('b', stop('*')));
  const second = await (await job.run({ fail: '2 Bad' })).restart();
  expect([second.outcome, second.writes]).toEqual(['COMPLETED/COMPLETED', '2 3']);
});

// TCK: StartLimitVariation1 StartLimitVariation3
test('R6: start-limit counts real starts; one too many fails the job, with no execution or transition', async () => {
  const limited = step(['b', { 'start-limit': `${parameter('limit')}?:2;` }], failsIfAsked, fail('FAILED', 'HANDLED'));
  const first = await define(step(['a>b', { 'start-limit': 1 }]), limited).run({ fail: 'b' });
  const second = await first.restart({ fail: 'b' });
  const third = await second.restart();
  expect([second.outcome, third.outcome, third.steps]).toEqual(['FAILED/HANDLED', 'FAILED/FAILED', []]);
  expect(third.failures[0].message).toContain('start-limit of 2');
  expect((await third.restart({ limit: 0 })).steps).toEqual(['b COMPLETED/COMPLETED']);
});

// TCK: StartLimitVariation2
test('R3, R6: a completed restart target is passed over too, and a rerun counts as a start', async () => {
  const first = await run(
    step('a>b'),
    step(['b>c', { 'allow-start-if-complete': true, 'start-limit': 2 }]),
    step('c', stop('*', 'HELD', 'a')),
  );
  const second = await first.restart();
  expect([second.outcome, second.trace]).toEqual(['STOPPED/HELD', ['b']]);
  expect(await second.restart()).toMatchObject({ outcome: 'FAILED/FAILED', trace: [] });
});

const deciding = (...routes) =>
  decision(
    'd',
    `trace('decide', a.map((step) => step.exitStatus)); return job.parameters.go ?? 'HOLD'`,
    stop('HOLD'),
    ...routes,
  );
const SHAPES = {
  'a step': (make) => make('a>d') + deciding(),
  'a step in its flow': (make) => flow('f', make('a>d'), deciding()),
  'a flow': (make) => flow('f>d', step('x>a'), make('a')) + deciding(),
  'a split': (make) => split('s>d', flow('f', make('a')), flow('g', make('b'))) + deciding(),
};

// TCK: DeciderTransitionFromStepAndAllowRestart DeciderTransitionFromStepAndAllowRestartFalse
// TCK: DeciderTransitionFromStepWithinFlowAndAllowRestart DeciderTransitionFromStepWithinFlowAndAllowRestartFalse
// TCK: DeciderTransitionFromFlowAndAllowRestart DeciderTransitionFromFlowAndAllowRestartFalse
// TCK: DeciderTransitionFromSplitAndAllowRestart DeciderTransitionFromSplitAndAllowRestartFalse
test.each(
  Object.keys(SHAPES).flatMap((shape) => [
    [shape, true],
    [shape, false],
  ]),
)("R7: a decider after %s reruns with each step's latest execution (steps rerun: %s)", async (shape, reruns) => {
  const make = (id) => step(reruns ? again(id) : id, batchlet(`return job.parameters.go ? 'NEW' : 'OLD'`));
  const second = await (await run(SHAPES[shape](make))).restart({ go: 'ON' });
  const seen = Array(shape === 'a split' ? 2 : 1).fill(reruns ? 'NEW' : 'OLD');
  expect([second.outcome, second.trace.at(-1)]).toEqual(['COMPLETED/ON', `decide [${seen}]`]);
});
