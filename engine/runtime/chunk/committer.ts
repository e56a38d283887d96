import { PreambleFile } from '../../instance/preambles.ts';
import { RejectFile, rejectPath } from '../../instance/rejects.ts';
import type { Checkpoints } from '../../instance/state.ts';
import { Redaction, secretsOf } from '../../secrets.ts';
import { BEFORE_FIRST } from '../executions.ts';
import type { Lane } from '../lane.ts';
import { CHUNK_LEVEL_EVENTS } from '../listeners.ts';
import type { Resources } from './resources.ts';
import type { Transaction } from './transaction.ts';

const DURABLE_EVERY_MS = 250;

/**
 * Commits chunks: first in memory, then on disk. Where nothing but rewindable built-ins could tell, commits are
 * grouped, and the latest becomes durable a few times a second while the loop goes on.
 */
export class Committer {
  readonly grouped: boolean;
  private readonly lane: Lane;
  private readonly resources: Resources;
  private readonly rejects: RejectFile;
  private readonly preambles: PreambleFile;
  private readonly redaction: Redaction;
  /** There is a commit in memory that no save has taken up. */
  private ahead = false;
  private due = false;
  private savedAt = performance.now();
  private saving: Promise<void> | undefined;
  private failure: { error: unknown } | undefined;

  constructor(lane: Lane, resources: Resources) {
    const { branch, step, partition, listeners, collector, durable } = lane;
    this.lane = lane;
    this.resources = resources;
    this.grouped = resources.areRewindable && !collector && !listeners.hear(...CHUNK_LEVEL_EVENTS);
    const path = rejectPath(branch.assignment.instanceFolder, step.id, partition?.index ?? null);
    this.rejects = new RejectFile(path, durable.rejectBytes);
    this.preambles = new PreambleFile(branch.assignment.instanceFolder, step.id, resources.builtInReader);
    this.redaction = new Redaction(secretsOf(branch.assignment));
  }

  /** Adds a transaction to the step's counts (rule E10), its account and its rejects. */
  count({ size, dropped, unreadable, filtered, written, rejects }: Transaction): void {
    const { counts, account } = this.lane.tally;
    counts.commit++;
    counts.read += size + dropped;
    counts.filter += filtered;
    counts.write += written;
    account.in += size + dropped + unreadable;
    account.filtered += filtered;
    account.written += written;
    if (rejects.length === 0) return;
    account.rejected += rejects.length;
    this.preambles.want(rejects);
    this.rejects.add(this.redaction.data(rejects));
  }

  /** A grouped commit. */
  mark(): void {
    this.resources.mark();
    this.ahead = true;
    if (!this.due) return;
    this.due = false;
    this.saving = this.save()
      .catch(() => {})
      .finally(() => (this.saving = undefined));
  }

  /** A commit that is durable when it resolves. */
  commit(checkpoints: Checkpoints): Promise<void> {
    this.resources.mark();
    return this.save(checkpoints);
  }

  /** Called between items, many times a second. Throws if a save in the background has failed. */
  tick(): void {
    if (this.failure) throw this.failure.error;
    this.due = !this.saving && performance.now() - this.savedAt >= DURABLE_EVERY_MS;
  }

  /** Makes the latest commit in memory durable. After a failed save, the durable checkpoint never advances. */
  async catchUp(): Promise<void> {
    await this.saving;
    if (this.failure) throw this.failure.error;
    if (this.ahead) await this.save();
  }

  close(): void {
    this.rejects.close();
  }

  /** Takes all of its parts before the first `await`; the record follows the bytes that it points at. */
  private async save(checkpoints?: Checkpoints): Promise<void> {
    const { lane } = this;
    this.ahead = false;
    this.savedAt = performance.now();
    try {
      lane.tally.progress = lane.progress?.() ?? null;
      const commit = lane.snapshot(checkpoints);
      const sealing = [this.resources.seal(), this.rejects.seal(), this.preambles.save()] as const;
      await Promise.allSettled(sealing);
      const [sealed, rejectBytes] = await Promise.all(sealing);
      const passedOver = { ...sealed.builtInReader?.passedOver };
      // What comes before a partition's first item is another partition's work.
      if (lane.partition) delete passedOver[BEFORE_FIRST];
      commit.tally.passedOver = lane.tally.passedOver = passedOver;
      await lane.save({ ...commit, ...sealed, rejectBytes, sideEffects: this.resources.hasSideEffects || undefined });
    } catch (error) {
      this.failure = { error };
      throw error;
    }
  }
}
