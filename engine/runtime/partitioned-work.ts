import { workersOf } from '../artifacts/declared-files.ts';
import type { PartitionAnalyzer, PartitionReducer } from '../artifacts/interfaces.ts';
import { locate } from '../artifacts/locator.ts';
import type { ArtifactRef, StepWork } from '../definition/model.ts';
import { type Commit, tallyFor } from '../instance/state.ts';
import type { PartitionParent, Threads } from './branch.ts';
import { higherExitCode } from './dialects.ts';
import type { PartitionExecution } from './executions.ts';
import type { Lane } from './lane.ts';
import { PartitionOutputs } from './partition-outputs.ts';
import { type Plan, planPartitions } from './partition-plan.ts';
import type { StepRecord } from './step-record.ts';
import type { Work } from './work.ts';

/** A partitioned step as its own thread sees it: the plan, the analyzer and the reducer (rules P1 to P10). */
export class PartitionedWork implements Work {
  partitions: PartitionExecution[] = [];
  private readonly lane: Lane;
  private readonly record: StepRecord;
  private readonly work: StepWork;
  private analyzer: PartitionAnalyzer | undefined;
  private reducer: PartitionReducer = {};
  private outputs!: PartitionOutputs;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(lane: Lane, record: StepRecord, work: StepWork) {
    this.lane = lane;
    this.record = record;
    this.work = work;
  }

  async run(): Promise<void> {
    const { lane, record } = this;
    const { analyzer, reducer } = lane.step.partitioning!;
    if (reducer) this.reducer = (await lane.workshop.create<PartitionReducer>(reducer, 'reducer')).instance;
    if (analyzer) this.analyzer = (await lane.workshop.create<PartitionAnalyzer>(analyzer, 'analyzer')).instance;
    await lane.attempt(async () => {
      await this.reducer.beginPartitionedStep?.();
      const plan = await this.settlePlan();
      if (plan.partitions === 0 && record.targets.length > 0) {
        await lane.branch.registrar.noted(
          `Step "${lane.step.id}" had no partitions, so it wrote no file and replaced none.`,
        );
      }
      this.outputs = new PartitionOutputs(lane, record, plan);
      await this.runUnfinished(plan);
      await this.outputs.rest();
      if (lane.status !== 'COMPLETED') return;
      await this.reducer.beforePartitionedStepCompletion?.();
      await record.publish(lane.durable, () => this.outputs.assemble());
    });
    const commits = lane.status === 'COMPLETED';
    if (!commits) await lane.attempt(async () => this.reducer.rollbackPartitionedStep?.());
    await this.reducer.afterPartitionedStepCompletion?.(commits ? 'COMMIT' : 'ROLLBACK');
  }

  private async settlePlan(): Promise<Plan> {
    const { lane, record } = this;
    const { state } = record.saved;
    const plan = await planPartitions(lane, this.work, state.builtInPlan);
    const isRestart = state.partitions !== undefined;
    if (isRestart && (!plan.override || record.isAssembled)) return { ...plan, partitions: state.partitions! };
    if (isRestart) {
      await this.reducer.rollbackPartitionedStep?.();
      record.removeWork();
      lane.rejected[0] = 0;
    }
    await record.save([
      record.stateChange({ ...state, partitions: plan.partitions, builtInPlan: plan.builtIn }),
      { kind: 'drop-partitions', step: lane.step.id },
    ]);
    return plan;
  }

  private async runUnfinished(plan: Plan): Promise<void> {
    const { lane } = this;
    this.partitions = Array.from({ length: plan.partitions }, (_, index) => this.waitingPartition(index, plan));
    const queue = this.partitions.filter(({ status }) => status !== 'COMPLETED').values();
    const { threads } = lane.branch;
    const jobContext = lane.branch.context.encoded();
    const runQueued = async (_: unknown, thread: number): Promise<void> => {
      const run = thread === 0 && this.isAllBuiltIn ? threads.runPartitionHere : threads.runPartition;
      for (const partition of queue) {
        if (lane.branch.signal.aborted) partition.status = partition.exitStatus = 'STOPPED';
        else await lane.attempt(() => this.runPartition(partition, plan, jobContext, run));
      }
    };
    await Promise.all(Array.from({ length: plan.threads }, runQueued));
    lane.stopped ||= this.partitions.some(({ status }) => status === 'STOPPED');
  }

