import fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { Journal, readJournal } from '../../engine/storage/journal.ts';
import { sandbox } from '../support/sandbox.ts';

afterEach(() => vi.restoreAllMocks());

const recordsUpTo = (count) => Array.from({ length: count }, (_, number) => ({ number, text: 'x'.repeat(500) }));

function busyJournal(count) {
  const path = sandbox().path('journal');
  const journal = new Journal(path, 0);
  const ends = recordsUpTo(count).map((record) => (journal.append(record), journal.size));
  journal.close();
  return { path, ends, bytes: fs.readFileSync(path) };
}

test('a busy journal writes into room that it keeps ahead, and a quiet one keeps none', () => {
  const quiet = busyJournal(10);
  expect(quiet.bytes.length).toBe(quiet.ends.at(-1));
  const { path, ends, bytes } = busyJournal(300);
  expect(bytes.length).toBeGreaterThan(ends.at(-1));
  expect(readJournal(path)).toEqual({ records: recordsUpTo(300), size: ends.at(-1) });
});

test.each([
  ['its start', 0, 200],
  ['its middle', 200, 400],
  ['its end', 400, 600],
])('a last record that lost %s is dropped, and the journal goes on', (_, from, to) => {
  const { path, ends, bytes } = busyJournal(50);
  fs.writeFileSync(path, bytes.fill(0, ends[48] + from, ends[48] + to));
  const journal = new Journal(path, readJournal(path).size);
  journal.append('next');
  journal.close();
  expect(readJournal(path).records).toEqual([...recordsUpTo(49), 'next']);
});

test('zeros before a later record are damage, unless a live writer has filled them by the next reading', () => {
  const { path, ends, bytes } = busyJournal(50);
  const holed = Buffer.from(bytes).fill(0, ends[40], ends[42]);
  vi.spyOn(fs, 'readFileSync').mockReturnValueOnce(holed);
  expect(readJournal(path).records).toEqual(recordsUpTo(50));
  fs.writeFileSync(path, holed);
  expect(() => readJournal(path)).toThrow(expect.objectContaining({ place: { file: path, line: 42 } }));
});
