import fs from 'node:fs';
import { expect, test } from 'vitest';
import { artifact, hosted, jsl } from '../../support/hosted.ts';

const GERMAN = 'id;qty;price;due\n1;2;0,55;25/04/2026\n2;1.250;0,20;03/04/2026\n3;3;0,375;01/02/2026\n';
const select = (list) => artifact('processor', 'transform', { select: list });
const chunk = (reader, processor, writer) => `<chunk item-count="1">${reader}${processor}${writer}</chunk>`;
const file = (role, format, path, more) =>
  artifact(role, `${format}${role === 'reader' ? 'Reader' : 'Writer'}`, { path, ...more });
const twoSteps = (first, second) => jsl('j', `<step id="a" next="b">${first}</step><step id="b">${second}</step>`);

async function outputOf(files) {
  const box = await hosted({ 'in.csv': GERMAN, ...files });
  expect((await box.run('j.xml')).failures).toEqual([]);
  return box.read('out.csv');
}

test.each([
  ['csv', 'mid.csv', 'mid.csv', {}],
  ['csv', 'mid.csv', 'mid.csv', { decimalMark: ',' }],
  ['csv', 'mid/{id}.csv', 'mid/*.csv', {}],
  ['json', 'mid.json', 'mid.json', {}],
  ['excel', 'mid.xlsx', 'mid.xlsx', {}],
])('a later step reads each column as it was written: %s in %s as %s, %j', async (format, to, from, properties) => {
  const first = chunk(
    file('reader', 'csv', 'in.csv'),
    select('id, qty, qty * price as total, due'),
    file('writer', format, to),
  );
  const again = select('qty * 1 as qty, total * 1 as total, month(due) as month');
  const second = chunk(file('reader', format, from, properties), again, file('writer', 'csv', 'out.csv'));
  expect(await outputOf({ 'j.xml': twoSteps(first, second) })).toBe(
    'qty,total,month\n2,1.1,4\n1250,250,4\n3,1.125,2\n',
  );
});

test("so does a query, after a user's processor and a resume", async () => {
  const first = chunk(file('reader', 'csv', 'in.csv'), '<processor ref="Own"/>', file('writer', 'csv', 'mid.csv'));
  const query = "select sum(qty) as qty, sum(share) as share from 'mid.csv'";
  const box = await hosted({
    'j.xml': twoSteps(first, artifact('batchlet', 'sql', { query, path: 'out.csv' })),
    'in.csv': GERMAN,
    fail: '',
    'artifacts/Own.mjs': `import fs from 'node:fs';
      export default class {
        processItem({ id, qty }) {
          if (id === '3' && fs.existsSync('fail')) throw new Error('Not yet.');
          return id === '3' ? null : { qty, share: id / 8 + 1 };
        }
      }`,
  });
  expect((await box.run('j.xml')).status).toBe('FAILED');
  fs.rmSync(box.path('fail'));
  expect((await box.run('j.xml')).failures).toEqual([]);
  expect(box.read('out.csv')).toBe('qty,share\n1252,2.375\n');
});

const fromQuery = (query, list) =>
  jsl(
    'j',
    `<step id="s">${chunk(artifact('reader', 'sqlReader', { query }), select(list), file('writer', 'csv', 'out.csv'))}</step>`,
  );
const AMERICAN = 'id,qty,day\n2,1.250,03/04/2026\n9,2.5,04/25/2026\n';

test('each column that a query passes on is spelled as its own file is', async () => {
  const query = "select de.qty, de.due, us.day from 'in.csv' de join 'us.csv' us using (id)";
  const files = {
    'us.csv': 'id,day\n2,03/04/2026\n9,04/25/2026\n',
    'j.xml': fromQuery(query, 'qty * 1 as n, month(due) as a, month(day) as b'),
  };
  expect(await outputOf(files)).toBe('n,a,b\n1250,4,3\n');
});

test('a column that a query takes from files of two spellings is not guessed at', async () => {
  const files = {
    'us.csv': AMERICAN,
    'j.xml': fromQuery("select qty from '[iu]*.csv'", "if_error(qty * 1, 'open') as n"),
  };
  expect(await outputOf(files)).toBe('n\n2\nopen\n3\nopen\n2.5\n');
});
