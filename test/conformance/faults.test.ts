import { expect, test } from 'vitest';
import { jobRunner } from './harness.ts';
import { chunk, classes, listeners, numbers, processor, script, spy, step, writer } from './jsl.ts';

const { define, run } = jobRunner();

const SKIPS = 'onSkipReadItem onSkipProcessItem onSkipWriteItem';
const RETRIES = 'onRetryReadException onRetryProcessException onRetryWriteException';
const ERRORS = 'onReadError onProcessError onWriteError';

/** Ten items by five, with errors in one phase. */
function failing(phase, fail, attributes, ...lists) {
  const given = (role) => (role === phase ? { fail } : {});
  const reader = numbers(10, { ...given('read'), holds: attributes.holds });
  const body = chunk(
    { 'item-count': 5, ...attributes, holds: undefined },
    reader,
    processor(given('process')),
    writer(given('write')),
    ...lists,
  );
  return run(step('a', listeners(spy(`${SKIPS} ${RETRIES} ${ERRORS} onError`)), body));
}

const heard = ({ trace }) => trace.filter((line) => line.startsWith('on'));

// TCK: ChunkSkipReadNoSkipChildEx
test.each([
  ['Bad', 'Worst', true],
  ['Bad -Worse', 'Worst', false],
  ['Bad -Worse', 'Bad', true],
  ['Bad -Worse Worst', 'Worst', true],
  ['Bad -Bad', 'Bad', false],
  ['Worse', 'Bad', false],
  ['java.lang.Exception', 'Flaky', true],
  ['java.lang.Throwable -com.example.Outer$Flaky', 'Flaky', false],
  ['com.example.Unknown java.lang.Error', 'Bad', false],
])('E1, E11: under the list "%s", is %s skipped? %s', async (list, thrown, skipped) => {
  const { execution } = await failing('read', `3 ${thrown}`, {}, classes('skippable', list));
  expect(execution.status).toBe(skipped ? 'COMPLETED' : 'FAILED');
});

test.each([
  [
    'open',
    chunk({}, numbers(1), script('writer', { writeItems: ';', open: 'throw new Bad()' }), classes('skippable', 'Bad')),
  ],
  [
    'a listener',
    listeners(script('listener', { afterRead: 'throw new Bad()' })) +
      chunk({}, numbers(1), writer(), classes('skippable', 'Bad')),
  ],
])('E2: the lists do not cover %s', async (_, body) => {
  expect((await run(step('a', body))).steps).toEqual(['a FAILED/FAILED']);
});

test('E2: an error in checkpointInfo counts as one in writing', async () => {
  const write = script('writer', {
    writeItems: `trace('write', a)`,
    checkpointInfo: `if (!this.failed) { this.failed = true; throw new Flaky() }`,
  });
  const result = await run(
    step('a', listeners(spy(RETRIES)), chunk({}, numbers(2), write, classes('retryable', 'Flaky'))),
  );
  expect(result).toMatchObject({
    outcome: 'COMPLETED/COMPLETED',
    writes: '1,2 1 2',
    counts: { write: 2, rollback: 1 },
  });
  expect(result.count('onRetryWriteException')).toBe(1);
});

// TCK: ChunkSkipRead ChunkSkipProcess ChunkSkipWrite MetricsSkipRead MetricsSkipProcess MetricsSkipWrite ChunkSkipOnError
test.each([
  [
    'E3',
    'read',
    '1,2,4,5 6,7,8,9,10',
    { read: 9, write: 9, readSkip: 1 },
    ['onReadError Bad', 'onSkipReadItem Bad'],
    [''],
  ],
  [
    'E3',
    'process',
    '1,2,4,5 6,7,8,9,10',
    { read: 10, write: 9, processSkip: 1 },
    ['onProcessError 3 Bad', 'onSkipProcessItem 3 Bad'],
    ['3'],
  ],
  [
    'E4',
    'write',
    '6,7,8,9,10',
    { read: 10, write: 5, writeSkip: 1 },
    ['onWriteError [1,2,3,4,5] Bad', 'onSkipWriteItem [1,2,3,4,5] Bad'],
    ['1', '2', '3', '4', '5'],
  ],
])(
  '%s, L3: a %s skip goes on with no rollback, and keeps what it drops as rejects',
  async (_, phase, writes, counts, events, raws) => {
    const result = await failing(phase, '3 Bad', {}, classes('skippable', 'Bad'));
    expect([result.writes, result.counts, heard(result)]).toEqual([writes, { ...counts, commit: 3 }, events]);
    expect(result.account).toEqual({ in: 10, written: counts.write, filtered: 0, rejected: raws.length });
    expect(await result.rejects()).toEqual(
      raws.map((raw) => ({ step: 'a', file: null, line: null, reason: 'Bad: item 3', raw })),
    );
  },
);

// TCK: ChunkSkipReadExceedSkip ChunkSkipProcessExceedSkip ChunkSkipWriteExceedSkip
test.each(['read', 'process', 'write'])(
  'E5: the %s error past skip-limit gets no skip callback and fails the step',
  async (phase) => {
    const result = await failing(phase, '2 Bad, 7 Bad', { 'skip-limit': 1 }, classes('skippable', 'Bad'));
    expect([result.outcome, result.count('onSkip'), result.counts[`${phase}Skip`]]).toEqual(['FAILED/FAILED', 1, 1]);
    expect(result.failures[0].message).toContain('skip-limit of 1');
  },
);

