import { expect, test } from 'vitest';
import { jobRunner } from './harness.ts';
import { chunk, listeners, numbers, parameter, processor, properties, script, spy, step, writer } from './jsl.ts';

const { define, run } = jobRunner();

const algorithm = (methods) => script('checkpoint-algorithm', methods);

// TCK: InvokeJobSimpleChunk Checkpoint ChunkDefaultItemCount ReadMetric WriteMetric
test('C1, C3, C9: the reader opens first and closes last, and a chunk is ten items unless told', async () => {
  const { trace, counts } = await run(step('a', chunk({}, numbers(12), processor(), writer())));
  const chunks = ['write [1,2,3,4,5,6,7,8,9,10]', 'write [11,12]'];
  expect(trace).toEqual(['reader.open null', 'writer.open null', ...chunks, 'writer.close', 'reader.close']);
  expect(counts).toEqual({ read: 12, write: 12, commit: 2 });
});

test('C2: items are read and processed in turn, only null ends the input, and checkpoints follow the write', async () => {
  const reader = script('reader', {
    readItem: `trace('read'); return (this.items ??= [0, '', false, null]).shift()`,
    checkpointInfo: `trace('reader.checkpointInfo')`,
  });
  const process = script('processor', { processItem: `trace('process', JSON.stringify(a)); return a` });
  const write = script('writer', {
    writeItems: `trace('write', a.length)`,
    checkpointInfo: `trace('writer.checkpointInfo')`,
  });
  expect((await run(step('a', chunk({}, reader, process, write)))).trace.join('; ')).toBe(
    'read; process 0; read; process ""; read; process false; read; write 3; reader.checkpointInfo; writer.checkpointInfo',
  );
});

// TCK: ChunkNullCheckpointInfo
test('C1: an artifact that gives no checkpoint is opened with null on a restart', async () => {
  const reader = script('reader', {
    open: `trace('open', a)`,
    readItem: `if (this.read) throw new Bad(); return (this.read = 1)`,
    checkpointInfo: 'return null',
  });
  const first = await run(
    step('a', chunk({ 'item-count': 1 }, reader, script('writer', { writeItems: ';', open: `trace('open', a)` }))),
  );
  expect(first.counts).toMatchObject({ commit: 1 });
  expect((await first.restart()).trace).toEqual(['open null', 'open null']);
});

// TCK: ChunkTimeBased10Seconds ChunkTimeBasedTimeLimit0 ChunkTimeBasedDefaultCheckpoint ChunkRestartTimeBasedCheckpoint
// TCK: ChunkRestartTimeBasedDefaultCheckpoint
test('C4: time-limit ends a chunk after the item that passes it, and 0 or none is no limit', async () => {
  const slow = script('processor', {
    processItem: `if (a === 2) await sleep(1050); if (a == p.fail) throw new Bad(); return a`,
    'p.fail': parameter('fail'),
  });
  const job = (limit) => define(step('a', chunk({ 'time-limit': limit }, numbers(3), slow, writer())));
  const [limited, zero, none] = await Promise.all([1, 0, undefined].map((limit) => job(limit).run({ fail: 3 })));
  expect([limited.writes, zero.writes, none.writes]).toEqual(['1,2', '', '']);
  expect([(await limited.restart()).writes, (await none.restart()).writes]).toEqual(['3', '1,2,3']);
});

test('C5: a custom algorithm is asked after each item, the null read too, and item-count is ignored', async () => {
  const traced = Object.fromEntries(
    ['checkpointTimeout', 'beginCheckpoint', 'endCheckpoint'].map((name) => [name, `trace('${name}')`]),
  );
  const everyTwo = algorithm({
    ...traced,
    isReadyToCheckpoint: `trace('ready?'); return (this.n = (this.n ?? 0) + 1) === 2`,
  });
  const body = chunk({ 'checkpoint-policy': 'custom', 'item-count': 1 }, numbers(3), writer(), everyTwo);
  const { trace } = await run(step('a', listeners(spy('beforeChunk afterChunk')), body));
  const round = (items) =>
    `checkpointTimeout beginCheckpoint beforeChunk ready? ready? write [${items}] afterChunk endCheckpoint`;
  expect(trace.slice(2, -2).join(' ')).toBe(`${round('1,2')} ${round('3')}`);
});

// TCK: ChunkRestartCustomCheckpoint
test('C5, R5: a restart resumes from the last custom checkpoint', async () => {
  const everyThree = algorithm({ isReadyToCheckpoint: `return (this.n = (this.n ?? 0) + 1) % 3 === 0` });
  const job = define(
    step('a', chunk({ 'checkpoint-policy': 'custom' }, numbers(8, { fail: parameter('fail') }), writer(), everyThree)),
  );
  const first = await job.run({ fail: '5 Bad' });
  expect([first.writes, (await first.restart()).writes]).toEqual(['1,2,3', '4,5,6 7,8']);
});

// TCK: MetricsCommitCount
test.each([
  [9, 4, '1,2,3 4,5,6 7,8,9'],
  [0, 1, ''],
])(
  'C6: %i items by three make %i commits, the last with chunk listeners and no write',
  async (items, commit, written) => {
    const result = await run(
      step('a', listeners(spy('afterChunk beforeWrite')), chunk({ 'item-count': 3 }, numbers(items), writer())),
    );
    expect([result.counts.commit, result.writes]).toEqual([commit, written]);
    expect([result.count('afterChunk'), result.count('beforeWrite')]).toEqual([commit, commit - 1]);
  },
);

