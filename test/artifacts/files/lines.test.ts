import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countLineBreaks } from '../../../engine/artifacts/files/lines.ts';

test('any stretch has the line breaks that end in it', () => {
  const texts = fc
    .array(fc.constantFrom(10, 13, 11, 97, 0x8a, 0x8d), { maxLength: 40 })
    .map((list) => Buffer.from(list));
  const property = fc.property(texts, fc.nat(12), fc.nat(40), (bytes, from, length) => {
    const ends = Array.from(bytes.toString('latin1').matchAll(/\n|\r(?!\n)/g), ({ index }) => index);
    const within = ends.filter((at) => at >= from && at < from + length);
    expect(countLineBreaks(bytes, from, from + length)).toBe(within.length);
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});
