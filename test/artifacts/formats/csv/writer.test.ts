import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Columns } from '../../../../engine/rows/columns.ts';
import { rowOf } from '../../../../engine/rows/items.ts';
import { harness } from '../../harness.ts';

/** The output of a copy, which must be the same from scanned rows as from a user's objects. */
async function copyOf(content, properties = {}) {
  const { box, read, write } = harness({ 'in.csv': content });
  const { rows, texts, columns } = await read('csvReader', { path: 'in.csv' });
  const settings = { path: 'out.csv', ...properties };
  await write('csvWriter', settings, texts, columns);
  const fromObjects = box.read(settings.path);
  await write('csvWriter', settings, rows, columns);
  expect(box.read(settings.path)).toBe(fromObjects);
  return fromObjects;
}

test.each([
  ['quotes only where needed', 'a,b,c\n"a,b","say ""hi""","x"\n', {}, 'a,b,c\n"a,b","say ""hi""",x\n'],
  ['a decimal comma gets quotes', 'a;b\r\n1,5;x\r\n', {}, 'a,b\n"1,5",x\n'],
  ['a stray quote gets quotes', 'a,b\n5",x\n', {}, 'a,b\n"5""",x\n'],
  ['a space after the separator is dropped', 'a, b\n1, 2\n', {}, 'a,b\n1,2\n'],
  ['values are never altered', 'a,b\n=1+1, 007\n', {}, 'a,b\n=1+1, 007\n'],
  ['a lone empty value is no blank line', 'a\n\n1\n""\n', {}, 'a\n""\n1\n""\n'],
  ['tabs in a .tsv file', 'a,b\n"x,y",z\tw\n', { path: 'out.tsv' }, 'a\tb\nx,y\t"z\tw"\n'],
  ['all quoted, CRLF, no header', 'a,b\n1,\n', { quoting: 'all', lineEnd: 'crlf', header: 'false' }, '"1",""\r\n'],
  ['no rows', 'a,b\n', {}, 'a,b\n'],
  ['no columns', '', {}, ''],
  [
    'for Excel, formulas are defused and numbers are not',
    '@a,b\n=1+1,-5.2\n"+cmd,x",-2+3\n,\t=x\n',
    { dialect: 'excel' },
    "\uFEFF'@a,b\r\n'=1+1,-5.2\r\n\"'+cmd,x\",'-2+3\r\n,'\t=x\r\n",
  ],
])('%s', async (_, content, properties, expected) => {
  expect(await copyOf(content, properties)).toBe(expected);
});

test("a user's values are written plainly, and matched to the columns by name", async () => {
  const { box, write } = harness();
  await write(
    'csvWriter',
    { path: 'out.csv' },
    [
      { a: 1e21, b: null, c: true },
      { c: [1, 2], A: 2n },
    ],
    new Columns(['a', 'b', 'c']),
  );
  expect(box.read('out.csv')).toBe('a,b,c\n1000000000000000000000,,true\n2,,"[1,2]"\n');
});

test('plain objects are written just as their rows would be', async () => {
  const { box, write } = harness();
  const decimals = fc
    .tuple(fc.integer(), fc.constantFrom(1, 10, 100, 1000, 1e4))
    .map(([units, factor]) => units / factor);
  const value = fc.oneof(
    decimals,
    fc.double(),
    fc.string({ unit: 'binary' }),
    fc.constantFrom(null, -0, 'a"é,', '\ud800'),
  );
  const items = fc.sample(fc.tuple(value, value), { seed: 4180, numRuns: 3000 }).map(([a, b]) => ({ a, b }));
  await write('csvWriter', { path: 'objects.csv' }, items);
  await write('csvWriter', { path: 'rows.csv' }, items.map(rowOf));
  expect(box.read('objects.csv')).toBe(box.read('rows.csv'));
  expect(parse(box.read('rows.csv'), { from: 2 }).map(([a]) => a)).toEqual(
    items.map((item) => rowOf(item).text(0).toWellFormed()),
  );
});
