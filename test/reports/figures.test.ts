import { expect, test } from 'vitest';
import { ReasonCount } from '../../engine/reports/reasons.ts';
import { readThroughput, ThroughputLog } from '../../engine/reports/throughput.ts';
import { sandbox, until } from '../support/sandbox.ts';

function counted(reasons) {
  const count = new ReasonCount();
  for (const reason of reasons) count.add({ step: 's', file: null, line: null, reason, raw: '' });
  return count.reasons().map(({ reason, count }) => [reason, count]);
}

test('reasons are told apart by column and rule, not by value', () => {
  expect(
    counted([
      '"five" in column "qty" is not a number.',
      '"a 5" nail" in column "price" is not a number.',
      '"n/a" in column "qty" is not a number.',
      'This row has 3 cells, and there should be 9.',
      'This row has 12 cells, and there should be 9.',
      'The check "qty > 0" failed: qty is "-1".',
      'The check "qty < 100" failed: qty is "250".',
    ]),
  ).toEqual([
    ['A value in column "qty" is not a number.', 2],
    ['This row has … cells, and there should be 9.', 2],
    ['"a 5" nail" in column "price" is not a number.', 1],
    ['The check "qty > 0" failed: qty is "-1".', 1],
    ['The check "qty < 100" failed: qty is "250".', 1],
  ]);
});

test('endless different reasons are all counted, in a bounded list', () => {
  const reasons = counted(Array.from({ length: 5000 }, (_, index) => `Unknown customer x${index}`));
  expect(reasons).toHaveLength(501);
  expect(reasons[0]).toEqual(['Other reasons', 4500]);
});

test('a day of progress leaves a short series that still reaches its end', async () => {
  const { folder } = sandbox();
  const log = new ThroughputLog(folder, 1);
  const start = Date.now();
  for (let second = 1; second <= 86_400; second++) {
    log.sample([{ counts: { read: second, readSkip: 0 } }], start + second * 1000);
  }
  await until(() => readThroughput(folder, 1).at(-1)?.rows > 85_000);
  expect(readThroughput(folder, 1).length).toBeLessThan(1000);
});
