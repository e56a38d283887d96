import { expect, test } from 'vitest';
import { jobRunner } from './harness.ts';
import * as jsl from './jsl.ts';

const { define, run } = jobRunner();

const { batchlet, chunk, decision, flow, listeners, next, numbers, parameter, partition, plan, planned } = jsl;
const { processor, properties, script, split, spy, step, writer } = jsl;

// TCK: OneArtifactIsJobAndStepListener
test('L1, D3: listeners nest, run in document order, and one artifact may be of several kinds', async () => {
  const both = (name) => spy('beforeJob afterJob beforeStep afterStep', name);
  const { trace } = await run(
    listeners(both('1.'), both('2.')),
    step('a', both('3.'), both('4.'), chunk({}, numbers(0), writer())),
  );
  expect(trace.join(' ')).toBe(
    '1.beforeJob 2.beforeJob 3.beforeStep 4.beforeStep reader.open null writer.open null writer.close reader.close ' +
      '3.afterStep 4.afterStep 1.afterJob 2.afterJob',
  );
});

// TCK: ChunkItemListeners
test('L2: the order of a chunk, with afterRead and afterProcess firing for null too', async () => {
  const all = spy('beforeChunk beforeRead afterRead beforeProcess afterProcess beforeWrite afterWrite afterChunk');
  const write = script('writer', { writeItems: `trace('write')`, checkpointInfo: `trace('checkpointInfo')` });
  const { trace } = await run(step('a', listeners(all), chunk({}, numbers(2), processor({ drop: '2' }), write)));
  expect(trace.slice(1, -1).join('; ')).toBe(
    'beforeChunk; beforeRead; afterRead 1; beforeProcess 1; afterProcess 1 1; ' +
      'beforeRead; afterRead 2; beforeProcess 2; afterProcess 2 null; beforeRead; afterRead null; ' +
      'beforeWrite [1]; write; afterWrite [1]; afterChunk; checkpointInfo',
  );
});

// TCK: ChunkItemListenersOnError OnWriteErrorItems OnProcessErrorItems
test.each([
  ['Read', chunk({}, numbers(2, { fail: '1 Bad' }), writer()), 'onReadError Bad'],
  ['Process', chunk({}, numbers(2), processor({ fail: '1 Bad' }), writer()), 'onProcessError 1 Bad'],
  ['Write', chunk({}, numbers(2), writer({ fail: '1 Bad' })), 'onWriteError [1,2] Bad'],
])('L3: on a fatal error, on%sError replaces the "after" call', async (phase, body, expected) => {
  const { trace, outcome } = await run(step('a', listeners(spy(`after${phase} on${phase}Error`)), body));
  expect([outcome, trace.slice(2, -2)]).toEqual(['FAILED/FAILED', [expected]]);
});

// TCK: getException getExceptionListenerBased
test('L5, X4: afterStep and afterJob see a failure and its very error, and may still set the exit status', async () => {
  const afterStep = `const s = context.step; trace(s.batchStatus, s.exception === s.transientUserData); s.exitStatus = 'SEEN'`;
  const afterJob = `trace(job.batchStatus); job.exitStatus = 'NOTED'`;
  const body = batchlet('throw (context.step.transientUserData = new Bad())');
  const { trace, steps, outcome } = await run(
    listeners(script('listener', { afterJob })),
    step('a', listeners(script('listener', { afterStep })), body, next('SEEN', 'b')),
    step(
      'b',
      listeners(script('listener', { afterStep: 'trace(context.step.batchStatus, context.step.exception)' })),
      jsl.fail('*'),
    ),
  );
  expect(trace).toEqual(['a', 'FAILED true', 'b', 'STARTED null', 'FAILED']);
  expect([outcome, steps]).toEqual(['FAILED/NOTED', ['a FAILED/SEEN', 'b COMPLETED/COMPLETED']]);
});

test.each([
  ['beforeStep', ['afterStep', 'afterJob'], ['a FAILED/FAILED']],
  ['afterStep', ['a', 'afterStep', 'afterJob'], ['a FAILED/FAILED']],
  ['beforeJob', ['afterJob'], []],
  ['afterJob', ['a', 'afterStep', 'afterJob'], ['a COMPLETED/COMPLETED']],
])(
  'L6: a listener that throws in %s fails its step or job, and the "after" calls still run',
  async (event, trace, steps) => {
    const all = listeners(spy('afterStep afterJob'), script('listener', { [event]: 'throw new Bad()' }));
    expect(await run(all, step('a', all))).toMatchObject({ outcome: 'FAILED/FAILED', trace, steps });
  },
);