test('E5: a limit is one total over all phases', async () => {
  const body = chunk(
    { 'skip-limit': 2 },
    numbers(3, { fail: '1 Bad' }),
    processor({ fail: '2 Bad' }),
    writer({ fail: '3 Bad' }),
    classes('skippable', 'Bad'),
  );
  expect(await run(step('a', body))).toMatchObject({
    outcome: 'FAILED/FAILED',
    counts: { readSkip: 1, processSkip: 1 },
  });
});

// TCK: RetryReadListener RetryProcessListener RetryWriteListener
test.each(['read', 'process', 'write'])(
  'E5, D10: the %s error past retry-limit gets no retry callback',
  async (phase) => {
    const result = await failing(phase, '2 Flaky', { 'retry-limit': 2 }, classes('retryable', 'Flaky'));
    expect([result.outcome, result.count('onRetry'), result.counts.rollback]).toEqual(['FAILED/FAILED', 2, 3]);
  },
);

// TCK: TranRollbackRetryReadSkipRead TranRollbackRetryProcessSkipProcess TranRollbackRetryWriteSkipWrite
test.each(['read', 'process', 'write'])(
  'E6: a %s error in both lists is retried first, and skipped during the retry',
  async (phase) => {
    const result = await failing(phase, '8 Bad', {}, classes('skippable', 'Bad'), classes('retryable', 'Bad'));
    const after = { read: '9,10', process: ' 9,10', write: '9 10' }[phase];
    expect(result.writes).toBe(`1,2,3,4,5 6 7 ${after}`);
    expect(heard(result).flatMap((line) => /^on(Skip|Retry)/.exec(line)?.[1] ?? [])).toEqual(['Retry', 'Skip']);
    expect(result.account).toEqual({ in: 10, written: 9, filtered: 0, rejected: 1 });
  },
);

test('E6: when the preferred limit is spent, the other is tried', async () => {
  const lists = [classes('skippable', 'Bad'), classes('retryable', 'Bad')];
  const skipped = await failing('process', '8 Bad', { 'retry-limit': 0 }, ...lists);
  expect(skipped.counts).toEqual({ read: 10, write: 9, commit: 3, processSkip: 1 });
  const retried = await failing('process', '8 Bad 2', { 'skip-limit': 0 }, ...lists);
  expect(retried.counts).toMatchObject({ write: 10, rollback: 2 });
});

// TCK: ChunkRetryRead ChunkRetryOnError
test.each([
  ['read', ['onReadError Flaky', 'onRetryReadException Flaky']],
  ['process', ['onProcessError 3 Flaky', 'onRetryProcessException 3 Flaky']],
  ['write', ['onWriteError [1,2,3,4,5] Flaky', 'onRetryWriteException [1,2,3,4,5] Flaky']],
])('E7, L3: with no rollback, only the failed %s is repeated, with its listeners', async (phase, events) => {
  const result = await failing(
    phase,
    '3 Flaky 2',
    { holds: true },
    classes('retryable', 'Flaky'),
    classes('no-rollback', 'Flaky'),
  );
  expect([result.writes, result.counts]).toEqual(['1,2,3,4,5 6,7,8,9,10', { read: 10, write: 10, commit: 3 }]);
  expect(heard(result)).toEqual([...events, ...events]);
});

test('E7, D10: no-rollback alone does nothing', async () => {
  expect((await failing('process', '3 Flaky 1', {}, classes('no-rollback', 'Flaky'))).outcome).toBe('FAILED/FAILED');
});

test('E8, E9, E10: a retry reopens at the checkpoint, and runs the items it had reached one to a commit', async () => {
  const { trace, counts } = await failing('process', '8 Flaky 1', {}, classes('retryable', 'Flaky'));
  expect(trace.slice(2, -2)).toEqual([
    'write [1,2,3,4,5]',
    'onProcessError 8 Flaky',
    'onRetryProcessException 8 Flaky',
    'writer.close',
    'reader.close',
    'onError Flaky',
    'reader.open 6',
    'writer.open 5',
    'write [6]',
    'write [7]',
    'write [8]',
    'write [9,10]',
  ]);
  expect(counts).toEqual({ read: 10, write: 10, commit: 5, rollback: 1 });
});

test('E10: a rollback undoes rejects, and never a skip count', async () => {
  const result = await failing(
    'process',
    '7 Bad, 8 Flaky 1',
    {},
    classes('skippable', 'Bad'),
    classes('retryable', 'Flaky'),
  );
  expect(result.counts).toMatchObject({ read: 10, write: 9, processSkip: 2 });
  expect([result.account.rejected, (await result.rejects()).length]).toEqual([1, 1]);
});

test('B2: Stop ends a retry that would go on for ever', async () => {
  const body = chunk({}, numbers(3), processor({ fail: '1 Flaky' }), writer(), classes('retryable', 'Flaky'));
  const live = await define(step('a', listeners(spy('onError')), body)).start();
  expect((await live.stopAfter('onError Flaky')).steps).toEqual(['a STOPPED/STOPPED']);
});
