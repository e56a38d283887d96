import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputFile } from '../../../../engine/artifacts/files/input-file.ts';
import { csvInput } from '../../../../engine/artifacts/formats/csv/input.ts';
import { DataError, messageOf, StepwellError } from '../../../../engine/errors.ts';
import { harness, textsOf } from '../../harness.ts';
import { table } from './generated.ts';

const seeded = (numRuns) => ({ seed: 4180, numRuns });
const LINE_ENDS = ['\r\n', '\n', '\r'];

/** Every entry, and the failure if there is one, when the file is read this many bytes at a time. */
async function outcome(path, delimiter, windowSize) {
  const settings = { path, delimiter, quote: '"', skipLines: 0 };
  const seen = [];
  try {
    for await (const { entries } of csvInput(settings, { windowSize })(new InputFile(path, settings, []))) {
      for (const entry of entries) {
        if (typeof entry === 'string') seen.push(entry);
        else if (entry instanceof DataError) seen.push({ reject: messageOf(entry), raw: entry.raw });
        else seen.push({ cells: textsOf(entry), ...entry.origin() });
      }
    }
  } catch (error) {
    if (!(error instanceof StepwellError)) throw error;
    seen.push({ failure: messageOf(error) });
  }
  return seen;
}

test('generated files read as csv-parse reads them, wherever the blocks are split', async () => {
  const { box } = harness();
  await fc.assert(
    fc.asyncProperty(table(4), async ({ content, delimiter, values }) => {
      expect(parse(content, { columns: true, delimiter, relax_quotes: true, record_delimiter: LINE_ENDS })).toEqual(
        values,
      );
      const path = box.write('in.csv', content);
      const whole = await outcome(path, delimiter);
      expect(whole.map(({ cells }) => cells)).toEqual(values);
      const lines = content.split(/(?<=\n|\r(?!\n))/);
      for (const { line, raw } of whole)
        expect(
          lines
            .slice(line - 1)
            .join('')
            .startsWith(raw),
        ).toBe(true);
      for (let size = 4; size <= Buffer.byteLength(content); size++)
        expect(await outcome(path, delimiter, size)).toEqual(whole);
    }),
    seeded(50),
  );
});

test('malformed files give the same rejects and failures wherever the blocks are split', async () => {
  const { box } = harness();
  const soup = fc.array(fc.constantFrom('a', 'é', ',', ',', '"', '""', ' ', '\n', '\n', '\r\n', '\r'), {
    maxLength: 24,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom('a,b\n', 'a, b\r\n', '\uFEFFa\n'), soup, async (header, parts) => {
      const path = box.write('in.csv', header + parts.join(''));
      const whole = await outcome(path, ',');
      for (let size = 4; size <= 32; size += 1 + (size >> 3)) expect(await outcome(path, ',', size)).toEqual(whole);
    }),
    seeded(120),
  );
});

test('a copy in any dialect holds the same values, and the same bytes as one made from plain objects', async () => {
  const { box, read, write } = harness();
  await fc.assert(
    fc.asyncProperty(
      table(8),
      fc.constantFrom(',', ';', '\t', '::', '-'),
      async ({ content, delimiter, values }, to) => {
        box.write('in.csv', content);
        const { rows, columns } = await read('csvReader', { path: 'in.csv', delimiter, skipLines: '0' });
        await write('csvWriter', { path: 'rows.csv', delimiter: to }, rows, columns);
        await write('csvWriter', { path: 'objects.csv', delimiter: to }, values, columns);
        expect(parse(box.read('rows.csv'), { columns: true, delimiter: to })).toEqual(values);
        expect(box.read('rows.csv')).toBe(box.read('objects.csv'));
      },
    ),
    seeded(100),
  );
});
