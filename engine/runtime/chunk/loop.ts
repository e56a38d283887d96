import type { Awaitable, CheckpointAlgorithm } from '../../artifacts/interfaces.ts';
import { rethrowing } from '../../artifacts/spring/pending.ts';
import { blame } from '../../artifacts/spring/blame.ts';
import type { Chunk } from '../../definition/model.ts';
import { StepwellError } from '../../errors.ts';
import type { Checkpoints } from '../../instance/state.ts';
import type { Lane } from '../lane.ts';
import { Committer } from './committer.ts';
import { Faults, Rollback } from './faults.ts';
import { Caching, type Replay, Rereading } from './replay.ts';
import type { Resources } from './resources.ts';
import { type ChunkArtifacts, isPending, type Stages, stagesOf, Unrecoverable } from './stages.ts';
import { SKIPPED, Transaction } from './transaction.ts';

/** A promise only where something really has to be waited for. */
type Wait = Promise<unknown> | void;

const after = (result: unknown, use: (value: unknown) => void): Wait =>
  result instanceof Promise ? result.then(use) : use(result);

/** The one chunk loop, for both dialects and for synchronous and asynchronous artifacts alike. */
export class ChunkLoop {
  private readonly lane: Lane;
  private readonly chunk: Chunk;
  private readonly resources: Resources;
  private readonly algorithm: CheckpointAlgorithm | undefined;
  private readonly stages: Stages;
  private readonly transaction: Transaction;
  private readonly faults: Faults;
  private readonly committer: Committer;
  private readonly replay: Replay;
  private readonly pulse: Int32Array;
  private beat: number;
  /** Whether anything but `item-count` can end a chunk or write its items. */
  private readonly watchesItems: boolean;
  private readonly isObserved: boolean;
  private deadline = Infinity;

  constructor(
    lane: Lane,
    chunk: Chunk,
    artifacts: ChunkArtifacts,
    resources: Resources,
    algorithm?: CheckpointAlgorithm,
  ) {
    const { cachesChunks } = lane.branch.policy;
    this.lane = lane;
    this.chunk = chunk;
    this.resources = resources;
    this.algorithm = algorithm;
    this.transaction = new Transaction({ readsWholeFirst: cachesChunks });
    this.stages = stagesOf(artifacts, lane, this.transaction);
    this.faults = new Faults(lane, chunk, artifacts, this.stages, this.transaction);
    this.committer = new Committer(lane, resources);
    this.replay = cachesChunks
      ? new Caching(resources, this.committer, chunk.processOnce ?? false)
      : new Rereading(resources, this.committer, this.faults);
    this.pulse = lane.branch.pulse;
    this.beat = this.pulse[0];
    this.watchesItems = algorithm !== undefined || chunk.timeLimit > 0 || !chunk.bufferItems;
    this.isObserved = algorithm !== undefined || !this.committer.grouped;
  }

  /** Runs until the input ends or Stop comes. Whatever happens, the last commit is durable afterwards. */
  async run(): Promise<void> {
    const { signal } = this.lane.branch;
    // A Stop that comes while an artifact waits must not wait in turn for the next beat.
    const missBeat = (): void => void this.beat--;
    signal.addEventListener('abort', missBeat);
    try {
      await this.resources.open();
      await this.runChunks();
      await this.committer.catchUp();
    } finally {
      signal.removeEventListener('abort', missBeat);
      this.committer.close();
    }
  }

  private async runChunks(): Promise<void> {
    const { transaction, replay, lane } = this;
    let wait: Wait;
    do {
      try {
        if ((wait = this.begin())) await wait;
        while (transaction.reading || transaction.hasUnprocessed) {
          if (transaction.reading && (wait = this.read())) await wait;
          if (transaction.hasUnprocessed && (wait = this.process())) await wait;
          if (this.watchesItems) await this.afterItem();
          if (this.pulse[0] !== this.beat) await this.breathe();
        }
        if ((wait = this.write())) await wait;
        if ((wait = this.commit())) await wait;
      } catch (error) {
        await this.rollBack(error);
        continue;
      }
      if (this.isObserved) await this.afterCommit();
    } while (replay.owesItems || !(transaction.exhausted || lane.stopped));
  }

  private begin(): Wait {
    const { transaction, replay, chunk, algorithm } = this;
    if (replay.pending) replay.begin(transaction);
    else transaction.begin(algorithm ? Infinity : chunk.itemCount, false);
    if (chunk.timeLimit > 0 && !algorithm) this.deadline = performance.now() + chunk.timeLimit * 1000;
    if (this.isObserved) return this.announceChunk();
  }

  private async announceChunk(): Promise<void> {
    await this.algorithm?.checkpointTimeout?.();
    await this.algorithm?.beginCheckpoint?.();
    await this.lane.listeners.tell('beforeChunk');
  }

  private read(): Wait {
    try {
      const item = this.stages.reader.readItem();
      if (!isPending(item)) return this.transaction.take(item);
      return Promise.resolve(item).then(this.take, this.recoverRead);
    } catch (error) {
      return this.recoverRead(error);
    }
  }

