import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as jsl from '../conformance/jsl.ts';
import { artifact, SIX } from '../support/hosted.ts';
import { commandsHere } from '../support/commands.ts';
import { ORDERS, until } from '../support/sandbox.ts';

const { chunk, classes, parameter, partition, step, tag } = jsl;
const HEADER = 'order_id,date,customer,country,sku,qty,price,status,note\n';
const order = (id, qty = '1') => `${id},2026-01-01,A,DE,S,${qty},2.50,paid,\n`;
const job = (...body) => tag('job', { id: 'j' }, ...body);
const staging = (box) => fs.readdirSync(box.folder).filter((name) => name.startsWith('.') && name !== '.workspace');

/** While a file `hold` exists, waits at the row whose first cell it names; with `fail`, throws there once. */
const GATE = `import fs from 'node:fs';
  export default class {
    sideEffects = fs.existsSync('side-effects');
    afterChunk() {}
    hold = fs.existsSync('hold') && fs.readFileSync('hold', 'utf8');
    constructor(context) { this.signal = context.signal; }
    processItem(row) { return Object.values(row)[0] === this.hold ? this.wait(row) : row; }
    async wait(row) {
      fs.renameSync('hold', 'held');
      if (fs.existsSync('fail')) throw new Error('no');
      while (!this.signal.aborted) await new Promise((done) => setTimeout(done, 5));
      return row;
    }
  }`;
const APPENDER = `import fs from 'node:fs';
  export default class { writeItems(rows) { fs.appendFileSync('out.csv', rows.map(({ id }) => id + '\\n').join('')); } }`;

const reader = artifact('reader', 'csvReader', { path: 'in.csv' });
const writer = (path = 'out.csv') => artifact('writer', 'csvWriter', { path });
// With a chunk listener each commit is durable at once, so a test knows where a kill leaves it.
const copy = (to = writer(), head = 'copy') =>
  step(head, artifact('listener', 'Gate'), chunk({ 'item-count': 2 }, reader, artifact('processor', 'Gate'), to));

function six(definition = job(copy()), files = {}) {
  const code = { 'artifacts/Gate.js': GATE, 'artifacts/Appender.js': APPENDER };
  return commandsHere({ 'j.xml': definition, 'in.csv': SIX, ...code, ...files });
}

async function reach(box, id, args = ['run', 'j.xml']) {
  box.write('hold', id);
  const running = box.start(args);
  await until(() => !box.exists('hold'));
  return running;
}

async function killAt(box, id, args = undefined) {
  const { child, ended } = await reach(box, id, args);
  child.kill('SIGKILL');
  await ended;
}

async function stopAt(box, id) {
  const { ended } = await reach(box, id);
  await box.json('stop', '1');
  expect((await ended).code).toBe(3);
}

