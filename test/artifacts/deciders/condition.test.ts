import { expect, test } from 'vitest';
import { failureOf, harness } from '../harness.ts';

const step = (stepName, written, rejected) => ({
  stepName,
  batchStatus: 'COMPLETED',
  exitStatus: 'DONE',
  account: { in: written + rejected, written, filtered: 0, rejected },
  metrics: { read: 7, write: 5, filter: 0, commit: 1, rollback: 0, readSkip: 2, processSkip: 0, writeSkip: 0 },
});

async function decide(formula, steps = [step('load', 95, 5)]) {
  const decider = await harness({}, { job: { parameters: { limit: '5%' } } }).create('condition', { formula });
  return decider.decide(steps);
}

test.each([
  ['rejected > 0', 'true'],
  ['rejected / in > $limit', 'false'],
  ["case when written = 0 then 'EMPTY' when readSkip > 1 then 'REVIEW' else 'OK' end", 'REVIEW'],
  ["step || ':' || exitStatus || ':' || status", 'load:DONE:COMPLETED'],
])('%s gives %s', async (formula, status) => {
  expect(await decide(formula)).toBe(status);
});

test('after a split, the numbers of all its last steps are added', async () => {
  expect(await decide("step || ' ' || written", [step('a', 1, 0), step('b', 2, 0)])).toBe('a,b 3');
});

test.each([
  ['rejects > 0', /no column "rejects". Did you mean "rejected"/],
  ["if(written = 0, 'EMPTY')", /gave a blank/],
  ['written >', /Expected a value/],
])('%s fails', async (formula, message) => {
  expect(await failureOf(decide(formula))).toMatch(message);
});