// TCK: ExamineJobContextInArtifact ExamineStepContextInArtifact JobContextGetId StepContextGetId
// TCK: JobLevelPropertiesCount JobLevelPropertiesPropertyValue JobLevelPropertiesShouldNotBeAvailableThroughStepContext
// TCK: StepLevelPropertiesCount StepLevelPropertiesPropertyValue StepLevelPropertiesShouldNotBeAvailableThroughJobContext
test('X1: the contexts give names, ids and the properties of their own level only', async () => {
  const seen = `const s = context.step; trace(JSON.stringify([job.jobName, job.instanceId, job.executionId, job.properties, s.stepName, s.stepExecutionId, s.properties]))`;
  const { trace, execution } = await run(properties({ j: 1, k: 2 }), step('a', properties({ s: 3 }), batchlet(seen)));
  const { jobName, instanceId, executionId, steps } = execution;
  const expected = [jobName, instanceId, executionId, { j: '1', k: '2' }, 'a', steps[0].stepExecutionId, { s: '3' }];
  expect(JSON.parse(trace[1])).toEqual(expected);
});

// TCK: BatchArtifactPropertyInjection InitializedPropertyIsOverwritten PropertyWithJobParameter DefaultPropertyName
// TCK: GivenPropertyName PropertyInnerScopePrecedence PropertyQuestionMarkSimple PropertyQuestionMarkComplex
// TCK: PropertyWithConcatenation JavaSystemProperty
test('S1 to S5, S7, S8: an artifact receives its own properties, substituted, and no others', async () => {
  const own = {
    'p.plain': 'text',
    'p.joined': `${parameter('name')}.txt`,
    'p.inner': `#{jobProperties['level']}`,
    'p.fallback': `${parameter('none')}?:other;`,
    'p.path': `${parameter('none')}?:#{systemProperties['file.separator']};${parameter('name')}?:f;.txt`,
    'p.empty': parameter('none'),
  };
  const job = define(
    properties({ level: 'job' }),
    step('a', properties({ level: 'step' }), batchlet('trace(JSON.stringify(p))', own)),
  );
  const { sep } = await import('node:path');
  const expected = { plain: 'text', joined: 'x.txt', inner: 'step', fallback: 'other', path: `${sep}x.txt` };
  expect(JSON.parse((await job.run({ name: 'x' })).trace[1])).toEqual(expected);
});

// TCK: MyStepContextBatchlet
test('X2: transient data lasts for one execution or one step, and is never stored', async () => {
  const body = batchlet(
    `const s = context.step; trace(typeof job.transientUserData?.call, s.transientUserData); job.transientUserData = s.transientUserData = () => {}`,
  );
  const first = await run(step('a>b', body), step(['b', { 'allow-start-if-complete': true }], body, jsl.stop('*')));
  expect(first.trace).toEqual(['a', 'undefined null', 'b', 'function null']);
  expect((await first.restart()).trace).toEqual(['b', 'undefined null']);
});

// TCK: PersistedStepData UserDataIsPersistedAfterCheckpoint
test('X3: persistent data is saved with each commit and at a failure, and passes to the next execution', async () => {
  const counting = script('processor', {
    processItem: `trace('had', context.step.persistentUserData?.get('last')); context.step.persistentUserData = new Map([['last', a]]);
      if (a == p.fail) throw new Bad(); if (a == p.kill) globalThis.process.kill(globalThis.process.pid, 'SIGKILL'); return a`,
    'p.fail': parameter('fail'),
    'p.kill': parameter('kill'),
  });
  const job = define(
    step('a>d', chunk({ 'item-count': 2 }, numbers(6), counting, writer())),
    decision('d', `return 'LAST ' + a[0].persistentUserData.get('last')`),
  );
  const failed = await job.run({ fail: 3 });
  const killed = await failed.restart({ kill: 6 });
  const resumed = await killed.restart();
  expect([killed.trace[2], resumed.trace[2], resumed.outcome]).toEqual(['had 3', 'had 4', 'COMPLETED/LAST 6']);
});

const PROBE = `const s = context.step;
  trace(job.jobName, job.instanceId, job.executionId, job.properties.j, job.exitStatus, job.transientUserData);
  job.exitStatus = job.transientUserData = s.stepName + '-set'`;

// TCK: JobContextIsUniqueForMainThreadAndFlowsInSplits SplitFlowContextPropagation
test("X5: a split's flows have job contexts of their own, and a plain flow shares its thread's", async () => {
  const probing = (head) => step(head, batchlet(PROBE));
  const { trace, execution } = await run(
    properties({ j: 'J' }),
    probing('a>s'),
    split('s>f', flow('g', probing('b>c'), probing('c'))),
    flow('f', probing('d')),
  );
  const ids = `${execution.jobName} ${execution.instanceId} ${execution.executionId} J`;
  const seen = ['null null', 'null null', 'b-set b-set', 'a-set a-set'].map((values) => `${ids} ${values}`);
  expect(trace.filter((line) => line.length > 1)).toEqual(seen);
});

