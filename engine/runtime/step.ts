import type { Step } from '../definition/model.ts';
import { StepwellError } from '../errors.ts';
import { removeStaging } from '../instance/publishing.ts';
import { type Commit, commitsOf, hasRows, type SavedStep } from '../instance/state.ts';
import { decodeValue, readableJson } from '../instance/stored-value.ts';
import type { Branch, StepPast } from './branch.ts';
import { type BatchStatus, type StepExecution, sumOf, type Tally } from './executions.ts';
import { OutputAssembly } from './output-assembly.ts';
import { Lane } from './lane.ts';
import { PartitionedWork } from './partitioned-work.ts';
import { StepRecord } from './step-record.ts';
import { ended, failedBy, type Outcome } from './transitions.ts';
import { prepareWork, type Work } from './work.ts';

function outcomeOf(step: StepExecution): Outcome {
  const outcome = { exitStatus: step.exitStatus ?? step.status, failed: step.status === 'FAILED', steps: [step] };
  return step.status === 'STOPPED' ? ended(outcome, { status: 'STOPPED' }) : outcome;
}

/** Runs a step, resumes it, or passes over it, as its past requires (rules R3 to R6). */
export async function runStep(branch: Branch, step: Step, before: Outcome): Promise<Outcome> {
  const past = await branch.registrar.pastOf(step.id);
  const last = past.executions.at(-1);
  const isDone = last?.status === 'ABANDONED' || (last?.status === 'COMPLETED' && !step.allowStartIfComplete);
  if (isDone && !past.ranInThisExecution) {
    // A crash may have come between the step's end and its tidying up.
    if (past.saved) removeStaging(past.saved);
    return { ...outcomeOf(last), passedOver: true };
  }
  if (step.startLimit > 0 && past.executions.length >= step.startLimit) {
    const message = `Step "${step.id}" has used up its start-limit of ${step.startLimit}. Raise it, or start a fresh run.`;
    return failedBy(before, new StepwellError('start-limit', message, { place: step.place }), step.id);
  }
  try {
    return outcomeOf(await (await StepRun.start(branch, step, past)).run());
  } catch (error) {
    return failedBy(before, error, step.id);
  }
}

/** What a step takes along when it begins anew. What artifacts made of rows that are now read again goes with them. */
function keptState(saved: SavedStep, rerun: boolean): Partial<Commit> {
  if (!saved.commit) return {};
  const { userData, executionContext } = saved.commit;
  return rerun ? { userData } : hasRows(saved) ? {} : { userData, executionContext };
}

/** One execution of a step, from `beforeStep` to its record in the repository. */
class StepRun {
  private readonly lane: Lane;
  private readonly record: StepRecord;
  private readonly startTime: number;
  private work: Work | undefined;
  private partitioned: PartitionedWork | undefined;
  private publish: (() => Promise<void>) | undefined;

  static async start(branch: Branch, step: Step, past: StepPast): Promise<StepRun> {
    const rerun = past.ranInThisExecution || past.executions.at(-1)?.status === 'COMPLETED';
    const record = new StepRecord(branch, step, past.saved);
    // Dropped first: once the host knows of a new execution, a crash would make the old checkpoints look current.
    if (past.saved && (rerun || branch.assignment.startOver.includes(step.id))) {
      await record.begin(keptState(past.saved, rerun));
    }
    const startTime = Date.now();
    // With nothing to drop, the host and this process sync their records side by side.
    const [stepExecutionId] = await Promise.all([
      branch.registrar.stepStarted(step.id, startTime),
      past.saved ?? record.begin({}),
    ]);
    return new StepRun(branch, step, record, stepExecutionId, startTime);
  }

  private constructor(branch: Branch, step: Step, record: StepRecord, stepExecutionId: number, startTime: number) {
    const rejected = new Int32Array(new SharedArrayBuffer(4));
    rejected[0] = sumOf(commitsOf(record.saved).map(({ tally }) => tally)).account.rejected;
    const save = (commit: Commit): Promise<void> => record.save([record.commitChange(commit)]);
    const previous = record.saved.commit;
    this.lane = new Lane(branch, { step, stepExecutionId, previous, partition: null, rejected, save });
    this.record = record;
    this.startTime = startTime;
  }

  async run(): Promise<StepExecution> {
    const { lane } = this;
    const { registrar, policy } = lane.branch;
    const report = (tally: Tally): Promise<void> =>
      registrar.stepProgressed(this.execution(lane.context.batchStatus, { ...lane.durable, tally }));
    await lane.watched(report, async () => {
      await lane.attempt(() => this.runWork());
      if (!policy.afterStepPrecedesClose) await this.finishWork();
      await lane.afterStep();
      if (policy.afterStepPrecedesClose) await this.finishWork();
    });
    return this.end();
  }

  private async runWork(): Promise<void> {
    const { lane, record } = this;
    await lane.beforeStep(await lane.bind(), undefined, async (work) => {
      if (lane.step.partitioning) return void (this.work = this.partitioned = new PartitionedWork(lane, record, work));
      // An earlier attempt may have failed only at the rename, or after it.
      if (!record.isAssembled) this.work = await prepareWork(lane, work);
      this.publish = () =>
        record.publish(lane.durable, () => new OutputAssembly(lane).add({ work, commit: lane.durable }).finish());
    });
    if (lane.branch.signal.aborted) lane.stopped = true;
    else await this.work?.run();
  }

  private async finishWork(): Promise<void> {
    const { lane } = this;
    await lane.attempt(async () => this.work?.close?.());
    if (lane.status === 'COMPLETED' && this.publish) await lane.attempt(this.publish);
  }

  private async end(): Promise<StepExecution> {
    const { lane, record } = this;
    const { registrar, context: job } = lane.branch;
    const commit = await lane.finalCommit();
    await lane.attempt(async () => {
      await record.end(commit, lane.status === 'COMPLETED', job.takeChanges());
      if (lane.workshop.hasUsersCode || record.saved.state.effects !== 'staged') await registrar.restampFiles();
    });
    const { status, context } = lane;
    // A close or a rename can still fail a step that `afterStep` was shown as complete.
    if (context.outcome === 'COMPLETED' && status === 'FAILED') context.exitStatus = status;
    if (status === 'FAILED' && !record.saved.state.published) {
      await registrar.stepFailedToWrite(lane.step.id, record.targets);
    }
    const execution = this.execution(status, commit);
    execution.exitStatus = String(context.exitStatus ?? status);
    execution.endTime = Date.now();
    // Once published, the work is not needed again; else it is, until the host knows that the step is complete.
    const { published } = record.saved.state;
    if (published) record.removeWork();
    await registrar.stepEnded(execution);
    if (!published && status === 'COMPLETED') record.removeWork();
    return execution;
  }

  private execution(status: BatchStatus, commit: Commit): StepExecution {
    const { context, failures } = this.lane;
    const partitions = this.partitioned?.partitions ?? [];
    return {
      stepExecutionId: context.stepExecutionId,
      name: context.stepName,
      status,
      exitStatus: null,
      startTime: this.startTime,
      endTime: null,
      ...sumOf([commit.tally, ...partitions]),
      partitions,
      failures,
      executionContext: readableJson(decodeValue(commit.executionContext) ?? {}),
      persistentUserData: commit.userData,
    };
  }
}
