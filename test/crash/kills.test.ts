import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { JOBS } from './support/jobs.ts';
import { seeded, SOAK, tell } from './support/seeded.ts';
import { during, trialOf } from './support/trial.ts';

const KILLS = SOAK ? Math.ceil(Number(process.env.STEPWELL_KILLS ?? 1000) / Object.keys(JOBS).length) : 2;
const names = SOAK ? Object.keys(JOBS) : ['split', 'workbook', 'file per value'];
/** Any call, or one of recovery, a snapshot, the merging of pieces or the final rename. */
const AIMS = ['', '', 'repository', 'commits', ' data', '^rename|^unlink'];

/** Kills from outside, a moment after the call, wherever the victim then is. */
async function killSoonAfter(trial, { victim, ...trap }, delay) {
  const { child, ended } = trial.start({ trap });
  const isRunning = () => child.exitCode === null;
  while (isRunning() && !trial.note('sprung')) await sleep(3);
  await sleep(delay);
  try {
    if (isRunning() && victim !== 'host' && trial.note('runner')) process.kill(Number(trial.note('runner')), 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
  if (victim !== 'runner') child.kill('SIGKILL');
  return (await ended).body;
}

test.each(names)('kills, also while recovering from the last, lose nothing: %s', async (name) => {
  const random = seeded(name);
  const trial = await trialOf(name);
  await trial.start().ended;
  const calls = trial.calls();
  await trial.finishRound({ reportedComplete: true });

  const kills = { host: 0, runner: 0, both: 0 };
  const total = () => kills.host + kills.runner + kills.both;
  while (total() < KILLS) {
    const story = [];
    let ending;
    // A resumed run has fewer calls left, so each further kill aims earlier.
    for (let attempt = 1; attempt <= 5 && total() < KILLS; attempt++) {
      const [aim, victim] = [random.pick(AIMS), random.pick(['host', 'both', 'runner', 'runner'])];
      const count = calls.filter((call) => new RegExp(aim).test(call)).length;
      const trap = { calls: aim, at: 1 + random.below(Math.ceil(count / attempt) || 1), victim };
      if (random.below(5) === 0) ending = await killSoonAfter(trial, trap, random.below(20));
      else if (victim === 'runner') ending = await trial.runWatched({ trap }).catch((error) => ({ error }));
      else ending = (await trial.start({ trap }).ended).body;
      story.push(`${victim} at "${trial.note('sprung')}"`);
      if (ending?.status === 'COMPLETED' || ending?.error?.code === 'already-processed') break;
      await during(story.join(', '), () => {
        if (ending) expect(ending).toMatchObject({ status: 'FAILED', interrupted: true });
        trial.expectWholeOutputs();
      });
      kills[victim]++;
    }
    await during(story.join(', '), () => trial.finishRound({ reportedComplete: ending?.status === 'COMPLETED' }));
  }
  tell(`kills, ${name}: ${total()} ${JSON.stringify(kills)}`);
});