// TCK: JobContextIsUniqueForMainThreadAndPartitions StepContextIsUniqueForMainThreadAndPartitions PartitionContextPropagation
test('X5: each partition has contexts of its own, with the same names, ids and properties', async () => {
  const stepState = `trace(s.stepName, s.stepExecutionId, s.properties.s, s.exitStatus, s.transientUserData, s.persistentUserData)`;
  const set = (value) =>
    `s.exitStatus = s.transientUserData = s.persistentUserData = job.transientUserData = '${value}'`;
  const own = script('listener', {
    beforeStep: `const s = context.step; ${set('main')}`,
    afterStep: `const s = context.step; ${stepState}; trace(job.exitStatus, job.transientUserData)`,
  });
  const body = batchlet(`${PROBE}; ${stepState}; ${set('partition')}`);
  const { trace, execution } = await run(
    properties({ j: 'J' }),
    step('a', properties({ s: 'S' }), listeners(own), body, partition(plan([{}, {}], 1))),
  );
  const { jobName, instanceId, executionId, steps } = execution;
  const ids = `a ${steps[0].stepExecutionId} S`;
  const fresh = ['a', `${jobName} ${instanceId} ${executionId} J null null`, `${ids} null null null`];
  expect(trace).toEqual([...fresh, ...fresh, `${ids} main main main`, 'null main']);
});

test("B1: a batchlet's exit status is the one on its context, else the one it returns, else its batch status", async () => {
  const { steps } = await run(
    step('a>b', batchlet(`context.step.exitStatus = 'SET'; return 'RETURNED'`)),
    step('b>c', batchlet(`return 'RETURNED'`)),
    step('c', batchlet('return null')),
  );
  expect(steps).toEqual(['a COMPLETED/SET', 'b COMPLETED/RETURNED', 'c COMPLETED/COMPLETED']);
});

/** Waits for `stop`, with nothing else to keep its thread alive. */
const waiting = (then, more) =>
  batchlet(
    `if (!job.parameters.quick) await new Promise((done) => { this.done = done; trace('waiting' + (p.n ?? '')) }); ${then}`,
    {
      stop: `trace('stop', job.batchStatus); this.done()`,
      ...more,
    },
  );

// TCK: InvokeJobWithUserStop InvokeJobWithUserStopAndRestart
test('B2, B3, L5: Stop calls stop, tries no transition, and keeps the exit statuses that were set', async () => {
  const after = listeners(script('listener', { afterStep: 'trace(context.step.batchStatus)' }));
  const live = await define(
    step('a', after, waiting(`job.exitStatus = 'MINE'; return 'CANCELLED'`), next('*', 'b')),
    step('b'),
  ).start();
  const stopped = await live.stopAfter('waiting');
  expect(stopped).toMatchObject({ outcome: 'STOPPED/MINE', steps: ['a STOPPED/CANCELLED'] });
  expect(stopped.trace).toEqual(['a', 'waiting', 'stop STOPPING', 'STOPPING']);
  expect((await stopped.restart({ quick: 'yes' })).steps).toEqual(['a COMPLETED/CANCELLED', 'b COMPLETED/COMPLETED']);
});

test('B3: a batchlet that throws after stop has failed', async () => {
  const live = await define(step('a', waiting('throw new Bad()'), next('*', 'b')), step('b')).start();
  expect(await live.stopAfter('waiting')).toMatchObject({ outcome: 'FAILED/FAILED', steps: ['a FAILED/FAILED'] });
});

// TCK: StopRunningPartitionedStep StopRestartRunningPartitionedStep
test('B3, P3: Stop reaches every flow and partition, and a restart runs them again', async () => {
  const partitioned = step('a', waiting('', { 'p.n': planned('n') }), partition(plan([{ n: 1 }, { n: 2 }])));
  const live = await define(
    split('s>c', flow('f', partitioned), flow('g', step('b', waiting('', { 'p.n': 3 })))),
    step('c'),
  ).start();
  const stopped = await live.stopAfter('waiting1', 'waiting2', 'waiting3');
  expect([stopped.outcome, stopped.count('stop'), stopped.steps.toSorted()]).toEqual([
    'STOPPED/STOPPED',
    3,
    ['a STOPPED/STOPPED', 'b STOPPED/STOPPED'],
  ]);
  expect((await stopped.restart({ quick: 'yes' })).trace.toSorted()).toEqual(['a', 'a', 'b', 'c']);
});

test('B4: a chunk step finishes its item, writes, commits and closes', async () => {
  const pausing = script('processor', {
    processItem: `if (a === 3 && !job.parameters.quick) { trace('waiting'); while (!context.signal.aborted) await sleep(5) } return a`,
  });
  const stopped = await (
    await define(step('a', chunk({}, numbers(5), pausing, writer()))).start()
  ).stopAfter('waiting');
  expect(stopped.trace.slice(3)).toEqual(['write [1,2,3]', 'writer.close', 'reader.close']);
  expect([stopped.steps, stopped.counts]).toEqual([['a STOPPED/STOPPED'], { read: 3, write: 3, commit: 1 }]);
  expect((await stopped.restart({ quick: 'yes' })).writes).toBe('4,5');
});
