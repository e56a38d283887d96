import { expect, test } from 'vitest';
import { artifact } from '../../support/hosted.ts';
import { sandbox } from '../../support/sandbox.ts';

const job = (processor = '') =>
  `<job id="j"><step id="s"><chunk>${artifact('reader', 'csvReader', { path: 'in.csv' })}${processor}` +
  `${artifact('writer', 'csvWriter', { path: 'out.csv' })}</chunk></step></job>`;

test('a plain copy of an empty file fails, and leaves the old output', async () => {
  const box = sandbox({ 'j.xml': job(), 'in.csv': '', 'out.csv': 'good' });
  const { code, stdout, stderr } = await box.stepwell('run', 'j.xml');
  expect(code).toBe(1);
  expect(stdout + stderr).toMatch(/in\.csv: This file is empty/);
  expect(box.read('out.csv')).toBe('good');
});

test('now() stays the local time of the first attempt when a run resumes in another time zone', async () => {
  const rows = (last) => `n\n${'1\n'.repeat(10)}${last}\n`;
  const select = artifact('processor', 'transform', { select: 'n * 1 as n, now() as at' });
  const box = sandbox({ 'j.xml': job(select), 'in.csv': rows('bad') });
  expect((await box.start(['run', 'j.xml'], { TZ: 'Asia/Tokyo' }).ended).code).toBe(1);
  box.write('in.csv', rows('1'));
  expect((await box.start(['run', 'j.xml'], { TZ: 'America/Lima' }).ended).code).toBe(0);
  const [, ...lines] = new Set(box.read('out.csv').trim().split('\n'));
  expect(lines).toHaveLength(1);
  expect(Math.abs(Date.parse(`${lines[0].slice(2)}+09:00`) - Date.now())).toBeLessThan(1_800_000);
});
