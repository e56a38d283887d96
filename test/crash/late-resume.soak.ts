import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { checksumOf } from '../../engine/storage/fingerprint.ts';
import { ROWS, withOrders } from './support/orders.ts';
import { tell } from './support/seeded.ts';

test('a run that was stopped at nine tenths is writing again within a second', async () => {
  const box = withOrders(ROWS);
  await box.measured();
  const output = box.path('out.csv');
  const [{ size }, checksum] = [fs.statSync(output), await checksumOf(output)];
  fs.rmSync(output);
  const written = () => {
    const name = fs.readdirSync(box.folder).find((file) => file.includes('out.csv'));
    return (name && fs.statSync(box.path(name), { throwIfNoEntry: false })?.size) || 0;
  };
  const runUntil = async (bytes, ...more) => {
    const running = box.start([...box.args, ...more]);
    while (written() <= bytes && running.child.exitCode === null) await sleep(2);
    return running;
  };

  const first = await runUntil(0.9 * size, '--again');
  first.child.kill('SIGINT');
  expect((await first.ended).code).toBe(3);
  const [stoppedAt, started] = [written(), performance.now()];
  const second = await runUntil(stoppedAt);
  const seconds = (performance.now() - started) / 1000;
  expect([(await second.ended).code, await checksumOf(output)]).toEqual([0, checksum]);
  tell(
    `${ROWS} rows, stopped at ${Math.round((100 * stoppedAt) / size)}%: writing again after ${seconds.toFixed(2)} s`,
  );
  expect(seconds).toBeLessThan(1);
});