describe('after kill -9', () => {
  test('the run shows as interrupted and resumes from its commit, though its XML was renamed', async () => {
    const box = six();
    await killAt(box, '3');
    const { body } = await box.json('show', '1');
    expect(body).toMatchObject({
      status: 'FAILED',
      interrupted: true,
      steps: [{ account: { in: 2 }, counts: { commit: 1 } }],
    });
    fs.renameSync(box.path('j.xml'), box.path('other.xml'));
    expect((await box.json('restart', '1')).body.steps[0]).toMatchObject({
      counts: { read: 4 },
      account: { in: 6, written: 6 },
    });
    expect([box.read('out.csv'), staging(box)]).toEqual([SIX, []]);
  });

  test('before any commit, the earlier output stays until the end, and abandoning removes the leftover', async () => {
    const box = six(undefined, { 'out.csv': 'last night' });
    await killAt(box, '1');
    expect([box.read('out.csv'), staging(box).length]).toEqual(['last night', 1]);
    await box.json('abandon', '1');
    expect([box.read('out.csv'), staging(box)]).toEqual(['last night', []]);
    await killAt(box, '1');
    await box.json('run', 'j.xml');
    expect([box.read('out.csv'), staging(box)]).toEqual([SIX, []]);
  });

  test("an output whose name holds the time keeps the first attempt's name", async () => {
    const box = six(job(copy(writer(`out/#{systemProperties['timestamp']}.csv`))));
    await killAt(box, '3');
    const killed = Math.floor(Date.now() / 1000);
    await until(() => Math.floor(Date.now() / 1000) > killed);
    const [hidden] = fs.readdirSync(box.path('out'));
    await box.json('restart', '1');
    const names = fs.readdirSync(box.path('out'));
    expect([names.length, box.read(`out/${names[0]}`)]).toEqual([1, SIX]);
    expect(names[0]).toMatch(/^\d{4}/);
    expect(hidden).toContain(names[0]);
  });

  test.each([
    ['one thread', ''],
    ['partitions', partition(artifact('mapper', 'fileRanges'))],
  ])('grouped commits on %s resume from a checkpoint, to the bytes of an unbroken run', async (_, partitioning) => {
    // A pause in mid-file, so that a grouped commit has become durable however fast the machine is.
    const pausing = GATE.replace(
      'processItem(row) {',
      `processItem(row) { if (this.hold && row.order_id % 20000 === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);`,
    );
    const definition = job(
      step('copy', chunk({}, reader, artifact('processor', 'Gate'), writer(parameter('to'))), partitioning),
    );
    const box = commandsHere({ 'j.xml': definition, 'artifacts/Gate.js': pausing });
    box.writeOrders('in.csv', 150_000);
    await box.json('run', 'j.xml', 'to=unbroken.csv');
    await killAt(box, '130000', ['run', 'j.xml', 'to=out.csv']);
    const { in: committed } = (await box.json('show', '2')).body.steps[0].account;
    const [resumed] = (await box.json('run', 'j.xml', 'to=out.csv')).body.steps;
    expect([committed > 0, committed < 150_000, resumed.counts.read + committed]).toEqual([true, true, 150_000]);
    expect([box.bytes('out.csv').equals(box.bytes('unbroken.csv')), staging(box)]).toEqual([true, []]);
  });
});

describe('after a failure or a stop', () => {
  test('the chunk on which the writer failed is written by the restart', async () => {
    const failing = APPENDER.replace(
      'writeItems(rows) {',
      `$& if (rows[0].id === '3' && fs.existsSync('fail')) throw new Error('no');`,
    );
    const box = six(job(copy(artifact('writer', 'Appender'))), { 'artifacts/Appender.js': failing, fail: '' });
    expect([(await box.json('run', 'j.xml')).code, box.read('out.csv')]).toEqual([1, '1\n2\n']);
    fs.rmSync(box.path('fail'));
    await box.json('restart', '1');
    expect(box.read('out.csv')).toBe('1\n2\n3\n4\n5\n6\n');
  });

  test('UTF-16 output has exactly one byte order mark', async () => {
    const wide = artifact('writer', 'csvWriter', { path: 'out.csv', encoding: 'utf-16le', byteOrderMark: true });
    const box = six(job(copy(wide)));
    await stopAt(box, '2');
    expect((await box.json('restart', '1')).body.steps[0].counts.read).toBe(4);
    expect(box.bytes('out.csv')).toEqual(Buffer.from(`\uFEFF${SIX}`, 'utf16le'));
  });
});

