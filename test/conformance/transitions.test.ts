import { expect, test } from 'vitest';
import { jobRunner } from './harness.ts';
import { batchlet, decision, end, fail, flow, listeners, next, parameter, script, split, step, stop } from './jsl.ts';

const { define, run } = jobRunner();

// A `TCK:` line names the compatibility kit's tests whose behaviour the test below it covers.

const returning = (exitStatus) => batchlet(`return '${exitStatus}'`);
const throwing = batchlet(`throw new Bad('broken')`);
const naming = `trace('decide', a.map((step) => step.stepName + ':' + step.exitStatus)); return 'GO'`;

// TCK: InvokeJobWithOneBatchletStep OneStepExecutionStatus
test('T1: statuses go from STARTED to COMPLETED, and an exit status that was never set takes its name', async () => {
  const seen = 'trace(job.batchStatus, job.exitStatus, context.step.batchStatus, context.step.exitStatus)';
  const { outcome, steps, trace } = await run(step('a', batchlet(seen)));
  expect(trace).toEqual(['a', 'STARTED null STARTED null']);
  expect([outcome, steps]).toEqual(['COMPLETED/COMPLETED', ['a COMPLETED/COMPLETED']]);
});

// TCK: InvokeJobWithTwoStepSequenceOfBatchlets InvokeJobWithFourStepSequenceOfBatchlets FourStepExecutionStatus
test('T2, V6: the first element runs first, only transitions move on, and a step with none ends the job', async () => {
  const { outcome, trace } = await run(step('a>c'), step('b>d'), step('c>b'), step('d'), step('never'));
  expect([outcome, trace]).toEqual(['COMPLETED/COMPLETED', ['a', 'c', 'b', 'd']]);
});

// TCK: InvokeJobWithNextElement
test('T3: the first matching element wins, and beats the next attribute', async () => {
  const first = step('a>b', returning('READY'), next('NO', 'b'), next('*', 'c'), next('READY', 'b'));
  expect((await run(first, step('b'), step('c'))).trace).toEqual(['a', 'c']);
});

test('T4: a pattern matches the whole status, by case, with only * and ? special', async () => {
  const misses = ['A.C', 'abc[1]', 'ABC', 'BC[1]', 'ABC[1]?', '.*'].map((on) => fail(on));
  const { outcome } = await run(step('a', returning('ABC[1]'), ...misses, end('?B*[1]*', 'MATCHED')));
  expect(outcome).toBe('COMPLETED/MATCHED');
});

// TCK: InvokeJobWithEndElement InvokeJobWithFailElement InvokeJobWithStopElement StoppedStepExecutionStatus
// TCK: StepExecutionExitStatus
test.each([
  [end('DONE', 'EARLY'), 'COMPLETED/EARLY'],
  [fail('DONE', 'WRONG'), 'FAILED/WRONG'],
  [stop('DONE'), 'STOPPED/STOPPED'],
])('T5: %s ends the job from inside a flow, and leaves the step as it was', async (element, expected) => {
  const { outcome, steps } = await run(flow('f>b', step('a', returning('DONE'), element)), step('b'));
  expect([outcome, steps]).toEqual([expected, ['a COMPLETED/DONE']]);
});

test("T6: a step's exit status is not the job's, where the last write wins", async () => {
  expect((await run(step('a', returning('MINE')))).outcome).toBe('COMPLETED/COMPLETED');
  const setting = (exitStatus) => batchlet(`job.exitStatus = '${exitStatus}'`);
  const { outcome } = await run(step('a>b', setting('ONE')), step('b', setting('TWO'), end('*')));
  expect(outcome).toBe('COMPLETED/TWO');
});

// TCK: FailedStepExecutionStatus
test('T7: a failed step fails the job past its next attribute, unless an element handles it', async () => {
  const failed = await run(step('a>b', throwing, next('COMPLETED', 'b')), step('b'));
  expect([failed.outcome, failed.steps]).toEqual(['FAILED/FAILED', ['a FAILED/FAILED']]);
  const handled = await run(step('a', throwing, next('*', 'b')), step('b'));
  expect([handled.outcome, handled.steps]).toEqual([
    'COMPLETED/COMPLETED',
    ['a FAILED/FAILED', 'b COMPLETED/COMPLETED'],
  ]);
});

test('T8: reaching an element twice fails the job, even one that is passed over as complete', async () => {
  const first = await run(step('a>b'), step('b', next('*', 'a')));
  expect([first.outcome, first.trace]).toEqual(['FAILED/FAILED', ['a', 'b']]);
  const second = await first.restart();
  expect([second.outcome, second.trace]).toEqual(['FAILED/FAILED', []]);
  expect(second.failures[0].message).toContain('"a" was reached a second time');
});

// TCK: SimpleFlow FlowTransitionToStep FlowTransitionWithinFlow StepInFlowStepExecution
test("T9: a flow's elements are tried against its last child's exit status, and then its next", async () => {
  const job = define(
    flow(
      'f>c',
      step('a>inner'),
      flow('inner', step('b', batchlet('return p.exit', { 'p.exit': parameter('exit') }))),
      next('ODD', 'd'),
    ),
    step('c'),
    step('d'),
  );
  expect((await job.run({ exit: 'ODD' })).trace).toEqual(['a', 'b', 'd']);
  expect((await job.run({ exit: 'EVEN' })).steps).toEqual([
    'a COMPLETED/COMPLETED',
    'b COMPLETED/EVEN',
    'c COMPLETED/COMPLETED',
  ]);
});

