import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { makeFolder } from '../storage/disk.ts';
import { Journal, readJournal } from '../storage/journal.ts';
import { copyOf, patchBetween } from './patch.ts';
import { type Change, InstanceState } from './state.ts';

const COMPACT_AFTER_BYTES = 256 * 1024;

function replay(instanceFolder: string): { state: InstanceState; path: string; size: number } {
  const path = join(instanceFolder, 'commits');
  const { records, size } = readJournal<Change[]>(path);
  const state = new InstanceState();
  for (const change of records.flat()) state.apply(change);
  return { state, path, size };
}

/** The durable state of an instance. Safe to call while its runner writes. */
export function readInstance(instanceFolder: string): InstanceState {
  return replay(instanceFolder).state;
}

/** A step's id as part of a file name: ids may hold any character, and differ only in case. */
export function stepFileName(step: string): string {
  return createHash('sha256').update(step).digest('hex').slice(0, 12);
}

/**
 * The instance's journal of commits. Its one writer is the runner, or the host once the runner is dead,
 * so a commit costs one append and one sync, with no trip to another process.
 */
export class CommitLog {
  readonly state: InstanceState;
  private readonly journal: Journal<Change[]>;
  private compactAt = COMPACT_AFTER_BYTES;

  constructor(instanceFolder: string) {
    makeFolder(instanceFolder, 0o700);
    const { state, path, size } = replay(instanceFolder);
    this.state = state;
    this.journal = new Journal(path, size);
  }

  /** Durable on return: all of the changes, or none. */
  save(changes: Change[]): void {
    if (changes.length === 0) return;
    if (this.journal.size > this.compactAt) this.compact();
    const record = this.recordOf(changes);
    this.journal.append(record);
    for (const change of record) this.state.apply(change);
  }

  close(): void {
    this.journal.close();
  }

  /** A commit lists every file of its reader, so one that follows another holds only what is new. Else, a copy. */
  private recordOf(changes: Change[]): Change[] {
    const [only] = changes;
    if (changes.length > 1 || only.kind !== 'commit') return copyOf(changes);
    const { step, partition, commit } = only;
    const before = this.state.commitOf(step, partition);
    if (!before) return copyOf(changes);
    return [{ kind: 'commit-patch', step, partition, patch: patchBetween(before, commit) ?? {} }];
  }

  private compact(): void {
    // The empty record keeps the state from being the last one, where damage would pass for a torn write.
    this.journal.restart([[...this.state.asChanges()], []]);
    this.compactAt = Math.max(COMPACT_AFTER_BYTES, this.journal.size * 4);
  }
}