describe('a change between attempts', () => {
  test('past the checkpoint goes on, and is noted', async () => {
    const box = six();
    await stopAt(box, '2');
    box.write('in.csv', SIX.replace('5', '50'));
    const { body } = await box.json('restart', '1');
    expect([body.steps[0].counts.read, box.read('out.csv')]).toEqual([4, SIX.replace('5', '50')]);
    expect(body.notes).toEqual([expect.stringMatching(/in\.csv was edited past the checkpoint/)]);
  });

  test.each([
    [
      'consumed input',
      (box) => box.write('in.csv', SIX.replace('1', '0\n1')),
      /in\.csv has changed in the part that was already read/,
    ],
    [
      'the staging file',
      (box) => box.write(staging(box)[0], 'id\n9\n9\n'),
      /its staging file .* is missing or was changed/,
    ],
    [
      "a built-in's settings",
      (box) =>
        box.write(
          'j.xml',
          job(
            copy(
              writer('./other/../out.csv').replace(
                '<properties>',
                '<properties><property name="delimiter" value=";"/>',
              ),
            ),
          ),
        ),
      /settings of its built-ins/,
    ],
  ])('to %s starts the step over, and says why', async (_, change, why) => {
    const box = six();
    await stopAt(box, '2');
    change(box);
    const { body } = await box.json('restart', '1');
    expect([box.read('out.csv'), body.steps[0].account.in]).toEqual([box.read('in.csv'), body.steps[0].counts.read]);
    expect(body.notes.at(-1)).toMatch(/Step "copy" starts over/);
    expect(body.notes.at(-1)).toMatch(why);
  });

  test.each([
    ["a user's writer", artifact('writer', 'Appender'), {}, '1\n2\n3\n4\n5\n6\n'],
    ['a processor that has side effects', writer(), { 'side-effects': '' }, SIX],
  ])('to consumed input is refused with %s, naming the file', async (_, to, files, expected) => {
    const box = six(job(copy(to)), files);
    await stopAt(box, '2');
    box.write('in.csv', SIX.replace('1', '0\n1'));
    const { code, body } = await box.json('restart', '1');
    expect([code, body.error.message]).toEqual([2, expect.stringMatching(/in\.csv has changed.*--again/)]);
    box.write('in.csv', SIX);
    await box.json('restart', '1');
    expect(box.read('out.csv')).toBe(expected);
  });

  const later = step('later', artifact('batchlet', 'Later'));
  const LATER = `import fs from 'node:fs';
    export default class { process() { if (fs.existsSync('move')) { fs.renameSync('in.csv', 'done.csv'); fs.rmSync('move'); } if (fs.existsSync('fail')) throw new Error('no'); } }`;

  test.each(['in.csv', 'out.csv'])('to %s, which a completed step used, is refused', async (name) => {
    const box = six(job(copy(writer(), 'copy>later'), later), { 'artifacts/Later.js': LATER, fail: '' });
    await box.json('run', 'j.xml');
    box.write(name, 'id\n7\n');
    const { code, body } = await box.json('restart', '1');
    expect([code, body.error.code]).toEqual([2, 'file-changed']);
    expect(body.error.message).toContain(name);
  });

  test('that the job made itself, by moving its input, does not stop a resume', async () => {
    const box = six(job(copy(writer(), 'copy>later'), later), { 'artifacts/Later.js': LATER, fail: '', move: '' });
    await box.json('run', 'j.xml');
    fs.rmSync(box.path('fail'));
    expect((await box.json('restart', '1')).body).toMatchObject({ status: 'COMPLETED', steps: [{ name: 'later' }] });
  });
});

