import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { inputChange } from '../../engine/artifacts/files/input-change.ts';
import { DataError } from '../../engine/errors.ts';
import { harness, nextEntry, stored, textsOf } from './harness.ts';

// What every built-in reader and writer owes the runtime, whatever its format.

const described = (entry) =>
  entry instanceof DataError
    ? { error: entry.message, ...entry.place, raw: entry.raw }
    : { cells: textsOf(entry), spelling: entry.columns.spelling, ...entry.origin() };

/** Every count up to `total` if that is small, else some from its start, middle and end. */
function stopsUpTo(total) {
  if (total <= 12) return [...Array(total + 1).keys()];
  return [0, 1, Math.floor(total / 3), Math.floor(total * 0.8), total - 1, total];
}

/** `prepare(harness)` writes an input of several records and gives the reader's properties. */
export function readerRestarts(title, ref, prepare) {
  describe(`${title} restarts`, () => {
    test('a resume from any mark gives the rest, with the same lines and final tally', async () => {
      const h = harness();
      const properties = await prepare(h);
      const whole = await h.read(ref, properties);
      expect(whole.entries.length).toBeGreaterThan(2);
      const expected = whole.entries.map((entry) => JSON.stringify(described(entry)));
      for (const stop of stopsUpTo(whole.entries.length)) {
        const reader = await h.create(ref, properties);
        await reader.open(null);
        for (let count = 0; count < stop; count++) await nextEntry(reader);
        reader.mark();
        // Work goes on between a mark and its seal.
        for (let count = 0; count < 2 + stop; count++) await nextEntry(reader);
        const checkpoint = stored(reader.seal());
        await reader.close();
        for (const input of checkpoint.inputs) expect(await inputChange(input)).toBe('none');

        // An attempt that gets no further must leave a checkpoint that is as good.
        await reader.open(checkpoint);
        const again = stored(reader.seal());
        await reader.close();

        const rest = await h.read(ref, properties, {}, again);
        expect(rest.entries.map((entry) => JSON.stringify(described(entry)))).toEqual(expected.slice(stop));
        expect(rest.checkpoint.inputs).toEqual(whole.checkpoint.inputs);
        expect(rest.passedOver).toEqual(whole.passedOver);
      }
    });

    test('progress never falls, and ends complete', async () => {
      const h = harness();
      const reader = await h.create(ref, await prepare(h));
      await reader.open(null);
      const done = [];
      for (let count = 0; await nextEntry(reader); count++)
        if (count < 20 || count % 97 === 0) done.push(reader.progress().done);
      expect(done).toEqual(done.toSorted((a, b) => a - b));
      expect(reader.progress().done).toBe(reader.progress().total);
      await reader.close();
    });
  });
}

const ITEMS = ['plain', 'a,b', 'say "hi"', 'Zoë', '007', '', 'last'].map((name, index) => ({
  id: String(index + 1),
  group: index % 2 ? 'odd' : 'even',
  name,
}));

/**
 * `properties` hold the writer's `path`. `contentOf(path)` is for a format whose bytes may differ between equal
 * outputs. The default items have the columns `id`, `group` and `name`.
 */
export function writerRestarts(
  title,
  ref,
  properties,
  { items = ITEMS, contentOf = (path) => fs.readFileSync(path) } = {},
) {
  async function outcome(h, pieces) {
    // A crash may come between assembling and publishing.
    await (await h.create(ref, properties)).assemble(pieces);
    for (const { path, size, checksum } of pieces.flatMap(({ staged }) => staged)) {
      expect(crc32(fs.readFileSync(path).subarray(0, size))).toBe(checksum);
    }
    const outputs = [];
    for (const { target, size, checksum, rows } of await h.publish(ref, properties, pieces)) {
      expect([fs.statSync(target).size, crc32(fs.readFileSync(target))]).toEqual([size, checksum]);
      outputs.push({ target, rows, content: await contentOf(target) });
      fs.rmSync(target);
    }
    expect(fs.readdirSync(h.box.folder, { recursive: true }).filter((name) => name.endsWith('.stepwell-part'))).toEqual(
      [],
    );
    return outputs;
  }

  describe(`${title} restarts`, () => {
    test('a resume from any mark gives the output of an unbroken run', async () => {
      const h = harness();
      const expected = await outcome(h, [await h.stage(ref, properties, items)]);
      expect(expected.reduce((sum, { rows }) => sum + rows, 0)).toBe(items.length);
      for (const stop of stopsUpTo(items.length)) {
        const first = await h.create(ref, properties);
        await first.open(null, null);
        await first.writeItems(items.slice(0, stop));
        first.mark();
        await first.writeItems(items);
        const checkpoint = stored(await first.seal());
        // These reach the disk, but their checkpoint is lost.
        first.mark();
        await first.seal();
        await first.close();

        const second = await h.create(ref, properties);
        await second.open(checkpoint, null);
        await second.writeItems(items.slice(stop));
        second.mark();
        const last = stored(await second.seal());
        await second.close();
        expect(await outcome(h, [last])).toEqual(expected);
      }
    });

    test('a rewind undoes all since the mark', async () => {
      const h = harness();
      const expected = await outcome(h, [await h.stage(ref, properties, items)]);
      const writer = await h.create(ref, properties);
      await writer.open(null, null);
      for (const item of items) {
        await writer.writeItems(items.toReversed());
        writer.rewind();
        await writer.writeItems([item]);
        writer.mark();
      }
      const last = stored(await writer.seal());
      await writer.close();
      expect(await outcome(h, [last])).toEqual(expected);
    });

    test('partitions, empty ones among them, join into the serial output', async () => {
      const h = harness();
      const expected = await outcome(h, [await h.stage(ref, properties, items)]);
      const pieces = [];
      for (const share of [[], items.slice(0, 2), [], items.slice(2, 3), items.slice(3)]) {
        pieces.push(await h.stage(ref, properties, share, null, { partition: { index: pieces.length } }));
      }
      expect(await outcome(h, pieces)).toEqual(expected);
    });
  });
}