// TCK: InvokeJobSimpleSplit SplitTransitionToStep SplitFlowTransitionLoopSplitFlowSplit StepInFlowInSplitStepExecution
test('T10: nested splits run all their flows at once, on threads of their own, and wait for them', async () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const meeting = (name) => step(name, batchlet(`await until(...${JSON.stringify(names)}); return String(threadId)`));
  const nest = (depth) =>
    depth === names.length - 1
      ? meeting(names[depth])
      : split(
          `s${depth}${depth ? '' : '>last'}`,
          flow(`f${depth}`, meeting(names[depth])),
          flow(`g${depth}`, nest(depth + 1)),
        );
  const { outcome, trace, execution } = await run(nest(0), step('last'));
  expect([outcome, trace.at(-1), trace.length]).toEqual(['COMPLETED/COMPLETED', 'last', 6]);
  const threads = execution.steps.filter(({ name }) => name !== 'last').map(({ exitStatus }) => exitStatus);
  expect(new Set([...threads, '0']).size).toBe(6);
});

test.each([
  [fail('*', 'F'), stop('*', 'S'), 'FAILED/F'],
  [end('*', 'E'), stop('*', 'S'), 'STOPPED/S'],
  [end('*', 'E'), '', 'COMPLETED/E'],
])('T11: when flows of a split meet %s and %s, both finish and the job is %s', async (one, other, expected) => {
  const late = step('b', batchlet(`await until('a')`), other);
  const { outcome, trace } = await run(split('s>c', flow('f', step('a', one)), flow('g', late)), step('c'));
  expect([outcome, trace.toSorted()]).toEqual([expected, ['a', 'b']]);
});

// TCK: FlowTransitionToDecision SplitTransitionToDecision
test('T12: a decider gets the last step of a step, a flow, or each flow of a split; a second gets the same', async () => {
  const { trace } = await run(
    step('a>d1', returning('A')),
    decision('d1', naming, next('GO', 'f')),
    flow('f>d2', step('b>c'), step('c', returning('C'))),
    decision('d2', naming, next('GO', 's')),
    split('s>d3', flow('g', step('e>h'), step('h', returning('H'))), flow('i', step('j', returning('J')))),
    decision('d3', naming, next('GO', 'd4')),
    decision('d4', naming),
  );
  const given = trace.filter((line) => line.startsWith('decide'));
  expect(given).toEqual(['decide [a:A]', 'decide [c:C]', 'decide [h:H,j:J]', 'decide [h:H,j:J]']);
});

// TCK: DeciderEndNormal DeciderEndSpecial DeciderStopNormal DeciderStopSpecial DeciderFailNormal DeciderFailSpecial
// TCK: DeciderNextNormal DeciderNextSpecial DeciderExitStatusIsSetOnJobContext
test.each([
  ['1:end', 'COMPLETED/ENDED', ['a']],
  ['22:stop', 'STOPPED/22:stop', ['a']],
  ['3:fail', 'FAILED/BROKEN', ['a']],
  ['next', 'COMPLETED/next', ['a', 'b']],
  ['other', 'COMPLETED/other', ['a']],
])('T13: the decision %s becomes the exit status and is matched', async (decided, expected, ran) => {
  const routes = [end('?:end', 'ENDED'), stop('*:stop'), fail('*fail', 'BROKEN'), next('next', 'b')];
  const { outcome, trace, steps } = await run(step('a>d'), decision('d', `return '${decided}'`, ...routes), step('b'));
  expect([outcome, trace, steps.length]).toEqual([expected, ran, ran.length]);
});

test('T13, D6: a decider that throws fails the job; with no match, the next attribute is followed', async () => {
  const thrown = await run(step('a>d'), decision('d>b', `throw new Bad('undecided')`), step('b'));
  expect([thrown.outcome, thrown.trace]).toEqual(['FAILED/FAILED', ['a']]);
  expect(thrown.failures[0].message).toContain('undecided');
  expect((await run(step('a>d'), decision('d>b', `return 'X'`, end('Y')), step('b'))).trace).toEqual(['a', 'b']);
});

// TCK: DeciderCannotbeFirstElementOnStart JobExecutableSequenceToUnknown FlowTransitionToStepOutOfScope
// TCK: SplitTransitionToStepOutOfScope
test.each([
  ['V4, D11: a decision comes first', decision('d', `return 'X'`, next('*', 'a')) + step('a')],
  ['V5: a target does not exist', step('a>nowhere')],
  ['V5: a step leads out of its flow', flow('f', step('a>b')) + step('b')],
  ['V5: a split leads out of its flow', flow('f', split('s>b', flow('g', step('a')))) + step('b')],
])('%s: the job does not start', async (_, body) => {
  await expect(run(body)).rejects.toMatchObject({ name: 'JobStartException' });
});

// TCK: InvokeJobUsingTCCL
test('V7: a ref is an alias or a dotted class name, and one that cannot be built fails its step or job', async () => {
  const named = (ref) => batchlet().replace('"Script"', `"${ref}"`);
  const found = await run(step('a>b', named('com.example.Script')), step('b', named('scripted')));
  expect([found.outcome, found.trace]).toEqual(['COMPLETED/COMPLETED', ['a', 'b']]);
  const unbuilt = script('listener', { beforeJob: 'this is not JavaScript' });
  expect((await run(step('a', batchlet('not JavaScript either')))).steps).toEqual(['a FAILED/FAILED']);
  expect(await run(listeners(unbuilt), step('a'))).toMatchObject({ outcome: 'FAILED/FAILED', steps: [] });
});
