import { describe, expect, test } from 'vitest';
import { failureOf, harness } from '../../harness.ts';
import { readerRestarts, writerRestarts } from '../../restart-suite.ts';

const read = (text, properties) =>
  harness({ 'in.txt': text }).read('fixedWidthReader', { path: 'in.txt', ...properties });

async function written(items, properties) {
  const h = harness();
  await h.write('fixedWidthWriter', { path: 'out.txt', ...properties }, items);
  return h.box.bytes('out.txt');
}

const SHIFT_JIS = Buffer.concat([Buffer.from('3182A082A282A4', 'hex'), Buffer.from('20240131\n')]);
const IN_BYTES = { encoding: 'shift_jis', unit: 'bytes', layout: 'id 1, name 6, day 8' };
const KANA = { id: '1', name: 'あいう', day: '20240131' };

describe('fixedWidthReader', () => {
  test('a layout counts bytes or characters', async () => {
    expect((await read(SHIFT_JIS, IN_BYTES)).texts).toEqual([KANA]);
    expect((await read(SHIFT_JIS, { encoding: 'shift_jis', layout: 'id 1, name 3, day 8' })).texts).toEqual([KANA]);
    expect((await read('😀é1', { layout: 'a 2, b 1' })).texts).toEqual([{ a: '😀é', b: '1' }]);
  });

  test.each([
    [{ unit: 'characters' }, 'set unit to "bytes"'],
    [{ layout: 'id 2, name 5, day 8' }, 'across the edge of column "id"'],
  ])('the wrong count is never read silently: %o', async (properties, cause) => {
    expect((await read(SHIFT_JIS, { ...IN_BYTES, ...properties })).rejects[0].message).toContain(cause);
  });

  test('places may leave gaps, overlap and take the rest', async () => {
    const { texts } = await read('007 12345678901234567890\r\n', { layout: 'code 1-3, [the, id] 5-, first 1-1' });
    expect(texts).toEqual([{ code: '007', 'the, id': '12345678901234567890', first: '0' }]);
  });

  test('a title, a header with its rule, comments and a trailer are passed over', async () => {
    const text = 'Stocks\n\nID amou\n-- ----\n1     5\n#note\n2    10\nT0020015\n\x1a';
    const result = await read(text, { layout: 'id 3, amount 4', comment: '#', trailer: 'T{count:3}{sum(amount):4}' });
    expect(result.texts).toEqual([
      { id: '1', amount: '5' },
      { id: '2', amount: '10' },
    ]);
    expect(result.passedOver).toEqual({ title: 1, blank: 2, header: 2, comment: 1, trailer: 1 });
  });

  test.each([
    ['1 abc\n2 de  \n3 f\n', {}, []],
    ['1 123\n2 45\n3\n4 5678\n5 9  \n', {}, [2, 3, 4]],
    ['1 123\n2 45\n3\n', {}, []],
    ['1 abc\n2 d\n3 fg  \n', { lineLength: 'exact' }, [2, 3]],
    ['1 12 \n2\n3 5678\n', { lineLength: 'any' }, []],
  ])('of the lines %j with %o, rejects %o', async (text, properties, lines) => {
    const { rejects } = await read(text, { layout: 'id 2, v 3', ...properties });
    expect(rejects.map(({ place }) => place.line)).toEqual(lines);
  });

  test.each([
    ['id', 'needs a name, then a width'],
    ['id 0', 'holds nothing'],
    ['id 2, ID 2', 'named twice'],
    ['a 1-, b 2', 'takes the rest of the line'],
  ])('the layout "%s" is refused', async (layout, cause) =>
    expect(await failureOf(read('', { layout }))).toContain(cause),
  );
});

describe('fixedWidthWriter', () => {
  test('pads and aligns', async () => {
    const layout = 'code 4, amount 4, cents 10-15 zeros, name 4 right';
    const bytes = await written([{ name: 'é', code: '007', amount: 12, cents: '-5' }], {
      layout,
      header: 'true',
      lineEnd: 'crlf',
    });
    expect(bytes.toString()).toBe('codeamou cents name\r\n007   12 -00005   é\r\n');
  });

  test('counts bytes in the encoding of the file', async () =>
    expect(await written([KANA], IN_BYTES)).toEqual(SHIFT_JIS));

  test.each([
    ['abcd', 'has 4 characters, and the layout allows 3'],
    ['a\nb', 'holds a line break'],
  ])('%j is rejected singly', async (v, cause) => {
    const rejected = { name: 'ConversionError', itemIndex: 1, message: expect.stringContaining(cause) };
    await expect(written([{ v: 'abc' }, { v }], { layout: 'v 3' })).rejects.toMatchObject(rejected);
  });

  test('a layout that cannot be written is refused', async () => {
    expect(await failureOf(written([{ name: 'a' }], { layout: 'nme 3' }))).toContain('Did you mean "name"?');
    expect(await failureOf(written([], { layout: 'a 1-3, b 3-4' }))).toContain('overlap');
  });
});

for (const [title, content, properties] of [
  ['an untidy file', 'Title\r\nid v  \r\n1  1,5\r\n\r\n2\r\n3  2  ', { layout: 'id 3, v 3' }],
  ['many blocks of Shift_JIS', Buffer.concat(Array(8000).fill(SHIFT_JIS)), IN_BYTES],
]) {
  readerRestarts(`fixedWidthReader on ${title}`, 'fixedWidthReader', ({ box }) => ({
    path: box.write('in.txt', content),
    ...properties,
  }));
}

writerRestarts('fixedWidthWriter', 'fixedWidthWriter', {
  path: 'out.txt',
  layout: 'id 3 zeros, name 9',
  header: 'true',
  encoding: 'latin1',
});
