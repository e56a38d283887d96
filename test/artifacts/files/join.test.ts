import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { harness, stored } from '../harness.ts';

/** Writes each partition's chunks, and gives its checkpoints: that of no rows, then one for each chunk. */
async function stageAll(h, ref, properties, partitions) {
  const all = [];
  for (const [index, chunks] of partitions.entries()) {
    const writer = await h.create(ref, properties, { partition: { index } });
    await writer.open(null, null);
    const checkpoints = [stored(await writer.seal())];
    for (const chunk of chunks) {
      await writer.writeItems(chunk);
      writer.mark();
      checkpoints.push(stored(await writer.seal()));
    }
    await writer.close();
    all.push(checkpoints);
  }
  return all;
}

function textOf([{ path, size, checksum }]) {
  const bytes = fs.readFileSync(path);
  expect([bytes.length, crc32(bytes)]).toEqual([size, checksum]);
  return bytes.toString();
}

const full = fc.record({ a: fc.nat(99), b: fc.constantFrom('x', 'y,\n') }, { noNullPrototype: true });
const item = fc.oneof(
  { weight: 6, arbitrary: full },
  full.map(({ a }) => ({ a })),
  full.map(({ a, b }) => ({ b, a })),
);
const chunks = fc.array(fc.array(item, { maxLength: 3 }), { maxLength: 3 });

test.each([
  ['csvWriter', 'out.csv'],
  ['jsonWriter', 'out.json'],
  ['jsonWriter', 'out.jsonl'],
  ['xmlWriter', 'out.xml'],
])('%s gives the serial %s, whenever its pieces were joined ahead', async (ref, path) => {
  const h = harness();
  let joinedAhead = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(chunks, { minLength: 2, maxLength: 4 }),
      fc.infiniteStream(fc.boolean()),
      async (parts, coin) => {
        parts.find((part) => part.flat().length > 0)?.unshift([{ a: 0, b: 'first' }]);
        const serial = await h.stage(ref, { path }, parts.flat(2));
        const expected = textOf(await (await h.create(ref, { path })).assemble([serial]));
        const checkpoints = await stageAll(h, ref, { path }, parts);
        const last = checkpoints.map((list) => list.at(-1));
        const writer = await h.create(ref, { path });
        for (const [index, list] of checkpoints.entries()) {
          for (const growing of list)
            if (coin.next().value) await writer.anticipate([...last.slice(0, index), growing]);
        }
        if (last.some(({ staged: [file] }) => fs.statSync(file.path).size > file.size)) joinedAhead++;
        expect(textOf(await writer.assemble(last))).toBe(expected);
      },
    ),
    { seed: 352, numRuns: 40 },
  );
  expect(joinedAhead).toBeGreaterThan(8);
});

test('what was copied before a failed sync is copied again', async () => {
  const h = harness();
  const properties = { path: 'out.csv' };
  const [first, second] = await stageAll(h, 'csvWriter', properties, [[[{ a: 1 }]], [[{ a: 2 }], [{ a: 3 }]]]);
  const writer = await h.create('csvWriter', properties);
  await writer.anticipate([first[1], second[1]]);
  const sync = vi.spyOn(fs, 'fdatasync').mockImplementation((_, done) => done(new Error('EIO')));
  await expect(writer.anticipate([first[1], second[2]]).finally(() => sync.mockRestore())).rejects.toThrow('EIO');
  fs.writeFileSync(first[1].staged[0].path, 'a\n1\n\0\0\0\0');
  expect(textOf(await writer.assemble([first[1], second[2]]))).toBe('a\n1\n2\n3\n');
});
