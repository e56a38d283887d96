import fs from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { MIGRATIONS } from '../../engine/repository/schema.ts';
import { JOURNAL, SNAPSHOT, Store } from '../../engine/repository/store.ts';
import { openSqlite } from '../support/hosted.ts';
import { sandbox } from '../support/sandbox.ts';

afterEach(() => vi.restoreAllMocks());

const add = (store, name) => store.commit([{ insert: 'BATCH_JOB_INSTANCE', row: { JOB_NAME: name, JOB_KEY: 'k' } }]);
const names = (store) => store.column('SELECT JOB_NAME FROM BATCH_JOB_INSTANCE ORDER BY JOB_INSTANCE_ID');
const diskFull = () => Object.assign(new Error('no space'), { code: 'ENOSPC' });

async function namesIn(folder, migrations) {
  const store = await Store.open(folder, { migrations });
  const found = names(store);
  store.close();
  return found;
}

/** `a` is in the snapshot; `b` and `c` are in the journal. */
async function filled() {
  const box = sandbox();
  const store = await Store.open(box.folder);
  add(store, 'a');
  store.compact();
  add(store, 'b');
  add(store, 'c');
  store.close();
  return box;
}

function flipped(bytes, at) {
  const copy = Buffer.from(bytes);
  copy[at] ^= 0x10;
  return copy;
}

async function expectRefused(box, code) {
  const contents = () => fs.readdirSync(box.folder).map((name) => box.bytes(name).toString('base64'));
  const before = contents();
  await expect(Store.open(box.folder)).rejects.toMatchObject({ code });
  expect(contents()).toEqual(before);
}

test('opening gives the snapshot and the journal together, and the snapshot is plain SQLite', async () => {
  const box = await filled();
  expect(await namesIn(box.folder)).toEqual(['a', 'b', 'c']);
  const query = await openSqlite(box.path(SNAPSHOT));
  expect(query('PRAGMA integrity_check')).toEqual([['ok']]);
  expect(query('PRAGMA user_version')).toEqual([[MIGRATIONS.length]]);
  expect(query('SELECT JOB_NAME FROM BATCH_JOB_INSTANCE')).toEqual([['a']]);
});

test('a commit that breaks a constraint leaves nothing, in memory or on disk', async () => {
  const box = await filled();
  const store = await Store.open(box.folder);
  const row = (name) => ({ insert: 'BATCH_JOB_INSTANCE', row: { JOB_NAME: name, JOB_KEY: 'k' } });
  expect(() => store.commit([row('d'), row('a')])).toThrow(/UNIQUE/);
  add(store, 'e');
  store.close();
  expect(await namesIn(box.folder)).toEqual(['a', 'b', 'c', 'e']);
});

test('a long journal gives way to a snapshot', async () => {
  const box = sandbox();
  const store = await Store.open(box.folder);
  for (let count = 0; count < 40; count++) add(store, String(count).padEnd(1000, 'x'));
  store.tidy();
  store.close();
  expect(box.bytes(JOURNAL).length).toBeLessThan(100);
  expect(await namesIn(box.folder)).toHaveLength(40);
});

