import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Publication } from '../artifacts/built-in.ts';
import { filesDeclaredBy, foreseenArtifacts, whereKnown, writesByBuiltIns } from '../artifacts/declared-files.ts';
import { stepDigest } from '../artifacts/settings-digest.ts';
import type { Step } from '../definition/model.ts';
import { StepwellError } from '../errors.ts';
import { stepFileName } from '../instance/commit-log.ts';
import { checkDistinctTargets, publish, removeStaging } from '../instance/publishing.ts';
import { scratchRoot } from '../instance/recovery.ts';
import {
  blankCommit,
  type Change,
  type Commit,
  inputsOf,
  InstanceState,
  type SavedStep,
  type StepState,
} from '../instance/state.ts';
import type { Branch } from './branch.ts';
import { surroundingsOf } from './lane.ts';
import { checkNothingLost, rememberOutputs } from './outputs.ts';
import { stagingTagOf } from './workshop.ts';

function effectsOf(step: Step, branch: Branch): StepState['effects'] {
  const [body] = whereKnown(() => [step.bind({}).body]);
  if (body?.kind !== 'chunk') return 'opaque';
  return writesByBuiltIns(body.writer, branch.assignment.definition.home) ? 'staged' : 'written';
}

/** A step's part of the instance's commit log, kept by the thread that runs the step. */
export class StepRecord {
  /** The outputs that the step is known to write. */
  readonly targets: string[];
  private readonly branch: Branch;
  private readonly step: Step;
  private readonly mirror = new InstanceState();

  constructor(branch: Branch, step: Step, saved: SavedStep | undefined) {
    this.branch = branch;
    this.step = step;
    if (saved) this.mirror.steps.set(step.id, saved);
    const { home, workingFolder } = surroundingsOf(branch);
    this.targets = filesDeclaredBy(step.id, foreseenArtifacts(step), home, workingFolder)
      .filter(({ direction }) => direction === 'output')
      .map(({ path }) => path);
  }

  get saved(): SavedStep {
    return this.mirror.steps.get(this.step.id)!;
  }

  /** Records the step before it does anything. Of an earlier start it keeps only what is given. */
  async begin(kept: Partial<Commit>): Promise<void> {
    const old = this.mirror.steps.get(this.step.id);
    const { branch, step } = this;
    const staging = { tag: stagingTagOf(branch, step.id), folders: [...new Set(this.targets.map(dirname))] };
    const state = { settings: stepDigest(step, surroundingsOf(branch)), effects: effectsOf(step, branch), staging };
    const commit = { ...blankCommit(), ...kept };
    if (old) this.removeWork();
    await this.save([this.stateChange(state), { kind: 'drop-partitions', step: step.id }, this.commitChange(commit)]);
  }

  async save(changes: Change[]): Promise<void> {
    await this.branch.registrar.save(changes);
    for (const change of changes) this.mirror.apply(change);
  }

  stateChange(state: StepState): Change {
    return { kind: 'step', step: this.step.id, state };
  }

  commitChange(commit: Commit, partition: number | null = null): Change {
    return { kind: 'commit', step: this.step.id, partition, commit };
  }

  /** Whether the work itself is done, and at most its publishing remains. */
  get isAssembled(): boolean {
    return this.saved.state.publications !== undefined;
  }

  /** The intent is durable before the first rename, and the pieces outlive the last. */
  async publish(commit: Commit, assemble: () => Promise<Publication[]>): Promise<void> {
    if (this.saved.state.published) return;
    const { registrar } = this.branch;
    // In one order, so that two steps never wait for each other.
    const paths = [...new Set(this.targets)].sort();
    for (const path of paths) await registrar.beginPublishing(path);
    try {
      await this.publishAlone(commit, assemble);
    } finally {
      for (const path of paths) await registrar.endPublishing(path);
    }
  }

  private async publishAlone(commit: Commit, assemble: () => Promise<Publication[]>): Promise<void> {
    if (!this.isAssembled) {
      const publications = await assemble();
      if (publications.length === 0) return;
      checkDistinctTargets(publications);
      for (const { target } of publications) await this.checkNotStalled(target);
      const read = inputsOf({ ...this.saved, commit });
      await checkNothingLost(this.branch, this.step.id, publications, read);
      rememberOutputs(this.branch, this.step.id, publications, read);
      await this.save([this.commitChange(commit), this.stateChange({ ...this.saved.state, publications })]);
    }
    await this.save([...this.inputChanges(this.saved.commit), ...publish(this.step.id, this.saved.state)]);
  }

  /** Records how the step ended, with the state in which a completed one left its inputs. */
  async end(commit: Commit, completed: boolean, others: Change[]): Promise<void> {
    const inputs = completed && !this.saved.state.published ? this.inputChanges(commit) : [];
    const isNew = JSON.stringify(essenceOf(commit)) !== JSON.stringify(essenceOf(this.saved.commit ?? blankCommit()));
    await this.save([...(isNew ? [this.commitChange(commit)] : []), ...inputs, ...others]);
  }

  removeWork(): void {
    removeStaging(this.saved);
    const scratch = join(scratchRoot(this.branch.assignment.instanceFolder), stepFileName(this.step.id));
    fs.rmSync(scratch, { recursive: true, force: true });
  }

  /** A resume would put the other step's older version over ours. */
  private async checkNotStalled(target: string): Promise<void> {
    const other = await this.branch.registrar.stalledPublisherOf(target);
    if (other === undefined || other === this.step.id) return;
    const message = `Step "${other}" has yet to put its version of this file in place. Resume the run.`;
    throw new StepwellError('shared-target', message, { place: { file: target } });
  }

  private inputChanges(commit: Commit | null): Change[] {
    return inputsOf({ ...this.saved, commit }).map(({ path, stamp, checksum }) => {
      return { kind: 'file', file: { path, stamp, checksum } };
    });
  }
}

/** A commit that differs from the last only in whose it is need not be written. */
function essenceOf(commit: Commit): Commit {
  return { ...commit, stepExecutionId: 0 };
}
