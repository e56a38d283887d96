import { authorOf } from '../../artifacts/spring/blame.ts';
import type { Chunk } from '../../definition/model.ts';
import { DataError } from '../../errors.ts';
import { annotate, isStop } from '../failures.ts';
import type { Lane } from '../lane.ts';
import { originOf, rejectOf } from './rejects.ts';
import { type ChunkArtifacts, type Stages, Unrecoverable } from './stages.ts';
import { SKIPPED, type Transaction } from './transaction.ts';
import { type Judge, JUDGES, type Phase, type Verdict } from './verdicts.ts';

/** Asks the loop to roll the chunk back and run it again. */
export class Rollback {
  readonly phase: Phase;
  readonly error: unknown;
  /** One item to a transaction. */
  readonly isolate: boolean;

  constructor(phase: Phase, error: unknown, verdict: Verdict) {
    this.phase = phase;
    this.error = error;
    this.isolate = verdict === 'isolate';
  }
}

/** Deals with an error from a read, process or write call, as the dialect's judge decides. */
export class Faults {
  /** Skip listeners' calls that wait for the commit (rule G16), in the order in which they are made. */
  readonly deferred: Record<Phase, (() => Promise<void>)[]> = { process: [], write: [], read: [] };
  /** Failures since the last commit: by item when processing, else by phase. */
  private attempts = new Map<unknown, number>();
  private readonly lane: Lane;
  private readonly transaction: Transaction;
  private readonly stages: Stages;
  private readonly judge: Judge;
  private readonly builtIn: Record<Phase, boolean>;
  private readonly skipLimit: number;
  /** With a built-in reader the limit counts the instance's rejects; else this execution's skips (rule E5). */
  private readonly skips: Int32Array;
  private readonly heard: boolean;

  constructor(lane: Lane, chunk: Chunk, artifacts: ChunkArtifacts, stages: Stages, transaction: Transaction) {
    const { reader, processor, writer } = artifacts;
    this.lane = lane;
    this.transaction = transaction;
    this.stages = stages;
    this.judge = JUDGES[lane.branch.job.dialect](chunk, artifacts.skipPolicy);
    this.builtIn = { read: reader.builtIn, process: processor?.builtIn ?? false, write: writer.builtIn };
    this.skipLimit = chunk.skipLimit;
    this.skips = reader.builtIn ? lane.rejected : new Int32Array(1);
    this.heard = lane.listeners.hear('onSkipReadItem', 'onSkipProcessItem', 'onSkipWriteItem');
  }

  /**
   * Gives what the call gave when repeated, or SKIPPED; as a promise, unless it is a skip that nothing waits for.
   * Throws a `Rollback`, or the error that fails the step.
   */
  recover(phase: Phase, error: unknown, call: () => unknown): typeof SKIPPED | Promise<unknown> {
    const verdict = this.decide(phase, error, false);
    if (verdict !== 'skip' || phase === 'write' || this.heard) return this.follow(verdict, phase, error, call);
    this.reject(phase, error);
    return SKIPPED;
  }

  /** After a commit. A map that is only cleared stays linked to its old contents, which then outlive the young heap. */
  forgetAttempts(): void {
    if (this.attempts.size > 0) this.attempts = new Map();
  }

  /** Rejects that a rollback undoes no longer count against a limit on rejects. */
  release(rejects: number): void {
    if (this.builtIn.read) Atomics.sub(this.skips, 0, rejects);
  }

  private async follow(first: Verdict, phase: Phase, thrown: unknown, call: () => unknown): Promise<unknown> {
    for (let error = thrown, verdict = first; ; verdict = this.decide(phase, error, true)) {
      if (verdict === 'skip' || verdict === 'skip-and-replay') {
        const items = this.reject(phase, error);
        if (this.heard) await this.announceSkip(phase, error, items, verdict);
        if (verdict === 'skip-and-replay') throw new Rollback(phase, error, verdict);
        if (phase !== 'write' || this.transaction.outputs.length === 0) return SKIPPED;
      } else {
        await this.announceRetry(phase, error);
        // A built-in reader has moved past the record, so only a rollback can try it again.
        if (verdict !== 'repeat' || (phase === 'read' && this.builtIn.read)) throw new Rollback(phase, error, verdict);
        await new Promise(setImmediate);
        this.lane.branch.signal.throwIfAborted();
      }
      try {
        return await call();
      } catch (again) {
        error = again;
      }
    }
  }

