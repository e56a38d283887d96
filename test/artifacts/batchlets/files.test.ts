import fs from 'node:fs';
import { join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import yazl from 'yazl';
import { refuseRoot } from '../../../engine/artifacts/batchlets/file-selection.ts';
import { ON_WINDOWS, withSlashes } from '../../support/sandbox.ts';
import { failureOf, harness } from '../harness.ts';

const INBOX = { 'in/a.csv': 'A', 'in/b (1).CSV': 'B', 'in/deep/c.csv': 'C', 'in/note.txt': 'N' };

function filing(files = INBOX) {
  const h = harness(files);
  const run = async (properties, overrides) => (await h.create('files', properties, overrides)).process();
  /** Runs a step to its end, after which the runtime clears its scratch folder. */
  const step = (properties) =>
    run(properties).then(() => fs.rmSync(h.box.path('.scratch'), { recursive: true, force: true }));
  const tree = () =>
    Object.fromEntries(
      fs
        .readdirSync(h.box.folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => withSlashes(relative(h.box.folder, join(entry.parentPath, entry.name))))
        .filter((name) => !name.startsWith('.scratch'))
        .map((name) => [name, name.endsWith('.zip') ? 'zip' : h.box.read(name)]),
    );
  return { ...h, run, step, tree };
}

const without = (...names) => Object.fromEntries(Object.entries(INBOX).filter(([name]) => !names.includes(name)));

/** `patch` replaces bytes of the finished archive, to make what a library would not. */
async function archive(entries, [from, to] = ['', ''], options = {}) {
  const zip = new yazl.ZipFile();
  for (const [name, text] of Object.entries(entries))
    zip.addBuffer(Buffer.from(text), name, { compress: false, ...options });
  zip.end();
  return Buffer.from((await buffer(zip.outputStream)).toString('latin1').replaceAll(from, to), 'latin1');
}

test.each([
  [
    { action: 'copy', from: 'in/a.csv', to: 'out/new.csv' },
    { ...INBOX, 'out/new.csv': 'A' },
  ],
  [
    { action: 'copy', from: 'in/a.csv', to: 'archive' },
    { ...INBOX, 'archive/a.csv': 'A' },
  ],
  [
    { action: 'copy', from: 'in/a*.csv', to: 'today.csv' },
    { ...INBOX, 'today.csv': 'A' },
  ],
  [
    { action: 'copy', from: 'in/deep', to: 'v1.old' },
    { ...INBOX, 'v1.old/c.csv': 'C' },
  ],
  [
    { action: 'move', from: 'in/*.csv', to: 'done.d/' },
    { ...without('in/a.csv', 'in/b (1).CSV'), 'done.d/a.csv': 'A', 'done.d/b (1).CSV': 'B' },
  ],
  [
    { action: 'move', from: 'in/**/[ac].csv', to: 'in/deep' },
    { ...without('in/a.csv'), 'in/deep/a.csv': 'A' },
  ],
  [{ action: 'move', from: 'in/*.xml', to: 'done', optional: 'true' }, INBOX],
  [{ action: 'delete', from: 'in/**/*.csv' }, { 'in/note.txt': 'N' }],
  [{ action: 'delete', from: 'in/gone.csv' }, INBOX],
  [{ action: 'delete', from: 'in/deep', recursive: 'true' }, without('in/deep/c.csv')],
  [
    { action: 'zip', from: 'in', to: 'in/all.zip' },
    { ...INBOX, 'in/all.zip': 'zip' },
  ],
])('%j, once or twice', async (properties, expected) => {
  const { run, tree } = filing();
  for (let time = 0; time < 2; time++) {
    await run(properties);
    expect(tree()).toEqual(expected);
  }
});

test.each([
  [{ action: 'move', from: 'in/*.xml', to: 'done' }, /No file matches/],
  [{ action: 'move', from: 'in/*.csv', to: 'one.csv' }, /2 files match/],
  [{ action: 'move', from: 'in/a.csv', to: 'in/note.txt' }, /note\.txt: A different file has this name/],
  [{ action: 'move', from: 'in/a.csv', to: 'in', existing: 'replace' }, /itself one of the files/],
  [{ action: 'move', from: 'in/a.csv' }, /needs the property "to"/],
  [{ action: 'move', from: 'in/a.csv', to: ' ' }, /"to" is blank/],
  [{ action: 'delete', from: 'in/a.csv', to: 'out' }, /Did you mean move/],
  [{ action: 'delete', from: 'in/' }, /This is a folder/],
  [{ action: 'delete', from: '.', recursive: 'true' }, /clear out your working folder/],
  [{ action: 'delete', from: '**/*' }, /clear out your working folder/],
  [{ action: 'delete' }, /needs the property "from"/],
  [{ action: 'unzip', from: 'in/a.csv', to: 'out' }, /is not a zip/],
])('%j is refused, and nothing changes', async (properties, message) => {
  const { run, tree } = filing();
  expect(await failureOf(run(properties))).toMatch(message);
  expect(tree()).toEqual(INBOX);
});

// The check alone, which only looks: were it broken, a test that ran the step would act on the real root.
test.each(['/', '/*', '/*.csv', '/**/*.tmp', '/no-such-file.csv'])('%s is a root path', (path) => {
  expect(() => refuseRoot(path, path)).toThrow(/root of a disk/);
});

test('a file in a root is accepted if it was named there, and not if an empty parameter may have put it there', () => {
  const check = (path, written) => () => refuseRoot(path, written);
  for (const written of ['Z:\\x.csv', 'z:/x.csv', '\\\\server\\share\\x.csv', 'x.csv', './x.csv']) {
    expect(check('/x.csv', written), written).not.toThrow();
  }
  for (const written of ['\\x.csv', '//x.csv', 'Z:\\\\x.csv', 'file:/x.csv']) {
    expect(check('/x.csv', written), written).toThrow(/root of a disk/);
  }
  expect(check('/*.csv', 'Z:\\*.csv')).toThrow(/root of a disk/);
  expect(check('/', 'Z:\\')).toThrow(/root of a disk/);
});

test('a taken name is replaced or numbered when the job says so, and one clash stops all', async () => {
  const { step, box } = filing({ 'in/a.csv.gz': 'new', 'in/0.csv': '0', 'out/a.csv.gz': 'old' });
  await failureOf(step({ action: 'move', from: 'in', to: 'out' }));
  expect(box.exists('out/0.csv')).toBe(false);
  for (let time = 0; time < 2; time++) await step({ action: 'copy', from: 'in', to: 'out', existing: 'keepBoth' });
  expect(fs.readdirSync(box.path('out'))).toEqual(['0.csv', 'a (2).csv.gz', 'a.csv.gz']);
  await step({ action: 'move', from: 'in', to: 'out', existing: 'replace' });
  expect([box.read('out/a.csv.gz'), fs.readdirSync(box.path('in'))]).toEqual(['new', []]);
});

test('links lose no file, and lead nowhere else', async () => {
  const { run, box, tree } = filing();
  fs.symlinkSync(box.path('in'), box.path('alias'), 'junction');
  fs.mkdirSync(box.path('work'));
  fs.symlinkSync(box.path('in'), box.path('work/link'), 'junction');
  expect(await failureOf(run({ action: 'move', from: 'in/a.csv', to: 'alias/' }))).toMatch(/itself/);
  await run({ action: 'delete', from: 'work/**/*.csv' });
  box.write('x.zip', await archive({ 'link/new.csv': 'X' }));
  expect(await failureOf(run({ action: 'unzip', from: 'x.zip', to: 'work' }))).toMatch(
    /A link would take this entry outside/,
  );
  await run({ action: 'delete', from: 'work', recursive: 'true' });
  expect(tree()).toMatchObject(INBOX);
});

describe('archives', () => {
  test('what is zipped unzips the same', async () => {
    const { step, tree } = filing({ 'in/Zoë.csv': 'Z', 'in/deep/.hidden': 'H' });
    await step({ action: 'zip', from: 'in', to: 'all.zip' });
    await step({ action: 'unzip', from: '*.zip', to: 'out' });
    expect(tree()).toEqual({
      'in/Zoë.csv': 'Z',
      'in/deep/.hidden': 'H',
      'all.zip': 'zip',
      'out/Zoë.csv': 'Z',
      'out/deep/.hidden': 'H',
    });
  });

  test.each([
    ['climbs out', { 'a.csv': 'A', 'xx/b.csv': 'B' }, ['xx/', '../'], {}, /"\.\.\/b\.csv" points outside/],
    ['is a link', { 'a.csv': 'elsewhere' }, undefined, { mode: 0o120777 }, /is a link/],
    ['is damaged', { 'a.csv': 'A', 'b.csv': 'sound' }, ['sound', 'wrong'], {}, /"b\.csv" does not match its checksum/],
  ])('nothing is unpacked if an entry %s', async (_, entries, patch, options, message) => {
    const { run, tree } = filing({ 'x.zip': await archive(entries, patch, options) });
    expect(await failureOf(run({ action: 'unzip', from: 'x.zip', to: 'out' }))).toMatch(message);
    expect(tree()).toEqual({ 'x.zip': 'zip' });
  });

  test("one archive's file never replaces another's", async () => {
    const { run } = filing({ '1.zip': await archive({ 'a.csv': '1' }), '2.zip': await archive({ 'a.csv': '2' }) });
    expect(await failureOf(run({ action: 'unzip', from: '*.zip', to: 'out', existing: 'replace' }))).toMatch(
      /Two different files/,
    );
  });
});

describe('after a crash', () => {
  /** Every rename, sync and removal fails from the `count`th on, as if the process had died there. */
  function dieAt(count, otherDisk) {
    let calls = 0;
    for (const name of ['renameSync', 'fsyncSync', 'rmSync']) {
      const real = fs[name];
      vi.spyOn(fs, name).mockImplementation((...args) => {
        if (++calls >= count) throw new Error('died');
        if (otherDisk && name === 'renameSync' && /[\\/]in[\\/]/.test(args[0]))
          throw Object.assign(new Error('EXDEV'), { code: 'EXDEV' });
        return real(...args);
      });
    }
    onTestFinished(() => void vi.restoreAllMocks());
  }

  test.each([
    [{ action: 'move', from: 'in/*.csv', to: 'out', existing: 'replace' }, false],
    [{ action: 'move', from: 'in/*.csv', to: 'out', existing: 'keepBoth' }, true],
    [{ action: 'copy', from: 'in/*.csv', to: 'out', existing: 'keepBoth' }, false],
    [{ action: 'delete', from: 'in/*.csv' }, false],
    [{ action: 'zip', from: 'in', to: 'out/all.zip', existing: 'keepBoth' }, false],
    [{ action: 'unzip', from: 'x.zip', to: 'out', existing: 'replace' }, false],
  ])(
    'at any point of %j (to another disk: %s), a second run ends as an unbroken one',
    async (properties, otherDisk) => {
      const files = { ...INBOX, 'out/a.csv': 'old', 'x.zip': await archive({ 'a.csv': 'A', 'd/e.csv': 'E' }) };
      const unbroken = filing(files);
      await unbroken.run(properties);
      let count = 1;
      for (let died = true; died; count++) {
        const { run, tree } = filing(files);
        dieAt(count, otherDisk);
        died = await run(properties).then(
          () => false,
          (error) => error.message === 'died' || Promise.reject(error),
        );
        vi.restoreAllMocks();
        expect(['old', 'A']).toContain(tree()['out/a.csv']);
        dieAt(Infinity, otherDisk);
        await run(properties);
        vi.restoreAllMocks();
        expect(tree()).toEqual(unbroken.tree());
      }
      // Windows syncs no folders.
      expect(count).toBeGreaterThan(ON_WINDOWS ? 3 : 4);
    },
  );

  test.each([{ action: 'move', to: 'out' }, { action: 'delete' }])(
    '%j leaves alone what has arrived since',
    async (action) => {
      const { run, box } = filing({ 'in/a.csv': 'A' });
      await run({ ...action, from: 'in/*.csv' });
      box.write('in/a.csv', 'tonight');
      box.write('in/b.csv', 'tonight');
      await run({ ...action, from: 'in/*.csv' });
      expect(fs.readdirSync(box.path('in'))).toEqual(['a.csv', 'b.csv']);
    },
  );
});
