import fs from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { connect } from '../../main/server/connection.ts';
import { filteredLabel, jobAccount } from '../../renderer/language/figures.ts';
import { filesIn } from '../library/support.ts';
import { commandsHere } from '../support/commands.ts';
import { artifact, given, hosted, jsl } from '../support/hosted.ts';
import { ORDERS, until } from '../support/sandbox.ts';
import { csvRows, htmlRows, sheetsOf } from './support.ts';

const JOB = fs.readFileSync(join(ORDERS, 'orders.xml'), 'utf8');
const HEADER = 'order_id,date,customer,country,sku,qty,price,status,note\n';
const FORMATS = ['html', 'xlsx', 'csv', 'json'];

// Holds the first attempt in its eleventh chunk, so that the kill always lands in the same place.
const PAUSE = `import fs from 'node:fs';
export default class {
  chunks = 0;
  async beforeChunk() {
    if (++this.chunks < 11 || fs.existsSync('paused')) return;
    fs.writeFileSync('paused', '');
    await new Promise((done) => setTimeout(done, 100_000));
  }
}`;

function order(id) {
  const qty = id % 25 === 0 ? `x${id}` : '2';
  return `${id},2026-01-01,Ada,DE,S,${qty},1.50,${id % 10 === 3 ? 'cancelled' : 'paid'},${id % 60 === 1 ? 'a,b' : ''}\n`;
}

async function saveAll(box, name, subject) {
  const connection = await connect(box.workspace);
  for (const format of FORMATS)
    await connection.call('saveReport', { ...subject, file: box.path(`${name}.${format}`) });
  await connection.close();
  const [html, csv, json] = ['html', 'csv', 'json'].map((format) => box.read(`${name}.${format}`));
  return { html, csv: csvRows(csv), json: JSON.parse(json), sheets: await sheetsOf(box.path(`${name}.xlsx`)) };
}