  private process(): Wait {
    const { transaction } = this;
    try {
      const result = this.stages.processor.processItem(transaction.inputs[transaction.cursor]);
      if (!isPending(result)) return transaction.keep(result);
      return Promise.resolve(result).then(this.keep, this.recoverProcess);
    } catch (error) {
      return this.recoverProcess(error);
    }
  }

  /** A chunk that read nothing writes nothing; one whose items were all filtered writes an empty list (rules C6, C8). */
  private write(): Wait {
    const { transaction } = this;
    if (transaction.outputs.length === 0 && (!transaction.hadItems || !this.chunk.bufferItems)) return;
    try {
      const written = this.stages.writer.writeItems(transaction.outputs);
      if (!isPending(written)) return transaction.flush();
      return Promise.resolve(written).then(this.flush, this.recoverWrite);
    } catch (error) {
      return this.recoverWrite(error);
    }
  }

  private readonly take = (item: unknown): void => this.transaction.take(item);
  private readonly keep = (result: unknown): void => this.transaction.keep(result);
  private readonly flush = (): void => this.transaction.flush();

  private readonly recoverRead = (error: unknown): Wait =>
    after(
      this.faults.recover('read', error, () => this.stages.reader.readItem()),
      this.take,
    );

  private readonly recoverProcess = (error: unknown): Wait => {
    const item = this.transaction.inputs[this.transaction.cursor];
    return after(
      this.faults.recover('process', error, () => this.stages.processor.processItem(item)),
      this.keep,
    );
  };

  private readonly recoverWrite = (error: unknown): Wait =>
    after(
      this.faults.recover('write', error, () => this.stages.writer.writeItems(this.transaction.outputs)),
      this.flush,
    );

  /** Rules C4, C5 and D2. */
  private async afterItem(): Promise<void> {
    const { transaction, algorithm } = this;
    if (!this.chunk.bufferItems) await this.write();
    const asks = transaction.reading || !this.lane.branch.policy.cachesChunks;
    if (algorithm ? asks && (await algorithm.isReadyToCheckpoint()) : performance.now() >= this.deadline) {
      transaction.reading = false;
    }
  }

  /** Lets Stop, progress and a save in the background have the thread. Stop ends the chunk early (rule B4). */
  private async breathe(): Promise<void> {
    await new Promise(setImmediate);
    this.beat = this.pulse[0];
    this.committer.tick();
    if (!this.lane.branch.signal.aborted) return;
    this.lane.stopped = true;
    this.transaction.reading = false;
  }

  private commit(): Wait {
    const { committer, replay, faults } = this;
    if (!committer.grouped) return this.commitDurably();
    committer.count(this.transaction);
    if (!replay.owesItems) committer.mark();
    replay.committed();
    faults.forgetAttempts();
  }

  private async commitDurably(): Promise<void> {
    const { committer, replay, faults, lane } = this;
    for (const announce of Object.values(faults.deferred).flatMap((calls) => calls.splice(0))) await announce();
    if (!lane.branch.policy.afterChunkFollowsCommit) await lane.listeners.tell('afterChunk');
    const checkpoints = replay.owesItems ? undefined : await this.usersCheckpoints();
    committer.count(this.transaction);
    if (checkpoints) await committer.commit(checkpoints);
    replay.committed();
    faults.forgetAttempts();
    lane.stopped ||= lane.branch.signal.aborted;
  }

  /** An error in `checkpointInfo` counts as one in writing (rule E2). */
  private async usersCheckpoints(): Promise<Checkpoints> {
    const take = (): Awaitable<Checkpoints> =>
      rethrowing(
        () => this.resources.usersCheckpoints(),
        (error) => blame(error, 'user'),
      );
    try {
      return await take();
    } catch (error) {
      if (error instanceof StepwellError) throw error;
      const taken = await this.faults.recover('write', error, take);
      return taken === SKIPPED ? take() : (taken as Checkpoints);
    }
  }

  private async afterCommit(): Promise<void> {
    if (this.lane.branch.policy.afterChunkFollowsCommit) await this.lane.listeners.tell('afterChunk');
    await this.algorithm?.endCheckpoint?.();
  }

  private countFailedChunk(): void {
    const { size, dropped } = this.transaction;
    this.lane.tally.counts.read += size + dropped + this.replay.owed;
  }

  /** Rules E8 and C11. Returns only if the chunk is to run again. */
  private async rollBack(thrown: unknown): Promise<void> {
    const { lane, replay } = this;
    const error = thrown instanceof Rollback || thrown instanceof Unrecoverable ? thrown.error : thrown;
    lane.context.exception = error;
    lane.tally.counts.rollback++;
    if (thrown instanceof Rollback) {
      await replay.undo(this.transaction, thrown);
      await lane.listeners.tell('onError', error);
      await this.breathe();
      lane.branch.signal.throwIfAborted();
      return replay.resume();
    }
    if (lane.branch.policy.countsEveryTransaction) this.countFailedChunk();
    const logOther = (other: unknown): void => void (other !== error && console.error(other));
    await this.committer.catchUp().catch(logOther);
    if (!lane.branch.policy.afterStepPrecedesClose) await this.resources.close().catch(logOther);
    await lane.listeners.tell('onError', error).catch(logOther);
    throw error;
  }
}