describe('damage', () => {
  test('a torn last record is dropped, and later commits last', async () => {
    const box = await filled();
    const journal = box.bytes(JOURNAL);
    for (const lost of [1, 2, 40]) {
      box.write(JOURNAL, journal.subarray(0, -lost));
      const store = await Store.open(box.folder);
      add(store, 'd');
      store.close();
      expect(await namesIn(box.folder)).toEqual(['a', 'b', 'd']);
    }
  });

  test('a flipped byte before the last record is refused', async () => {
    const box = await filled();
    const journal = box.bytes(JOURNAL);
    for (let at = 0; at < journal.lastIndexOf('\n', -2); at += 7) {
      box.write(JOURNAL, flipped(journal, at));
      await expectRefused(box, 'damaged-workspace');
    }
  });

  test('a flipped byte anywhere in the snapshot is refused', async () => {
    const box = await filled();
    const snapshot = box.bytes(SNAPSHOT);
    for (const at of [0, 17, 59, 67, 68, 71, 72, 100, 5000, snapshot.length - 1]) {
      box.write(SNAPSHOT, flipped(snapshot, at));
      await expectRefused(box, 'damaged-workspace');
    }
  });

  test.each([
    ['a missing snapshot', (box) => fs.rmSync(box.path(SNAPSHOT))],
    ['an empty snapshot', (box) => box.write(SNAPSHOT, '')],
    ['half a snapshot', (box) => box.write(SNAPSHOT, box.bytes(SNAPSHOT).subarray(0, 8192))],
    ['a missing journal', (box) => fs.rmSync(box.path(JOURNAL))],
    ['an empty journal', (box) => box.write(JOURNAL, '')],
    ['a record cut out', (box) => box.write(JOURNAL, box.read(JOURNAL).split('\n').toSpliced(1, 1).join('\n'))],
  ])('%s is refused, never read as a shorter history', async (_, harm) => {
    const box = await filled();
    harm(box);
    await expectRefused(box, 'damaged-workspace');
  });

  test('an old snapshot under a newer journal is refused', async () => {
    const box = await filled();
    const old = box.bytes(SNAPSHOT);
    const store = await Store.open(box.folder);
    store.compact();
    store.close();
    box.write(SNAPSHOT, old);
    await expectRefused(box, 'damaged-workspace');
  });
});

describe('formats', () => {
  const NEXT = [...MIGRATIONS, 'ALTER TABLE BATCH_JOB_INSTANCE RENAME COLUMN JOB_KEY TO RENAMED'];

  test('the journal is replayed in its own format, the migration runs once, and the older version then refuses', async () => {
    const box = await filled();
    expect(await namesIn(box.folder, NEXT)).toEqual(['a', 'b', 'c']);
    const store = await Store.open(box.folder, { migrations: NEXT });
    expect(store.column('SELECT RENAMED FROM BATCH_JOB_INSTANCE')).toEqual(['k', 'k', 'k']);
    store.close();
    await expectRefused(box, 'newer-workspace');
  });

  test('a migration that fails leaves the workspace as it was', async () => {
    const box = await filled();
    await expect(namesIn(box.folder, [...MIGRATIONS, 'DELETE FROM BATCH_JOB_INSTANCE; NONSENSE'])).rejects.toThrow();
    expect(await namesIn(box.folder)).toEqual(['a', 'b', 'c']);
  });
});

describe('faults', () => {
  const CALLS = ['writeFileSync', 'writeSync', 'fsyncSync', 'fdatasyncSync', 'renameSync', 'ftruncateSync'];

  /** The folder's files as they stand before each call that changes the disk. */
  async function statesDuring(box, action) {
    const states = [];
    for (const name of CALLS) {
      const original = fs[name];
      vi.spyOn(fs, name).mockImplementation((...args) => {
        states.push(Object.fromEntries(fs.readdirSync(box.folder).map((file) => [file, box.bytes(file)])));
        return original(...args);
      });
    }
    await action();
    vi.restoreAllMocks();
    expect(states.length).toBeGreaterThan(4);
    return states;
  }

  test('killed at each write of a snapshot, it opens with everything and goes on', async () => {
    const box = await filled();
    const store = await Store.open(box.folder);
    const states = await statesDuring(box, () => store.compact());
    store.close();
    for (const { folder } of states.map((files) => sandbox(files))) {
      const reopened = await Store.open(folder);
      add(reopened, 'd');
      reopened.close();
      expect(await namesIn(folder)).toEqual(['a', 'b', 'c', 'd']);
    }
  });

  test('killed at each write of its creation, it opens', async () => {
    const box = sandbox();
    for (const files of await statesDuring(box, () => namesIn(box.folder))) {
      expect(await namesIn(sandbox(files).folder)).toEqual([]);
    }
  });

  test.each(['writeSync', 'fdatasyncSync'])(
    'when %s fails the commit is undone, and a later one works',
    async (call) => {
      const box = await filled();
      const store = await Store.open(box.folder);
      vi.spyOn(fs, call).mockImplementationOnce(() => {
        throw diskFull();
      });
      expect(() => add(store, 'lost')).toThrow(/disk is full/);
      expect(names(store)).toEqual(['a', 'b', 'c']);
      add(store, 'd');
      store.close();
      expect(await namesIn(box.folder)).toEqual(['a', 'b', 'c', 'd']);
    },
  );
});
