import { expect, test } from 'vitest';
import { harness, stored } from '../artifacts/harness.ts';
import { artifact, hosted, jsl, SIX } from '../support/hosted.ts';

const WRITER = artifact('writer', 'csvWriter', { path: 'out.csv' });
const copy = (input) => ({ input, output: 'out.csv' });

test('a row that is no number is one lasting reject, with its place, reason and text', async () => {
  const chunk = `<chunk skip-limit="5">${artifact('reader', 'csvReader', { path: 'n.csv' })}
    ${artifact('processor', 'transform', { select: 'id, n * 2 as n' })}${WRITER}
    <skippable-exception-classes><include class="DataError"/></skippable-exception-classes></chunk>`;
  const box = await hosted({
    'n.csv': 'id,n\n1,5\n2,five\n3,7\n',
    'job.xml': jsl('job', `<step id="one">${chunk}</step>`),
  });
  await box.run('job.xml');
  expect(box.read('out.csv')).toBe('id,n\n1,10\n3,14\n');
  expect((await box.json('rejects', '1')).body).toEqual([
    { step: 'one', file: box.path('n.csv'), line: 3, reason: '"five" in column "n" is not a number.', raw: '2,five' },
  ]);
});

test('blank lines at the end are counted, and are no rows', async () => {
  const box = await hosted({ 'x.csv': 'x,y\n5,6\n\n\n' });
  const { steps } = await box.run('copy.xml', copy('x.csv'));
  expect(steps).toMatchObject([{ account: { in: 1, written: 1 }, passedOver: { blank: 2 } }]);
});

test('progress follows the bytes consumed, and a resume starts where the last commit left it', async () => {
  const { create } = harness({ 'ten.csv': 'x\n'.repeat(10) });
  const [first, resumed] = await Promise.all(
    [0, 1].map(() => create('csvReader', { path: 'ten.csv', header: 'false' })),
  );
  await first.open(null);
  for (let read = 0; read < 4; read++) await first.readItem();
  first.mark();
  await first.readItem();
  await resumed.open(stored(first.seal()));
  expect([first.progress(), resumed.progress()]).toEqual([10, 8].map((done) => ({ done, total: 20 })));
  await Promise.all([first.close(), resumed.close()]);
});

test("the rows before a partition's firstItem are not counted as passed over", async () => {
  const range = { path: 'six.csv', firstItem: "#{partitionPlan['first']}", lastItem: "#{partitionPlan['last']}" };
  const plans = [1, 4].map(
    (first, index) => `<properties partition="${index}">
      <property name="first" value="${first}"/><property name="last" value="${first + 2}"/></properties>`,
  );
  const step = `<step id="one"><chunk>${artifact('reader', 'csvReader', range)}${WRITER}</chunk>
    <partition><plan partitions="2">${plans.join('')}</plan></partition></step>`;
  const box = await hosted({ 'six.csv': SIX, 'job.xml': jsl('job', step) });
  expect((await box.run('job.xml')).steps[0].passedOver).toEqual({});
  expect(box.read('out.csv')).toBe(SIX);
});
