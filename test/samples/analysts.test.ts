import { join } from 'node:path';
import { expect, test } from 'vitest';
import { harness } from '../artifacts/harness.ts';
import { duckdb } from '../artifacts/sql/peer.ts';
import { ROOT } from '../support/sandbox.ts';

async function runSample(name) {
  const h = harness();
  const { code, body } = await h.box.json('run', join(ROOT, 'resources/samples', name, `${name}.xml`));
  expect([code, body.failures]).toEqual([0, []]);
  return { ...h, accounts: body.steps.map(({ account }) => account), executionId: String(body.executionId) };
}

test('bank-match pairs equal payments one to one, and lists the rest of each side', async () => {
  const { read } = await runSample('bank-match');
  const sheet = async (name, columns) =>
    (await read('excelReader', { path: 'bank-match.xlsx', sheet: name })).texts.map((row) =>
      columns.map((column) => (column === 'amount' ? Number(row.amount) : row[column])).join(' '),
    );
  expect(await sheet('Matched', ['reference', 'amount', 'banked', 'entry'])).toEqual([
    'RENT-MAR -1450 2026-03-02 CB-301',
    'INV-2041 1200.5 2026-03-03 CB-302',
    'PERMIT -45 2026-03-05 CB-303',
    'PERMIT -45 2026-03-05 CB-304',
    '000731 -318.4 2026-03-09 CB-305',
    'INV-2044 860 2026-03-16 CB-306',
    'RETAINER 250 2026-03-23 CB-308',
  ]);
  expect(await sheet('Bank only', ['reference', 'amount', 'banked'])).toEqual([
    'PERMIT -45 2026-03-12',
    'INV-2045 402 2026-03-18',
    ' -8.5 2026-03-31',
  ]);
  expect(await sheet('Ledger only', ['reference', 'amount', 'entry'])).toEqual([
    'INV-2045 420 CB-307',
    'RETAINER 250 CB-309',
    '000732 -64.99 CB-310',
  ]);
});

test('branch-sales merges, prices and splits, and sets an unknown product aside', async () => {
  const { box, accounts, executionId } = await runSample('branch-sales');
  expect(accounts).toEqual([{ in: 8, written: 7, filtered: 0, rejected: 1 }]);
  expect(box.read('sales-South.csv')).toBe(
    'region,branch,receipt,date,sku,product,qty,total\n' +
      'South,Brighton,BR-0098,2026-03-02,00220,"Fountain pen, steel",2,48\n' +
      'South,Brighton,BR-0100,2026-03-03,00150,Notebook A5,6,20.94\n',
  );
  expect(box.read('sales-North.csv').match(/[-\d.]+$/gm)).toEqual(['13.96', '24', '4.2', '83.9', '-3.49']);
  expect((await box.json('rejects', executionId)).body).toMatchObject([
    { line: 3, reason: expect.stringContaining('00999') },
  ]);
});

test('log-summary sums up every sound line by hour and page', async () => {
  const { box, accounts } = await runSample('log-summary');
  expect(accounts[0]).toEqual({ in: 49, written: 48, filtered: 0, rejected: 1 });
  const summary = `'${box.path('summary.parquet')}'`;
  expect(await duckdb(`select count(*), sum(requests), sum(errors) from ${summary}`)).toEqual([['10', '48', '15']]);
  expect(await duckdb(`from ${summary} where page = '/catalogue' limit 1`)).toEqual([
    ['2026-03-14 22:00:00', '/catalogue', '6', '4', '0', '105704'],
  ]);
});
