import type {
  BuiltInPlan,
  InputState,
  Publication,
  ReaderCheckpoint,
  StagedFile,
  WriterCheckpoint,
} from '../artifacts/built-in.ts';
import { emptyTally, type EndStatus, type Tally } from '../runtime/executions.ts';
import type { FileStamp } from '../storage/fingerprint.ts';
import { type Patch, patched } from './patch.ts';

// What an instance must remember between attempts. These shapes are stored: changing one changes the workspace format.

export interface Checkpoints {
  /** A user's checkpoints, encoded by `stored-value.ts`. */
  reader?: string | null;
  processor?: string | null;
  writer?: string | null;
  builtInReader?: ReaderCheckpoint;
  builtInWriter?: WriterCheckpoint;
}

/** The last durable commit of a step or of one of its partitions. */
export interface Commit extends Checkpoints {
  stepExecutionId: number;
  tally: Tally;
  /** A digest of the built-ins' settings under which the checkpoints were taken. */
  settings: string;
  userData: string | null;
  executionContext: string | null;
  /** How much of the reject file is committed. */
  rejectBytes: number;
  /** Read other than by the reader. */
  inputs: InputState[];
  /** Staged by a batchlet. */
  outputs: Publication[];
  /** The processor has acted on the outside world, so the step cannot start over. */
  sideEffects?: boolean;
  /** How a partition ended. */
  end?: { status: EndStatus; exitStatus: string };
}

export function blankCommit(): Commit {
  const nothing = { userData: null, executionContext: null, rejectBytes: 0, inputs: [], outputs: [] };
  return { stepExecutionId: 0, tally: emptyTally(), settings: '', ...nothing };
}

/** What a commit contributes to a step execution: its account always, its counts only if that execution made it. */
export function tallyFor(stepExecutionId: number, commit: Commit | null | undefined): Tally {
  if (!commit) return emptyTally();
  const tally = structuredClone(commit.tally);
  return commit.stepExecutionId === stepExecutionId ? tally : { ...tally, counts: emptyTally().counts };
}

export interface StepState {
  /** A digest of the built-ins' settings, as far as they are known before the step begins. */
  settings: string;
  /** `staged`: nothing it has done is visible yet, so it can start over. `opaque`: it may touch any file. */
  effects: 'staged' | 'written' | 'opaque';
  staging: { tag: string; folders: string[] };
  partitions?: number;
  builtInPlan?: BuiltInPlan;
  /** The intent: recorded before the first rename. */
  publications?: Publication[];
  published?: boolean;
}

export interface SavedStep {
  state: StepState;
  commit: Commit | null;
  partitions: Map<number, Commit>;
}

/** The last state in which the instance left a file; a null stamp means that it removed the file. */
export interface LeftFile {
  path: string;
  stamp: FileStamp | null;
  checksum?: number;
}

export type Change =
  | { kind: 'step'; step: string; state: StepState }
  | { kind: 'commit'; step: string; partition: number | null; commit: Commit }
  | { kind: 'commit-patch'; step: string; partition: number | null; patch: Patch }
  | { kind: 'drop-partitions'; step: string }
  | { kind: 'file'; file: LeftFile }
  | { kind: 'job-context'; key: string; value: string | null };

export class InstanceState {
  /** In the order in which the steps first started. */
  readonly steps = new Map<string, SavedStep>();
  readonly files = new Map<string, LeftFile>();
  /** The job's execution context, each value encoded. */
  readonly jobContext = new Map<string, string>();

  apply(change: Change): void {
    switch (change.kind) {
      case 'step': {
        const { commit = null, partitions = new Map() } = this.steps.get(change.step) ?? {};
        this.steps.set(change.step, { state: change.state, commit, partitions });
        break;
      }
      case 'commit': {
        const saved = this.steps.get(change.step)!;
        if (change.partition === null) saved.commit = change.commit;
        else saved.partitions.set(change.partition, change.commit);
        break;
      }
      case 'commit-patch': {
        const { step, partition, patch } = change;
        this.apply({ kind: 'commit', step, partition, commit: patched(this.commitOf(step, partition)!, patch) });
        break;
      }
      case 'drop-partitions':
        this.steps.get(change.step)?.partitions.clear();
        break;
      case 'file':
        this.files.set(change.file.path, change.file);
        break;
      case 'job-context':
        if (change.value === null) this.jobContext.delete(change.key);
        else this.jobContext.set(change.key, change.value);
    }
  }

  commitOf(step: string, partition: number | null): Commit | undefined {
    const saved = this.steps.get(step);
    return (partition === null ? saved?.commit : saved?.partitions.get(partition)) ?? undefined;
  }

  /** The fewest changes that rebuild this state. */
  *asChanges(): Generator<Change> {
    for (const [step, saved] of this.steps) {
      yield { kind: 'step', step, state: saved.state };
      for (const [partition, commit] of lanesOf(saved)) yield { kind: 'commit', step, partition, commit };
    }
    for (const file of this.files.values()) yield { kind: 'file', file };
    for (const [key, value] of this.jobContext) yield { kind: 'job-context', key, value };
  }
}

/** The step's own commit, then its partitions' in order. */
export function lanesOf({ commit, partitions }: SavedStep): [partition: number | null, commit: Commit][] {
  const sorted = [...partitions].sort(([a], [b]) => a - b);
  return commit ? [[null, commit], ...sorted] : sorted;
}

export function commitsOf(saved: SavedStep): Commit[] {
  return lanesOf(saved).map(([, commit]) => commit);
}

/** Each file that the step read. Partitions that shared a file each report it, so their rows are added up. */
export function inputsOf(saved: SavedStep): InputState[] {
  const inputs = new Map(saved.state.builtInPlan?.inputs.map((input) => [input.path, input]));
  for (const commit of commitsOf(saved)) {
    for (const input of commit.inputs) inputs.set(input.path, input);
    for (const input of commit.builtInReader?.inputs ?? []) {
      const known = inputs.get(input.path);
      const rows = (known?.rows ?? 0) + (input.rows ?? 0);
      inputs.set(input.path, { ...input, checksum: input.checksum ?? known?.checksum, rows });
    }
  }
  return [...inputs.values()];
}

/** Whether any row has been committed. */
export function hasRows(saved: SavedStep): boolean {
  return commitsOf(saved).some(({ tally }) => tally.account.in > 0);
}

export function stagedOf(saved: SavedStep): StagedFile[] {
  return commitsOf(saved).flatMap((commit) => [...(commit.builtInWriter?.staged ?? []), ...commit.outputs]);
}