test('for a run that crashed, resumed and rejected rows, the four reports agree with each other and the output', async () => {
  const box = commandsHere({
    'job.xml': JOB.replace('<chunk', '<listeners><listener ref="Pause"/></listeners><chunk'),
    'artifacts/Pause.ts': PAUSE,
    'in.csv': HEADER + Array.from({ length: 300 }, (_, index) => order(index + 1)).join(''),
  });
  const first = box.start(['run', 'job.xml', 'input=in.csv', 'output=out.csv', 'skips=100']);
  await until(() => box.exists('paused'));
  first.child.kill('SIGKILL');
  await first.ended;
  expect((await box.json('restart', '1')).body.status).toBe('COMPLETED');

  const written = csvRows(box.read('out.csv')).length;
  const account = { in: 300, written, filtered: 30, rejected: 17 };
  const figures = Object.values(account);
  expect(written).toBe(300 - 30 - 17);
  const checksum = crc32(box.bytes('out.csv')).toString(16).padStart(8, '0');
  const reasons = [
    ['A value in column "qty" is not a number.', 12],
    [expect.stringContaining('This row has 10 cells'), 5],
  ];
  const outcomes = ['Interrupted', 'Completed with skips'];
  const { html, csv, json, sheets } = await saveAll(box, 'run', { executionId: 1 });

  expect(json).toMatchObject({ executionId: 2, status: 'COMPLETED', account, parameters: { skips: '100' } });
  expect(json.attempts.map(({ outcome }) => outcome)).toEqual(outcomes);
  expect(json.attempts.map(({ throughput }) => throughput.at(-1).rows)).toEqual([100, 200]);
  expect(json.reasons.map(({ reason, count }) => [reason, count])).toEqual(reasons);
  expect(json.files[1]).toMatchObject({ rows: written, size: box.bytes('out.csv').length, crc32: checksum });
  expect(json.rejects).toEqual((await box.json('rejects', '2')).body);
  expect(json.rejects).toHaveLength(17);

  const accountIn = (row) => [row.In, row.Written, row.Filtered, row.Rejected].map(Number);
  expect(accountIn(sheets['Row account'][0])).toEqual(figures);
  expect(sheets.Attempts.map((row) => row.Outcome)).toEqual(outcomes);
  expect(sheets['Rejects by reason'].map((row) => [row.Reason, row.Rows])).toEqual(reasons);
  expect(sheets.Files[1]).toMatchObject({ Rows: written, 'CRC-32': checksum });
  expect(sheets['Rejected rows'].map((row) => [row.Line, row.Row])).toEqual(
    json.rejects.map(({ line, raw }) => [line, raw]),
  );

  const facts = (section, field) => csv.filter((row) => row.Section === section && row.Field === field);
  const fact = (section, field) => facts(section, field).map((row) => row.Value);
  expect(['In', 'Written', 'Filtered', 'Rejected'].flatMap((field) => fact('Row account', field)).map(Number)).toEqual(
    figures,
  );
  expect(fact('Attempts', 'Outcome')).toEqual(outcomes);
  expect(facts('Rejects by reason', 'Rows').map((row) => [row.Subject, Number(row.Value)])).toEqual(reasons);
  expect(fact('Files', 'CRC-32')[1]).toBe(checksum);

  expect(htmlRows(html, 'Row account')[0].slice(2, 6).map(Number)).toEqual(figures);
  expect(htmlRows(html, 'Attempts').map((row) => row[1])).toEqual(
    outcomes.map((word) => expect.stringContaining(word)),
  );
  expect(htmlRows(html, 'Rejected rows by reason').map((row) => Number(row[2]))).toEqual([12, 5]);
  expect(htmlRows(html, 'Files')[1]).toEqual(expect.arrayContaining([String(written), checksum]));
  expect(html).not.toMatch(/<script|<link|<img|src=|href=|url\(/);

  const list = await saveAll(box, 'list', { filter: { job: 'orders' } });
  expect(list.json).toMatchObject({ runs: 2, account, reasons: [{ count: 12 }, { count: 5 }] });
  expect(list.csv.map(accountIn)).toEqual([figures, [100, 84, 10, 6]]);
  expect(list.sheets.Runs.map(accountIn)).toEqual(list.csv.map(accountIn));
  expect(htmlRows(list.html, 'Jobs')[0].slice(1, 6).map(Number)).toEqual([2, ...figures]);

  const before = box.read('out.csv');
  expect((await box.json('report', '2', '--out', 'out.csv')).body.error.code).toBe('bad-target');
  expect(box.read('out.csv')).toBe(before);
});

test("a job's totals count a row once along a chain, but not a lookup, and do not call grouped rows filtered", async () => {
  const copy = (from, to, processor = '') =>
    `<chunk>${artifact('reader', 'csvReader', { path: from })}${processor}${artifact('writer', 'csvWriter', { path: to })}</chunk>`;
  const select = "region, lookup('list.csv', region, region, boss) as boss";
  const query = "select boss, count(*) as n from 'rows.csv' group by boss";
  const box = await hosted({
    'regions.csv': 'region,boss\nN,Ada\nS,Bo\n',
    'sales.csv': 'region\nN\nN\nS\nN\nS\nX\n',
    'job.xml': jsl(
      'chain',
      `<step id="list" next="rows">${copy('regions.csv', 'list.csv')}</step>
       <step id="rows" next="totals">${copy('sales.csv', 'rows.csv', artifact('processor', 'transform', { where: "region != 'X'", select }))}</step>
       <step id="totals">${artifact('batchlet', 'sql', { query, path: 'totals.csv' })}</step>`,
    ),
  });
  const { executionId, steps, failures } = await box.run('job.xml');
  expect(failures).toEqual([]);
  const account = { in: 2 + 6, written: 2 + 2, filtered: 1 + 3, rejected: 0 };

  const { html, json, sheets } = await saveAll(box, 'run', { executionId });
  expect(json.account).toEqual(account);
  expect(html).toMatch(/Rows in<\/dt><dd>8<.*Filtered or grouped<\/dt><dd>4</);
  expect(sheets.Summary).toContainEqual({ Item: 'Filtered or grouped', Value: 4 });
  expect((await saveAll(box, 'all', {})).json).toMatchObject({ account, grouped: true });

  const sources = await box.call('rowSources', { executionId });
  const onScreen = (shown) => [jobAccount(shown, sources), filteredLabel(shown, sources)];
  expect(onScreen(steps)).toEqual([account, 'Filtered or grouped']);
  expect(onScreen([steps[1]])).toEqual([steps[1].account, 'Filtered']);
  expect(onScreen([steps[2]])).toEqual([steps[2].account, 'Filtered or grouped']);
});

test('markup and formulas stay text, and a secret is in no report', async () => {
  const tag = '<b id=x>&amp;';
  const row = `=1+1,2026-01-01,Ada,DE,S,${tag},1.50,paid,`;
  const box = commandsHere({
    'job.xml': JOB,
    '=in&amp;.csv': `${HEADER}${row}\n${row}\n`,
  });
  const values = [
    'input==in&amp;.csv',
    'output=out.csv',
    'skips=1',
    'chunk=1',
    `note=@SUM(1)${tag}`,
    'password=hush-hush',
  ];
  expect((await box.json('run', 'job.xml', ...values)).body.status).toBe('FAILED');
  const { html, csv, json, sheets } = await saveAll(box, 'reports/run', { executionId: 1 });
  const list = await saveAll(box, 'reports/list', {});

  for (const page of [html, list.html]) {
    expect(page).not.toContain('<b id');
    expect(page).toContain('&lt;b id=x&gt;&amp;amp;');
    expect(page).toContain('=in&amp;amp;.csv');
  }
  const cells = [...csv, ...list.csv].flatMap(Object.values);
  expect(cells.filter((cell) => /^[=@]/.test(cell))).toEqual([]);
  expect(cells).toContain(`'@SUM(1)${tag}`);
  expect(sheets.Parameters).toContainEqual({ Name: 'note', Value: `@SUM(1)${tag}` });
  expect(sheets['Rejected rows']).toMatchObject([{ Row: row }]);
  expect(json).toMatchObject({ outcome: 'Failed', failures: [{ raw: row }], secrets: ['password'] });
  expect(JSON.stringify([filesIn(box.path('reports')), sheets])).not.toContain('hush-hush');
});

test('a report lists the defaults that a run took, but not that of a secret', async () => {
  const properties = {
    word: `${given('word')}?:hello;`,
    size: `${given('size')}?:1;`,
    key: `${given('password')}?:hush;`,
  };
  const box = await hosted({
    'job.xml': jsl('task', `<step id="work">${artifact('batchlet', 'Task', properties)}</step>`),
  });
  const { executionId } = await box.run('job.xml', { size: '2' });
  await box.call('saveReport', { executionId, file: box.path('run.xlsx') });
  expect((await sheetsOf(box.path('run.xlsx'))).Parameters).toEqual([
    { Name: 'size', Value: '2' },
    { Name: 'word (default)', Value: 'hello' },
  ]);
});

test('an empty list has a report, and a bad request leaves no file', async () => {
  const box = commandsHere();
  await box.stepwell('report', '--status', 'failed', '--out', 'none.html');
  expect(box.read('none.html')).toContain('No runs match.');
  expect(await box.json('report', '--out', 'x.pdf')).toMatchObject({
    code: 2,
    body: { error: { code: 'bad-extension' } },
  });
  expect((await box.json('report', '7', '--out', 'x.html')).body.error.code).toBe('no-such-execution');
  expect(fs.readdirSync(box.folder).sort()).toEqual(['.workspace', 'none.html']);
});
