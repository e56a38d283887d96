import { describe, expect, test } from 'vitest';
import { ON_WINDOWS } from '../support/sandbox.ts';
import { disksAfterCuts, rebuild } from './support/power-cuts.ts';
import { seeded, SOAK, tell } from './support/seeded.ts';
import { during, trialOf } from './support/trial.ts';

/** A value so long that the repository takes a snapshot during the run. */
const BULK = { bulk: 'x'.repeat(30_000) };

async function recorded(name, parameters) {
  const trial = await trialOf(name);
  trial.reset(parameters);
  expect((await trial.start({ record: true }).ended).code).toBe(0);
  const lines = trial.note('trace').trimEnd().split('\n');
  const recover = (disk) => {
    rebuild(disk, trial);
    return during(disk.what, () => trial.expectRecovery(disk));
  };
  return { trace: lines.map((line) => JSON.parse(line)), recover };
}

// The other text formats make the same calls as CSV, and DuckDB syncs a database where the preload cannot see it.
const EVERY_KIND = [
  'serial',
  'grouped',
  'in place',
  'partitioned',
  'split',
  'gzip',
  'file per value',
  'workbook',
  'own writer',
  'parquet',
];
const names = SOAK ? EVERY_KIND : ['in place', 'partitioned'];

// Windows cannot sync a folder, on which these promises rest.
test.skipIf(ON_WINDOWS).each(names)('a power cut at any call loses nothing: %s', async (name) => {
  const { trace, recover } = await recorded(name, name === 'serial' ? BULK : {});
  const disks = disksAfterCuts(trace);
  const broken = [];
  for (const disk of seeded(name).share(disks, 4)) await recover(disk).catch((error) => broken.push(error));
  if (broken.length > 0) throw new AggregateError(broken.slice(0, 3), `${broken.length} disks broke a promise`);
  tell(`power cuts, ${name}: ${trace.length} points, ${disks.length} different disks`);
});

describe.skipIf(ON_WINDOWS)('the check bites', () => {
  const SYNCS = {
    'the staging file': (name, isFolder) => !isFolder && name.startsWith('data/'),
    "the output's folder": (name) => name === 'data',
    'the rejects': (name) => name.endsWith('.jsonl'),
    "the rejects' headers": (name) => name.endsWith('.preambles'),
    "the rejects' folder": (name) => name.endsWith('/rejects'),
    'the commits': (name) => name.endsWith('/commits'),
    "the instance's folder": (name) => /instances\/\d+$/.test(name),
    'the folder of instances': (name) => name.endsWith('/instances'),
    "the repository's journal": (name) => name.includes('repository.journal'),
    'the snapshot': (name) => name.includes('repository.sqlite'),
    "the workspace's folder": (name) => name === 'workspace',
  };

  test('without any one kind of sync, a cut after the run breaks a promise', async () => {
    const { trace, recover } = await recorded('serial', BULK);
    const breaksAPromise = async (ignores) => {
      for (const disk of disksAfterCuts(trace, ignores).filter(({ reportedComplete }) => reportedComplete)) {
        if (await recover(disk).then(() => false, Boolean)) return true;
      }
      return false;
    };
    for (const [kind, ignores] of Object.entries(SYNCS)) expect(await breaksAPromise(ignores), kind).toBe(true);
    expect(await breaksAPromise(() => false)).toBe(false);
  });
});