  private decide(phase: Phase, error: unknown, repeated: boolean): Exclude<Verdict, 'fail'> {
    const { lane, transaction } = this;
    if (error instanceof Unrecoverable || isStop(error, lane.branch.signal)) throw error;
    lane.context.exception = error;
    const inputs = this.inputsAtFault(phase, error);
    const key = phase === 'process' ? transaction.inputs[transaction.cursor] : phase;
    const attempts = (this.attempts.get(key) ?? 0) + 1;
    this.attempts.set(key, attempts);
    let limitReached = false;
    const claimSkip = (): boolean => {
      const cost = this.builtIn.read && phase === 'write' ? inputs.length : 1;
      limitReached = Atomics.add(this.skips, 0, cost) + cost > this.skipLimit;
      if (limitReached) Atomics.sub(this.skips, 0, cost);
      return !limitReached;
    };
    const singledOut = phase === 'write' && this.singledOut(error) !== undefined;
    const fault = {
      phase,
      error,
      attempts,
      isolated: transaction.isolated,
      singledOut,
      repeated,
      skips: this.skips[0],
      claimSkip,
    };
    const isOurs = authorOf(error, this.builtIn[phase] ? 'built-in' : 'user') === 'built-in';
    const verdict = isOurs && !(error instanceof DataError) ? 'fail' : this.judge(fault);
    if (verdict !== 'fail') return verdict;
    const concernsRow = inputs.length === 1 && (error instanceof DataError || !isOurs);
    const origin = concernsRow ? originOf(transaction.inputs[inputs[0]]) : null;
    annotate(error, { origin, remedy: this.remedy(error, limitReached) });
    throw error;
  }

  private remedy(error: unknown, limitReached: boolean): string | undefined {
    const limit = this.skipLimit.toLocaleString('en');
    if (limitReached) return `The skip-limit of ${limit} is reached: fix the row, or raise the limit, and resume.`;
    return error instanceof DataError ? 'Fix the row and resume, or make DataError skippable.' : undefined;
  }

  private singledOut(error: unknown): number | undefined {
    return this.builtIn.write && error instanceof DataError ? error.itemIndex : undefined;
  }

  private inputsAtFault(phase: Phase, error: unknown): number[] {
    const { cursor, sources, outputs } = this.transaction;
    if (phase !== 'write') return phase === 'read' ? [] : [cursor];
    const only = this.singledOut(error);
    return only === undefined ? sources.slice(0, outputs.length) : [sources[only]];
  }

  /** Counts the skip and keeps its rejects; gives the items as the failed call had them. */
  private reject(phase: Phase, error: unknown): unknown[] {
    const { transaction } = this;
    const inputs = this.inputsAtFault(phase, error);
    const items = inputs.map((index) => transaction.inputs[index]);
    this.lane.tally.counts[`${phase}Skip`]++;
    if (phase === 'read') transaction.rejects.push(rejectOf(this.lane.step.id, error));
    for (const item of items) transaction.rejects.push(rejectOf(this.lane.step.id, error, item));
    for (const index of inputs) transaction.skipped.push(index);
    return phase === 'write' ? transaction.withdraw(this.singledOut(error)) : items;
  }

  private async announceSkip(phase: Phase, error: unknown, items: unknown[], verdict: Verdict): Promise<void> {
    const { listeners, branch } = this.lane;
    const plain = items.map(this.stages.plain);
    const announce = (): Promise<void> => {
      if (phase === 'read') return listeners.tell('onSkipReadItem', error);
      if (phase === 'process') return listeners.tell('onSkipProcessItem', plain[0], error);
      return listeners.tell('onSkipWriteItem', plain, error);
    };
    if (branch.policy.cachesChunks && !(phase === 'process' && verdict === 'skip')) this.deferred[phase].push(announce);
    else await announce();
  }

  private announceRetry(phase: Phase, error: unknown): Promise<void> {
    const { listeners } = this.lane;
    const { inputs, cursor, outputs } = this.transaction;
    const { plain } = this.stages;
    if (phase === 'read') return listeners.tell('onRetryReadException', error);
    if (phase === 'process') return listeners.tell('onRetryProcessException', plain(inputs[cursor]), error);
    return listeners.tell('onRetryWriteException', outputs.map(plain), error);
  }
}
