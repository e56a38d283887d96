import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readJournal } from '../../engine/storage/journal.ts';
import { trialOf } from './support/trial.ts';

function recordsIn(file) {
  try {
    return readJournal(file).records;
  } catch (error) {
    return error.code;
  }
}

test('a flipped byte in either journal is reported, unless it passes for a tear of the last record', async () => {
  const trial = await trialOf('gzip');
  const copy = trial.box.path('journal');
  for (const name of ['repository.journal', 'instances/1/commits']) {
    const intact = fs.readFileSync(join(trial.workspace, name));
    const records = recordsIn(join(trial.workspace, name));
    const lastStart = intact.lastIndexOf('\n', intact.length - 2) + 1;
    fs.writeFileSync(copy, intact);
    const file = fs.openSync(copy, 'r+');
    for (let at = 0; at < intact.length; at++) {
      fs.writeSync(file, Uint8Array.of(intact[at] ^ (1 << (at % 8))), 0, 1, at);
      const found = recordsIn(copy);
      if (found !== 'damaged-workspace')
        expect([name, at >= lastStart, found.length]).toEqual([name, true, records.length - 1]);
      fs.writeSync(file, intact, at, 1, at);
    }
    fs.closeSync(file);
  }
});

test('a resume refuses damaged commits, and makes lost rejects again', async () => {
  const trial = await trialOf('serial');
  const trap = { calls: '^write data', at: 3, code: 'EIO' };
  const folder = join(trial.workspace, 'instances', String((await trial.runWatched({ trap })).instanceId));
  const intact = fs.readFileSync(join(folder, 'commits'));
  fs.writeFileSync(join(folder, 'commits'), Buffer.from(intact).fill('x', 20, 21));
  await expect(trial.asHost(trial.launch)).rejects.toMatchObject({ code: 'damaged-workspace' });
  fs.writeFileSync(join(folder, 'commits'), intact);
  fs.rmSync(join(folder, 'rejects'), { recursive: true });
  expect((await trial.finishRound()).notes).toEqual([expect.stringMatching(/starts over: .*rejected rows/)]);
});
