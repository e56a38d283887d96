import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installSample, samples } from '../../engine/library/samples.ts';
import { shelf } from '../library/support.ts';
import { csvRows, sheetsOf } from '../reports/support.ts';
import { ROOT } from '../support/sandbox.ts';

const SAMPLES = join(ROOT, 'resources/samples');
const dataOf = (name, file) => fs.readFileSync(join(SAMPLES, name, 'data', file), 'utf8');

/** Installs a sample and runs it with no values at all, which must leave it trusted. */
async function ranAsItComes(name) {
  const box = shelf();
  await box.stepwell('samples', name);
  const { body } = await box.json('run', name);
  expect(body).toMatchObject({ status: 'COMPLETED', failures: [] });
  expect(box.library.find(name).trusted).toBe(true);
  return { ...box, execution: body };
}

test("every sample is offered, and installing one replaces nothing of the user's", async () => {
  const box = shelf({ 'orders/mine.xml': fs.readFileSync(join(SAMPLES, 'orders/orders.xml')) });
  expect(
    samples(box.library)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(fs.readdirSync(SAMPLES).sort());
  await box.stepwell('import', 'orders');
  await installSample(box.library, 'orders');
  expect((await installSample(box.library, 'orders')).entry).toMatchObject({ name: 'orders-2', version: 1 });
  expect(samples(box.library)[0].job).toBe('orders-2/orders');
});

test('orders', async () => {
  const box = await ranAsItComes('orders');
  const kept = csvRows(dataOf('orders', 'orders.csv')).filter(({ status }) => status !== 'cancelled');
  expect(csvRows(box.read('orders-clean.csv')).map(({ order_id, total }) => [order_id, Number(total)])).toEqual(
    kept.map(({ order_id, qty, price }) => [order_id, (qty * Math.round(price * 100)) / 100]),
  );
});

test('loganalysis, unbroken and resumed after a bad line', async () => {
  const box = await ranAsItComes('loganalysis');
  const log = dataOf('loganalysis', 'input1.txt');
  const unbroken = box.read('output2.txt');
  expect(unbroken.match(/^\d+/gm)).toEqual(log.match(/(?<=" )[45]\d\d(?= )/g));

  box.write('input1.txt', log.split('\n').with(154, 'garbled').join('\n'));
  const failed = (await box.json('run', 'loganalysis')).body;
  expect(failed.failures[0].message).toContain('Line 155');
  expect(box.read('output2.txt')).toBe(unbroken);
  fs.rmSync(box.path('output2.txt'));
  box.write('input1.txt', log);
  expect((await box.json('restart', '2')).body.steps[0].counts.read).toBe(150);
  expect(box.read('output2.txt')).toBe(unbroken);
  expect(fs.readdirSync(box.folder).sort()).toEqual(['.workspace', 'input1.txt', 'output2.txt']);
});

test('phone-billing, unbroken and resumed after a bad call', async () => {
  const box = await ranAsItComes('phone-billing');
  const calls = dataOf('phone-billing', 'calls.csv');
  const owed = {};
  for (const { subscriber, seconds } of csvRows(calls)) {
    owed[subscriber] = (owed[subscriber] ?? 900) + 12 * Math.ceil(seconds / 60);
  }
  const bills = csvRows(box.read('bills.csv'));
  expect(Object.fromEntries(bills.map(({ subscriber, total }) => [subscriber, Math.round(total * 100)]))).toEqual(owed);
  expect(box.execution.steps[0].partitions).toHaveLength(4);

  // In the last partition, so that no other has read past the row that is then corrected.
  const lines = calls.split('\n');
  box.write('calls.csv', lines.with(570, `${lines[570]}s`).join('\n'));
  expect((await box.json('run', 'phone-billing', 'calls=calls.csv', 'rated=r.csv', 'bills=b.csv')).code).toBe(1);
  expect(box.exists('b.csv')).toBe(false);
  box.write('calls.csv', calls);
  const resumed = (await box.json('restart', '2')).body;
  expect(resumed.steps[0].counts.read).toBeLessThan(100);
  expect([box.read('b.csv'), box.read('r.csv')]).toEqual([box.read('bills.csv'), box.read('rated-calls.csv')]);
});

test('stocktake, with differences and without', async () => {
  const box = await ranAsItComes('stocktake');
  expect(box.execution.exitStatus).toBe('RECOUNT');
  const [recounts] = Object.values(await sheetsOf(box.path('stocktake/recounts.xlsx')));
  expect(recounts.map((row) => [row.SKU, Math.sign(row['Off by'])])).toEqual([
    ['SKU-1018', 1],
    ['SKU-1046', -1],
    ['SKU-1064', -1],
  ]);

  const scans = csvRows(box.read('stocktake/expected.csv')).map(({ sku, units }) => `${sku};1;${units}\n`);
  box.write('scans.csv', `SKU;Boxes;Per box\n${scans.join('')}`);
  const agreed = (await box.json('run', 'stocktake', 'scans=scans.csv')).body;
  expect([agreed.exitStatus, agreed.steps.at(-1).name]).toEqual(['AGREED', 'compare']);
});
