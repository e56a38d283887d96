import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hosted, JOBS, SIX } from '../support/hosted.ts';

const RAGGED = 'id,n\n1,a,a\n';

test('pruning removes the package versions that no run needs and nobody edited', async () => {
  const box = await hosted({ 'pack/copy.xml': JOBS['copy.xml'], 'bad.csv': RAGGED });
  const folder = join(box.workspace, 'library', 'pack');
  const versions = () => fs.readdirSync(folder).filter((name) => name.startsWith('v'));
  const importPack = () => box.call('importPackage', { source: box.path('pack') });
  for (const input of ['in.csv', 'bad.csv']) {
    await importPack();
    await box.run('pack/copy', { input, output: 'out.csv' });
  }
  for (let count = 0; count < 3; count++) await importPack();
  const [completed, resumable, edited, , current] = versions();
  fs.appendFileSync(join(folder, edited, 'copy.xml'), '<!-- mine -->');

  expect(await box.call('prune', { keep: 0, dryRun: true })).toMatchObject({ instances: 1, copies: 2 });
  expect((await box.stepwell('prune', '--keep', '9', '--dry-run')).stdout).toContain('and 1 unused copy of');
  expect(versions()).toHaveLength(5);
  await box.call('prune', { keep: 9 });
  expect(versions()).toEqual([completed, resumable, edited, current]);
  await box.call('prune', { keep: 0 });
  expect(versions()).toEqual([resumable, edited, current]);
});

test('pruning removes the drops that nothing needs', async () => {
  const box = await hosted();
  async function drop(text) {
    return (await box.call('receiveDrop', { drop: randomUUID(), name: 'in.csv', offset: 0, data: btoa(text) })).path;
  }
  const drops = {
    processed: await drop(SIX),
    unused: await drop(SIX),
    resumable: await drop(RAGGED),
    besideOutput: await drop(SIX),
    inJob: await drop(SIX),
    inPreset: await drop(SIX),
  };
  await box.run('copy.xml', { input: drops.processed, output: 'a.csv' });
  await box.run('copy.xml', { input: drops.resumable, output: 'b.csv' });
  await box.run('copy.xml', { input: drops.besideOutput, output: `${drops.besideOutput}.out` });
  box.write('copy.xml', JOBS['copy.xml'].replace("['input']}", `$&?:${drops.inJob};`));
  await box.call('importPackage', { source: box.path('copy.xml') });
  await box.call('savePreset', { job: 'copy', name: 'usual', parameters: { input: drops.inPreset }, overrides: {} });

  const gone = () => Object.keys(drops).filter((name) => !fs.existsSync(drops[name]));
  await box.call('prune', { keep: 0 });
  expect(gone()).toEqual(['processed']);
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(Date.now() + 2 * 86_400_000);
  await box.call('prune', { keep: 0 });
  expect(gone()).toEqual(['processed', 'unused']);
});
