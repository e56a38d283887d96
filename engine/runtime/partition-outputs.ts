import type { Publication } from '../artifacts/built-in.ts';
import type { Commit } from '../instance/state.ts';
import { decodeValue } from '../instance/stored-value.ts';
import type { Lane } from './lane.ts';
import { type CommittedWork, OutputAssembly } from './output-assembly.ts';
import type { Plan } from './partition-plan.ts';
import type { StepRecord } from './step-record.ts';

/** Joining less than this would cost more in syncs than it saves at the end. */
const WORTH_JOINING = 4 << 20;

const stagedBytes = (commit: Commit | undefined): number =>
  commit?.builtInWriter?.staged.reduce((sum, { size }) => sum + size, 0) ?? 0;

/** Joins the pieces of partitions while later ones still run, so that little is left to copy when the last ends. */
export class PartitionOutputs {
  private readonly assembly: OutputAssembly;
  /** How many partitions, from the first on, the assembly has. */
  private added = 0;
  private unjoinedBytes = 0;
  private joining: Promise<void> | undefined;
  private hasFailed = false;

  constructor(
    private readonly lane: Lane,
    private readonly record: StepRecord,
    private readonly plan: Plan,
  ) {
    this.assembly = new OutputAssembly(lane);
  }

  /** Call when a partition's commit has been saved. */
  follow(): void {
    if (this.joining || this.hasFailed || this.lane.branch.signal.aborted) return;
    this.joining = this.joinAhead()
      // A fault that lasts is met again, and reported, by `assemble`.
      .catch(() => void (this.hasFailed = true))
      .finally(() => (this.joining = undefined));
  }

  /** Resolves when no piece is being written to. */
  async rest(): Promise<void> {
    await this.joining;
  }

  assemble(): Promise<Publication[]> {
    this.addCompleted();
    return this.assembly.finish();
  }

  private async joinAhead(): Promise<void> {
    this.addCompleted();
    if (this.added === 0 || this.added === this.plan.partitions) return;
    const next = this.commitOf(this.added);
    if (this.unjoinedBytes + stagedBytes(next) < WORTH_JOINING) return;
    // All of the next piece is counted again when it is added.
    this.unjoinedBytes = -stagedBytes(next);
    await this.assembly.anticipate(next && this.workOf(next));
  }

  private addCompleted(): void {
    for (; ; this.added++) {
      const commit = this.commitOf(this.added);
      if (commit?.end?.status !== 'COMPLETED') return;
      this.assembly.add(this.workOf(commit));
      if (this.added > 0) this.unjoinedBytes += stagedBytes(commit);
    }
  }

  private commitOf(index: number): Commit | undefined {
    return this.record.saved.partitions.get(index);
  }

  /** For the first partition that has not been added. */
  private workOf(commit: Commit): CommittedWork {
    const context = (decodeValue(commit.executionContext) ?? []) as Iterable<[string, unknown]>;
    return { work: this.lane.workFor(this.plan.properties[this.added] ?? {}, context), commit };
  }
}
