import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as jsl from '../conformance/jsl.ts';
import { artifact, hosted } from '../support/hosted.ts';
import { ON_WINDOWS } from '../support/sandbox.ts';
import { seeded, SOAK, tell } from './support/seeded.ts';
import { during, trialOf } from './support/trial.ts';

const PLAINLY = {
  ENOSPC: /The disk is full/,
  EIO: /input\/output error/,
  EACCES: /Permission was denied/,
  EBUSY: /The file is in use/,
  EPERM: /The file is in use/,
};

const messagesOf = (ending) => (ending.error ? [ending.error] : ending.failures).map(({ message }) => message);

test.each(SOAK ? ['serial', 'partitioned', 'gzip', 'file per value', 'workbook'] : ['gzip'])(
  'a fault at any call is told plainly, and loses nothing: %s',
  async (name) => {
    const random = seeded(name);
    const trial = await trialOf(name);
    await trial.start().ended;
    const points = trial.calls().map((_, index) => index + 1);
    await trial.finishRound({ reportedComplete: true });
    const broken = [];
    for (const at of random.share(points, 4)) {
      const trap = { at, code: random.pick(Object.keys(PLAINLY)), lasting: random.pick([false, true]) };
      const { code, body, stderr } = await trial.start({ trap }).ended;
      const what = `${trap.lasting ? 'lasting ' : ''}${trap.code} at "${trial.note('sprung')}"`;
      await during(what, async () => {
        // A fault in tidying up, or one that a second try overcomes, need not fail the run.
        await trial.finishRound({ reportedComplete: code === 0, tidy: code !== 0 });
        expect(stderr).not.toMatch(/^\s+at /m);
        if (code !== 0) expect(messagesOf(body).join('\n')).toMatch(PLAINLY[trap.code]);
      }).catch((error) => (broken.push(error), trial.reset()));
    }
    if (broken.length > 0) throw new AggregateError(broken, `${broken.length} faults broke a promise`);
    tell(`faults, ${name}: ${points.length} calls`);
  },
);

test('a full disk fails the run, and a target in use fails it before any row or keeps all the work', async () => {
  const trial = await trialOf('serial');
  const cases = [
    [
      { code: 'ENOSPC', calls: '^write data', at: 2, lasting: true },
      { committed: 3, readAgain: 5 },
    ],
    [
      { code: 'ENOSPC', calls: '^close data', at: 2 },
      { committed: 9, readAgain: 0 },
    ],
    [
      { code: 'EPERM', calls: '^open data/out.csv', at: 1 },
      { committed: 0, readAgain: 7 },
    ],
    [
      { code: 'EBUSY', calls: '^rename data/out.csv', at: 1, lasting: true },
      { committed: 9, readAgain: 0 },
    ],
  ];
  for (const [trap, expected] of cases) {
    const failed = await trial.runWatched({ trap });
    expect([failed.status, messagesOf(failed)]).toEqual(['FAILED', [expect.stringMatching(PLAINLY[trap.code])]]);
    expect(trial.box.read('disk/data/out.csv')).toBe('last night\n');
    const resumed = await trial.finishRound();
    expect({ committed: failed.steps[0].account.in, readAgain: resumed.steps[0].counts.read }).toEqual(expected);
  }
});

// Windows does not sync folders.
describe.skipIf(ON_WINDOWS)('a step that fails between its rename and the record of it', () => {
  async function failAfterRename(name, target) {
    const trial = await trialOf(name);
    await trial.runWatched({});
    const calls = trial.calls();
    const before = calls.slice(0, calls.lastIndexOf(`rename data/${target}`));
    await trial.finishRound();
    const at = before.filter((call) => call === 'sync data').length + 1;
    expect((await trial.runWatched({ trap: { code: 'EIO', calls: '^sync data$', at } })).status).toBe('FAILED');
    return trial;
  }

  test('resumes, though an earlier step wrote the same file', async () => {
    const trial = await failAfterRename('workbook', 'out.xlsx');
    const { steps } = await trial.finishRound();
    expect(steps.map(({ name, counts }) => [name, counts.read])).toEqual([['b', 0]]);
  });

  test('does not start over on an input that it has replaced', async () => {
    const trial = await failAfterRename('in place', 'in.csv');
    const definition = trial.box.read('j.xml');
    trial.box.write('j.xml', definition.replace('n * 2', 'n * 3'));
    await expect(trial.asHost(trial.launch)).rejects.toMatchObject({ code: 'cannot-resume' });
    trial.box.write('j.xml', definition);
    await trial.finishRound();
  });
});

describe('an input that changes while it is read fails the step, and the old output stays', () => {
  const input = `id\n${'1234567\n'.repeat(400_000)}`;
  test.each([
    ['shrinks', `fs.truncateSync('in.csv', 8003)`],
    ['grows', `fs.appendFileSync('in.csv', '8\\n')`],
    // On Windows, a file that is open may linger after it is deleted.
    ...(ON_WINDOWS ? [] : [['vanishes', `fs.rmSync('in.csv')`]]),
  ])('one that %s', async (_, change) => {
    const reader = artifact('reader', 'csvReader', { path: 'in.csv' });
    const writer = artifact('writer', 'csvWriter', { path: 'out.csv' });
    const box = await hosted({
      'j.xml': jsl.tag(
        'job',
        { id: 'j' },
        jsl.step('s', jsl.chunk({}, reader, artifact('processor', 'Meddle'), writer)),
      ),
      'artifacts/Meddle.mjs': `import fs from 'node:fs';
        export default class {
          armed = fs.existsSync('armed');
          processItem(row) { if (this.armed) ${change}; this.armed = false; return row; }
        }`,
      'in.csv': input,
      'out.csv': 'last night',
      armed: '',
    });
    const failed = await box.run('j.xml');
    expect([failed.status, messagesOf(failed)]).toEqual([
      'FAILED',
      [expect.stringMatching(/in\.csv.*(changed|no such)/)],
    ]);
    expect(box.read('out.csv')).toBe('last night');
    fs.rmSync(box.path('armed'));
    box.write('in.csv', input);
    expect([(await box.run('j.xml')).steps[0].account.in, box.read('out.csv') === input]).toEqual([400_000, true]);
  });
});
