import { stringify } from 'csv-stringify/sync';
import { expect, test } from 'vitest';
import { SharedText } from '../../../engine/rows/computed-row.ts';
import { ValueRow } from '../../../engine/rows/value-row.ts';
import { harness } from '../harness.ts';

const WORDS = ['', ' ', 'a', 'a,b', 'a;b', 'say "x"', 'two\nlines', '=1+1', '-5', '@x', 'é😀', '<&>'];
const SELECT = `lower(word) as low, date(day) + 1 as next, fixed(n, 2) as price, n / 3 as third, word like 'a%' as isA,
  nullif(upper(word), 'A') as maybe`;

test.each([
  ['csvWriter', {}, SELECT],
  ['csvWriter', { dialect: 'excel' }, SELECT],
  ['csvWriter', { dialect: 'excel' }, 'lower(word) as low'],
  ['csvWriter', { delimiter: ';' }, SELECT],
  ['csvWriter', { delimiter: '.' }, SELECT],
  ['csvWriter', { quoting: 'all' }, SELECT],
  ['csvWriter', { path: 'by-{isA}.out' }, SELECT],
  ['jsonWriter', {}, SELECT],
  ['xmlWriter', {}, SELECT],
])('%s %j writes a remembered result as it does a fresh one', async (writer, settings, select) => {
  const cells = Array.from({ length: 120 }, (_, at) => [WORDS[at % 12], at % 5 ? '2026-01-31' : '', (at % 7) - 3]);
  const h = harness({ 'in.csv': stringify([['word', 'day', 'n'], ...cells]) });
  const { rows, columns } = await h.read('csvReader', { path: 'in.csv' });

  async function written(sources) {
    const transform = await h.create('transform', { select });
    const shape = await transform.open(columns);
    const results = sources.map((row) => transform.processItem(row));
    const published = await h.write(writer, { path: 'all.out', ...settings }, results, shape);
    const shares = results.some(({ values }) => values.some((value) => value instanceof SharedText));
    return { shares, texts: published.map(({ target }) => h.box.read(target)) };
  }

  // Only results that come from a CSV file's bytes are remembered.
  const fresh = await written(
    rows.map(
      (row) =>
        new ValueRow(
          columns,
          [0, 1, 2].map((cell) => row.text(cell)),
          null,
        ),
    ),
  );
  expect(fresh.shares).toBe(false);
  expect(await written(rows)).toEqual({ shares: true, texts: fresh.texts });
});
