import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DataError } from '../../engine/errors.ts';
import { formulaFunctions } from '../../engine/formula/signatures.ts';
import { harness } from '../artifacts/harness.ts';
import { ROOT } from '../support/sandbox.ts';
import { CLOCK } from './run.ts';

const page = fs.readFileSync(join(ROOT, 'docs/formulas.md'), 'utf8');
const [march, rates] = Array.from(page.matchAll(/```csv\n([^`]*)```/g), (match) => match[1]);
const cellsOf = (line) =>
  line
    .split(/(?<!\\)\|/)
    .slice(1, -1)
    .map((cell) => cell.trim().replaceAll('\\|', '|'));
const plain = (cell) => cell.replaceAll('`', '');

const rows = Array.from(page.matchAll(/\| Example \| Gives \|\n.*\n((?:\|.*\n)+)/g)).flatMap(([, table]) =>
  table.trimEnd().split('\n').map(cellsOf),
);

test.each(rows.map((cells) => cells.slice(-2).map(plain)))('%s gives %s', async (select, expected) => {
  const bench = harness(
    { 'march.csv': march, 'rates.csv': rates },
    { job: { parameters: { min: '2' } }, clock: CLOCK },
  );
  const input = await bench.read('csvReader', { path: 'march.csv' });
  const transform = await bench.create('transform', { select });
  await transform.open(input.columns);
  let result;
  try {
    result = transform.processItem(input.rows[0]).text(0) || 'blank';
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    result = error.name;
  }
  expect(result).toBe(expected);
});

test('every function is described as it is declared, with an example of it', () => {
  for (const { name, signature, description, aliases } of formulaFunctions) {
    const [, meaning, example] = rows.find((cells) => plain(cells[0]) === signature) ?? [];
    expect(meaning && plain(meaning), name).toBe(
      description + (aliases.length > 0 ? ` Also ${aliases.join(', ')}.` : ''),
    );
    expect(example).toContain(`${name}(`);
  }
});
