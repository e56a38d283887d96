import { expect, test } from 'vitest';
import { artifact, hosted, jsl } from '../support/hosted.ts';

test("a query says how to set a property of a table's reader, and that works", async () => {
  const job = (more) =>
    jsl(
      'job',
      `<step id="one">${artifact('batchlet', 'sql', { query: 'from $people', path: 'out.csv', ...more })}</step>`,
    );
  const box = await hosted({ 'job.xml': job(), 'people.csv': Buffer.from('name\nZoë\n', 'latin1') });
  const { failures } = await box.run('job.xml', { people: 'people.csv' });
  expect(failures[0].message).toContain('"table.people.encoding"');
  box.write('job.xml', job({ 'table.people.encoding': 'windows-1252' }));
  await box.restart(1);
  expect(box.read('out.csv')).toBe('name\nZoë\n');
});

test('a failure names the form field, where a parameter gives the property to set', async () => {
  const step = (id, next, reading) =>
    `<step id="${id}" ${next}><chunk>${artifact('reader', 'csvReader', { path: `${id}.csv`, ...reading })}
      ${artifact('writer', 'csvWriter', { path: `${id}.out` })}</chunk></step>`;
  const latin = Buffer.from('name\nZoë\n', 'latin1');
  const box = await hosted({
    'job.xml': jsl('job', step('a', 'next="b"', { encoding: "#{jobParameters['letters']}" }) + step('b', '')),
    'stepwell.json': JSON.stringify({ parameters: { letters: { label: 'Encoding of the export' } } }),
    'a.csv': latin,
    'b.csv': latin,
  });
  expect((await box.run('job.xml')).failures[0].message).toContain(
    'Set "Encoding of the export" (the parameter letters) to',
  );
  const { failures } = await box.restart(1, { letters: 'windows-1252' });
  expect(failures).toMatchObject([
    { step: 'b', message: expect.stringContaining('the reader\'s property "encoding"') },
  ]);
});

test.each([
  ['day >= $given', '03/04/2026', 'not a date'],
  ['price > $given', '1,200', 'not a number'],
])('a query names the parameter that it cannot read in %s', async (condition, given, cause) => {
  const step = artifact('batchlet', 'sql', { query: `from 'in.csv' where ${condition}`, path: 'out.csv' });
  const box = await hosted({
    'job.xml': jsl('job', `<step id="one">${step}</step>`),
    'in.csv': 'day,price\n2026-01-31,1.50\n',
  });
  const { failures } = await box.run('job.xml', { given });
  expect(failures[0].message).toContain(`The parameter "given" is "${given}", which is ${cause}`);
});

test("a user's item that lacks a key which a formula uses is told apart from a missing column", async () => {
  const chunk = `<chunk><reader ref="Items"/>${artifact('processor', 'transform', { select: 'a + b as sum' })}
    ${artifact('writer', 'csvWriter', { path: 'out.csv' })}</chunk>`;
  const box = await hosted({
    'job.xml': jsl('job', `<step id="one">${chunk}</step>`),
    'artifacts/Items.mjs': `export default class {
      items = [{ a: 1, b: null }, { a: 2 }];
      readItem() { return this.items.shift() ?? null; }
    }`,
  });
  expect((await box.run('job.xml')).failures[0].message).toMatch(/only the keys a: .*null for a blank/);
});
