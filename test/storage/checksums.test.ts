import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withHead } from '../../engine/storage/checksums.ts';

test('a checksum moves from one head to another as if it had been computed again', () => {
  const heads = fc.uint8Array({ maxLength: 20 });
  const property = fc.property(heads, heads, fc.nat(300_000), (old, now, length) => {
    const body = Buffer.alloc(length, 'any text');
    const [before, after] = [old, now].map((head) => crc32(Buffer.concat([head, body])));
    expect(withHead(before, length, crc32(old), crc32(now))).toBe(after);
  });
  fc.assert(property, { seed: 11, numRuns: 200 });
});
