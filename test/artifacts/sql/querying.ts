import fs from 'node:fs';
import { harness } from '../harness.ts';

/** Runs the `sql` batchlet in this process, and publishes what it made. */
export async function runSql(files, properties, parameters = {}, overrides = {}) {
  const outputs = [];
  const inputs = [];
  let rows;
  const h = harness(files, {
    job: { parameters },
    recordOutput: (output) => outputs.push(output),
    recordInput: (input) => inputs.push(input),
    recordRows: (given) => (rows = given),
    ...overrides,
  });
  await (await h.create('sql', { path: 'out.csv', ...properties })).process();
  for (const { path, target } of outputs) fs.renameSync(path, target);
  return { ...h, inputs, rows };
}

/** The CSV that a query gives, where `t` is a file with this content. Lines are joined by `|` both ways. */
export async function answer(content, query, properties = {}, parameters = {}) {
  const files = typeof content === 'string' ? { 't.csv': content } : content;
  const texts = Object.entries(files).map(([name, text]) => [name, `${text.replaceAll('|', '\n')}\n`]);
  const { box } = await runSql(Object.fromEntries(texts), { 'table.t': 't.csv', query, ...properties }, parameters);
  return box.read('out.csv').slice(0, -1).replaceAll('\n', '|');
}