  /** Built-ins yield often and share no state, so the step's own thread can take partitions too, and save a worker. */
  private get isAllBuiltIn(): boolean {
    const { lane, work } = this;
    const { home } = lane.branch.assignment.definition;
    const isPlain =
      work.body.kind === 'chunk' && !work.body.checkpointAlgorithm && !work.collector && !work.streams?.length;
    const isBuiltIn = ({ ref }: ArtifactRef): boolean => locate(ref, home).kind === 'built-in';
    return isPlain && !lane.workshop.hasUsersCode && workersOf(work).every(isBuiltIn);
  }

  private waitingPartition(index: number, { builtIn }: Plan): PartitionExecution {
    const commit = this.record.saved.partitions.get(index);
    const tally = tallyFor(this.lane.context.stepExecutionId, commit);
    if (builtIn?.sizes.length) tally.progress ??= { done: 0, total: builtIn.sizes[index] };
    const now = Date.now();
    return commit?.end?.status === 'COMPLETED'
      ? { index, ...tally, ...commit.end, startTime: now, endTime: now }
      : { index, ...tally, status: 'STARTING', exitStatus: null, startTime: now, endTime: null };
  }

  private async runPartition(
    partition: PartitionExecution,
    plan: Plan,
    jobContext: Map<string, string>,
    run: Threads['runPartition'],
  ): Promise<void> {
    const { lane, record, analyzer } = this;
    const { index } = partition;
    const { grid } = lane.step.partitioning!;
    Object.assign(partition, { status: 'STARTED', startTime: Date.now() });
    if (grid) partition.name = `${grid.worker}:${plan.builtIn?.names?.[index] ?? `partition${index}`}`;
    let refused = false;
    const parent: PartitionParent = {
      committed: async (commit, collected) => {
        const analyze = async (): Promise<unknown> => collected && analyzer?.analyzeCollectorData?.(collected.data);
        await this.saveInTurn(index, commit, analyze).catch((error: unknown) => {
          // The failure is the step's own, and the partition must not go on past data that was not analyzed.
          lane.fail(error);
          refused = true;
          throw error;
        });
      },
      progressed: async (tally) =>
        void Object.assign(partition, tally, { progress: tally.progress ?? partition.progress }),
    };
    const order = {
      step: lane.step.id,
      stepExecutionId: lane.context.stepExecutionId,
      index,
      properties: plan.properties[index] ?? {},
      share: plan.builtIn?.shares[index],
      context: plan.builtIn?.contexts?.[index],
      previous: record.saved.partitions.get(index) ?? null,
      jobContext,
      rejected: lane.rejected,
    };
    const { commit, failures } = await run(order, parent);
    const { status, exitStatus } = commit.end!;
    await parent.progressed(commit.tally);
    Object.assign(partition, { status, exitStatus, endTime: Date.now() });
    if (lane.branch.policy.partitionsAreSteps)
      lane.context.exitStatus = higherExitCode(lane.context.exitStatus ?? exitStatus, exitStatus);
    // Many partitions often meet one fault.
    const known = new Set(lane.failures.map(({ message }) => message));
    if (!refused) lane.failures.push(...failures.filter(({ message }) => !known.has(message)));
    await this.saveInTurn(index, commit, async () => analyzer?.analyzeStatus?.(status, exitStatus));
  }

  /** Analyzer calls never overlap (rule P6), and what one changes is saved with the commit that caused it. */
  private saveInTurn(index: number, commit: Commit, analyze: () => Promise<unknown>): Promise<void> {
    const { lane, record } = this;
    const saved = this.turn.then(async () => {
      await analyze();
      const own = this.analyzer ? lane.snapshot() : undefined;
      await record.save([record.commitChange(commit, index), ...(own ? [record.commitChange(own)] : [])]);
      lane.durable = own ?? lane.durable;
      this.outputs.follow();
    });
    this.turn = saved.catch(() => {});
    return saved;
  }
}
