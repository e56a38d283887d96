import fs from 'node:fs';
import { expect, test } from 'vitest';
import { ROWS, withOrders } from './support/orders.ts';
import { tell } from './support/seeded.ts';

async function costOf(rows) {
  const box = withOrders(rows);
  const { megabytes } = await box.measured({ memory: true });
  fs.rmSync(box.path('out.csv'));
  const { seconds } = await box.measured();
  for (const name of ['in.csv', 'out.csv']) fs.rmSync(box.path(name));
  tell(`${rows} rows: ${seconds.toFixed(2)} s, ${Math.round(megabytes)} MB`);
  return { seconds, megabytes };
}

test.skipIf(process.platform !== 'linux')('ten times the rows take ten times as long, in the same memory', async () => {
  const [few, many] = [await costOf(ROWS), await costOf(10 * ROWS)];
  expect(many.seconds / few.seconds).toBeLessThan(11);
  expect(many.megabytes / few.megabytes).toBeLessThan(1.2);
});