// TCK: ChunkNoProcessorDefined
test('C7: with no processor items pass through, and process listeners stay silent', async () => {
  const { writes, count } = await run(
    step('a', listeners(spy('beforeProcess afterRead')), chunk({}, numbers(2), writer())),
  );
  expect([writes, count('beforeProcess'), count('afterRead')]).toEqual(['1,2', 0, 3]);
});

// TCK: MetricsFilterCount
test('C8, C3: null filters an item, which still fills the chunk; a chunk with none left writes an empty list', async () => {
  const body = chunk({ 'item-count': 2 }, numbers(5), processor({ drop: '2,3,4' }), writer());
  const { trace, counts, account } = await run(step('a', body));
  expect(trace.slice(2, -2)).toEqual(['write [1]', 'write []', 'write [5]']);
  expect(counts).toEqual({ read: 5, write: 2, filter: 3, commit: 3 });
  expect(account).toEqual({ in: 5, written: 2, filtered: 3, rejected: 0 });
});

// TCK: MetricsInApp
test('C9, X1: artifacts see the metrics as of the last commit', async () => {
  const watching = script('listener', {
    beforeChunk: `const { read, write, commit } = context.step.metrics; trace('at', read, write, commit)`,
    afterStep: `trace('end', context.step.metrics.read)`,
  });
  const { trace } = await run(step('a', listeners(watching), chunk({ 'item-count': 2 }, numbers(3), writer())));
  expect(trace.filter((line) => /^(at|end)/.test(line))).toEqual(['at 0 0 0', 'at 2 2 1', 'end 3']);
});

// TCK: ChunkRestartItemCount7 ChunkRestartItemCount10 ChunkRestartChunk5
test.each([
  [7, 'reader.open 8', 'writer.open 7'],
  [10, 'reader.open 11', 'writer.open 10'],
  [5, 'reader.open 11', 'writer.open 10'],
])('C10, R5: by %i, a restart gets the copy taken at the commit, and counts from zero', async (size, ...opened) => {
  const job = define(step('a', chunk({ 'item-count': size }, numbers(20, { fail: parameter('fail') }), writer())));
  const first = await job.run({ fail: '13 Bad' });
  const second = await first.restart();
  expect([first.outcome, second.outcome, ...second.trace.slice(0, 2)]).toEqual([
    'FAILED/FAILED',
    'COMPLETED/COMPLETED',
    ...opened,
  ]);
  expect(`${first.writes} ${second.writes}`.split(/[ ,]/).map(Number)).toEqual(
    Array.from({ length: 20 }, (_, n) => n + 1),
  );
  expect([first.counts.read + second.counts.read, second.account.written]).toEqual([20, 20]);
});

// TCK: ChunkOnErrorListener
test('C11, L4: a fatal error closes the writer and reader, tells onError and rolls back; commits stand', async () => {
  const closing = script('writer', {
    writeItems: `trace('write', a)`,
    close: `trace('writer.close'); throw new Flaky()`,
  });
  const body = chunk({ 'item-count': 2 }, numbers(5), processor({ fail: '4 Bad' }), closing);
  const { trace, counts, failures, steps } = await run(step('a', listeners(spy('afterChunk onError')), body));
  expect(trace.slice(1)).toEqual(['write [1,2]', 'afterChunk', 'writer.close', 'reader.close', 'onError Bad']);
  expect([steps, counts]).toEqual([['a FAILED/FAILED'], { read: 2, write: 2, commit: 1, rollback: 1 }]);
  expect(failures.map(({ exception }) => exception)).toEqual(['Bad']);
});

test('C1: an error in closing after the last commit fails the step', async () => {
  const closing = script('writer', { writeItems: ';', close: `throw new Bad('not flushed')` });
  const { steps, trace } = await run(step('a', chunk({}, numbers(1), closing)));
  expect([steps, trace.at(-1)]).toEqual([['a FAILED/FAILED'], 'reader.close']);
});

test('C12: the transaction timeout is an ordinary step property, and is not enforced', async () => {
  const slow = script('processor', {
    processItem: `await sleep(1050); return context.step.properties['jakarta.transaction.global.timeout']`,
  });
  const timeout = properties({ 'jakarta.transaction.global.timeout': 1 });
  expect(await run(step('a', timeout, chunk({}, numbers(1), slow, writer())))).toMatchObject({
    outcome: 'COMPLETED/COMPLETED',
    writes: '1',
  });
});

test('D2: with buffer-items false, each item is written as it is processed, and commits stay by the chunk', async () => {
  const body = chunk({ 'item-count': 3, 'buffer-items': false }, numbers(4), processor({ drop: '2' }), writer());
  expect(await run(step('a', body))).toMatchObject({
    writes: '1 3 4',
    counts: { read: 4, write: 3, filter: 1, commit: 2 },
  });
});

// TCK: ChunkArtifactInstanceUniqueness
test('V7: each reference has an instance of its own, in each step', async () => {
  const counting = script('listener', { afterChunk: `trace('chunk', (this.n = (this.n ?? 0) + 1))` });
  const body = listeners(counting, counting) + chunk({ 'item-count': 1 }, numbers(1), writer());
  const { trace } = await run(step('a>b', body), step('b', body));
  expect(
    trace
      .filter((line) => line.startsWith('chunk'))
      .map((line) => line.at(-1))
      .join(''),
  ).toBe('11221122');
});
