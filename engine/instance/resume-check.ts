import { inputChange } from '../artifacts/files/input-change.ts';
import type { ArtifactHome } from '../artifacts/locator.ts';
import { stepDigest } from '../artifacts/settings-digest.ts';
import { allSteps, type Job, type Properties } from '../definition/model.ts';
import { Refusal } from '../errors.ts';
import type { StepExecution } from '../runtime/executions.ts';
import { readInstance } from './commit-log.ts';
import { hasChanged } from './files.ts';
import { holdsStaged, lostPublication, replacedUnrecorded } from './publishing.ts';
import { hasLostRejects } from './rejects.ts';
import { commitsOf, hasRows, inputsOf, type InstanceState, type SavedStep, stagedOf } from './state.ts';

export interface Resume {
  job: Job;
  home: ArtifactHome;
  parameters: Properties;
  instanceFolder: string;
  workingFolder: string;
  earlierSteps: StepExecution[];
}

export interface ResumeVerdict {
  /** The steps that must drop their checkpoints. */
  startOver: string[];
  notes: string[];
}

const FRESH_RUN = 'start a fresh run (Run again, or --again)';

async function isOwnReplacement(path: string, { steps }: InstanceState): Promise<boolean> {
  for (const { state } of steps.values()) {
    if ((await replacedUnrecorded(state)).includes(path)) return true;
  }
  return false;
}

async function checkFinishedStep(step: string, saved: SavedStep, instance: InstanceState): Promise<void> {
  const used = [
    ...inputsOf(saved).map(({ path }) => ({ path, verb: 'read' })),
    ...(saved.state.publications ?? []).map(({ target }) => ({ path: target, verb: 'wrote' })),
  ];
  for (const { path, verb } of used) {
    const left = instance.files.get(path);
    if (left && (await hasChanged(left)) && !(await isOwnReplacement(path, instance))) {
      throw new Refusal(
        'file-changed',
        `This file has changed since step "${step}" ${verb} it and completed, so resuming would mix old and new data. ` +
          `Put it back as it was, or ${FRESH_RUN}.`,
        { place: { file: path } },
      );
    }
  }
}

/** Why the step's checkpoints no longer hold, if they do not. Harmless changes go to `notes`. */
async function obstacleTo(saved: SavedStep, settings: string, notes: string[]): Promise<string | undefined> {
  const { state } = saved;
  if (state.settings !== settings) return 'the settings of its built-ins have changed';
  if (state.publications) {
    const lost = await lostPublication(state.publications);
    return lost && `the finished copy of ${lost.target} is missing or was changed`;
  }
  for (const input of state.builtInPlan?.inputs ?? []) {
    if (await hasChanged(input)) return `${input.path} has changed since it was divided among the partitions`;
  }
  const edited: string[] = [];
  for (const commit of commitsOf(saved)) {
    for (const input of [...commit.inputs, ...(commit.builtInReader?.inputs ?? [])]) {
      const change = await inputChange(input);
      if (change === 'missing') throw missingInput(input.path);
      if (change === 'consumed') return `${input.path} has changed in the part that was already read`;
      if (change === 'past-checkpoint') edited.push(input.path);
    }
  }
  for (const staged of stagedOf(saved)) {
    if (!(await holdsStaged(staged))) return `its staging file ${staged.path} is missing or was changed`;
  }
  notes.push(...edited.map((path) => `${path} was edited past the checkpoint; the rows before it are unchanged.`));
  return undefined;
}

async function isIrreversible(saved: SavedStep): Promise<boolean> {
  if (saved.state.effects === 'written' || commitsOf(saved).some((commit) => commit.sideEffects)) return true;
  const replaced = await replacedUnrecorded(saved.state);
  return inputsOf(saved).some(({ path }) => replaced.includes(path));
}

// Starting over would throw the work away and then fail, when the drive may only be unplugged.
function missingInput(path: string): Refusal {
  const message = `The run had read part of this file, and it is gone. Put it back and resume, or ${FRESH_RUN}.`;
  return new Refusal('missing-file', message, { place: { file: path } });
}

/** Decides, before an execution is made, whether resuming can still give the bytes of an unbroken run. */
export async function checkResume(resume: Resume): Promise<ResumeVerdict> {
  const instance = readInstance(resume.instanceFolder);
  const lastStatus = new Map(resume.earlierSteps.map(({ name, status }) => [name, status]));
  const verdict: ResumeVerdict = { startOver: [], notes: [] };
  for (const step of allSteps(resume.job)) {
    const saved = instance.steps.get(step.id);
    const status = lastStatus.get(step.id);
    if (!saved || status === 'ABANDONED' || (status === 'COMPLETED' && step.allowStartIfComplete)) continue;
    if (status === 'COMPLETED' || saved.state.published) {
      await checkFinishedStep(step.id, saved, instance);
      continue;
    }
    const hasWork = saved.state.publications || hasRows(saved);
    const hasBuiltIns = saved.state.builtInPlan || commitsOf(saved).some((commit) => commit.settings !== '');
    const settings = stepDigest(step, resume);
    if (!hasWork && !hasBuiltIns) continue;
    if (!hasWork && saved.state.effects === 'staged') {
      verdict.startOver.push(step.id);
      continue;
    }
    const obstacle =
      !saved.state.publications && hasLostRejects(resume.instanceFolder, step.id, saved)
        ? "the workspace's file of its rejected rows is missing or cut short"
        : await obstacleTo(saved, settings, verdict.notes);
    if (!obstacle) continue;
    if (hasWork && (await isIrreversible(saved))) {
      throw new Refusal(
        'cannot-resume',
        `Step "${step.id}" cannot resume: ${obstacle}, and what the step has already written cannot be taken back. ` +
          `Undo the change, or ${FRESH_RUN}.`,
      );
    }
    verdict.startOver.push(step.id);
    verdict.notes.push(`Step "${step.id}" starts over: ${obstacle}.`);
  }
  return verdict;
}