describe('a bad row', () => {
  const orders =
    (file) =>
    (box, ...more) =>
      box.json('run', join(ORDERS, file), 'input=in.csv', 'output=out.csv', 'chunk=2', ...more);
  const rows = (fifth) => HEADER + [1, 2, 3, 4].map((id) => order(id)).join('') + fifth + order(6);

  test.each([
    ['text for a number', order(5, 'five'), /in\.csv, line 6: "five" in column "qty".*[Ff]ix/],
    ['a ragged row', order(5).replace(',\n', ',,extra\n'), /in\.csv, line 6: .*[Ff]ix/],
    ['an unclosed quote', order(5).replace('A', '"A'), /in\.csv, line 6: .*quot/],
  ])('with %s fails with one message, keeps the old output, and resumes once fixed', async (_, bad, message) => {
    const box = commandsHere({ 'in.csv': rows(bad), 'out.csv': 'last night' });
    const failed = await orders('orders.xml')(box);
    expect([failed.code, failed.body.failures.map((failure) => failure.message)]).toEqual([
      1,
      [expect.stringMatching(message)],
    ]);
    expect([failed.body.steps[0].account.in, box.read('out.csv')]).toEqual([4, 'last night']);
    box.write('in.csv', rows(order(5)));
    const { body } = await orders('orders.xml')(box);
    expect([body.instanceId, body.steps[0].counts.read, box.read('out.csv').split('\n').length]).toEqual([1, 2, 8]);
  });

  test.each(['orders.xml', 'orders-parallel.xml'])(
    'counts against the skip-limit of %s over all attempts',
    async (file) => {
      const box = commandsHere({
        'in.csv': HEADER + ['x', '1', '1', 'y', '1', 'z'].map((qty, id) => order(id, qty)).join(''),
      });
      expect((await orders(file)(box, 'skips=1')).body.status).toBe('FAILED');
      expect((await box.json('restart', '1', 'skips=2')).body.status).toBe('FAILED');
      const { body } = await box.json('restart', '2', 'skips=3');
      expect(body.steps[0].account).toEqual({ in: 6, written: 3, filtered: 0, rejected: 3 });
      const rejects = (await box.json('rejects', '1')).body;
      expect(rejects.map(({ line, raw }) => [line, raw])).toEqual([
        [2, order(0, 'x').trim()],
        [5, order(3, 'y').trim()],
        [7, order(5, 'z').trim()],
      ]);
    },
  );

  test('is the only kind of error that a list can skip in a built-in', async () => {
    const transform = artifact('processor', 'transform', { select: 'idd' });
    const box = six(
      job(step('copy', chunk({}, reader, transform, writer(), classes('skippable', 'java.lang.Exception')))),
    );
    expect((await box.json('run', 'j.xml')).body.failures[0].message).toMatch(/"idd".*Did you mean "id"/s);
  });
});

describe('publishing', () => {
  test('lets input and output be one file, which is then already processed', async () => {
    const doubling = artifact('processor', 'transform', { select: 'id * 2 as id' });
    const box = six(job(step('copy', chunk({}, reader, doubling, writer(parameter('to'))))));
    await box.json('run', 'j.xml', 'to=in.csv');
    expect([(await box.json('run', 'j.xml', 'to=in.csv')).code, box.read('in.csv')]).toEqual([
      2,
      'id\n2\n4\n6\n8\n10\n12\n',
    ]);
  });

  test('that fails at the rename keeps the work, and a retry only publishes it', async () => {
    const box = six();
    box.write(
      'artifacts/Gate.js',
      `import fs from 'node:fs';
      export default class { processItem(row) { if (row.id === '6') fs.mkdirSync('out.csv/blocked', { recursive: true }); return row; } }`,
    );
    expect((await box.json('run', 'j.xml')).body.failures[0].message).toContain('out.csv');
    fs.rmSync(box.path('out.csv'), { recursive: true });
    const [{ counts, account }] = (await box.json('restart', '1')).body.steps;
    expect([counts.read, account.written, box.read('out.csv'), staging(box)]).toEqual([0, 6, SIX, []]);
  });

  test('that did not happen makes the old file an error to read', async () => {
    const second = step('second', chunk({}, artifact('reader', 'csvReader', { path: 'out.csv' }), writer('final.csv')));
    const first = copy().replace('</step>', `${jsl.next('*', 'second')}</step>`);
    const box = six(job(first, second), { 'out.csv': 'id\nstale\n', hold: '3', fail: '' });
    const { body } = await box.json('run', 'j.xml');
    expect([body.failures[1].code, box.exists('final.csv')]).toEqual(['unpublished-input', false]);
  });

  test('that never will happen, as the job completed without the step, leaves no staging file', async () => {
    const box = six(job(copy().replace('</step>', `${jsl.end('*')}</step>`)), { hold: '3', fail: '' });
    expect([(await box.json('run', 'j.xml')).body.status, staging(box)]).toEqual(['COMPLETED', []]);
  });
});
