import type { Chunk, Dialect } from '../../definition/model.ts';
import { classifier } from './exception-classes.ts';

export type Phase = 'read' | 'process' | 'write';

export interface Fault {
  phase: Phase;
  error: unknown;
  /** How often this item, or for a write this chunk, has now failed. */
  attempts: number;
  /** The transaction holds one item, after an error in a whole chunk. */
  isolated: boolean;
  /** A built-in writer has named the one item that it cannot hold. */
  singledOut: boolean;
  /** The call has already happened again without a rollback. */
  repeated: boolean;
  /** Uses up the skip limit for this fault, if enough of it is left. */
  claimSkip(): boolean;
}

/**
 * `repeat` calls the artifact again. `replay` rolls the chunk back and runs it again; `isolate` does so one item to a
 * transaction; `skip-and-replay` leaves the failed item out of it.
 */
export type Verdict = 'skip' | 'repeat' | 'replay' | 'isolate' | 'skip-and-replay' | 'fail';

export type Judge = (fault: Fault) => Verdict;

/** Rules E2 to E9. */
function jslJudge(chunk: Chunk): Judge {
  const [skippable, retryable, noRollback] = [chunk.skippable, chunk.retryable, chunk.noRollback].map(classifier);
  let retries = 0;
  return ({ error, isolated, repeated, claimSkip }) => {
    const skips = (): boolean => skippable(error) && claimSkip();
    if ((isolated || repeated) && skips()) return 'skip';
    if (retryable(error) && retries < chunk.retryLimit) {
      retries++;
      return noRollback(error) ? 'repeat' : 'isolate';
    }
    return skips() ? 'skip' : 'fail';
  };
}

/** Rules G13 to G16. */
function springJudge(chunk: Chunk): Judge {
  const [skippable, retryable, noRollback] = [chunk.skippable, chunk.retryable, chunk.noRollback].map(classifier);
  return ({ phase, error, attempts, isolated, singledOut, claimSkip }) => {
    const scanning = phase === 'write' && isolated;
    if (phase !== 'read' && !scanning && retryable(error) && attempts < chunk.retryLimit) {
      return noRollback(error) ? 'repeat' : 'replay';
    }
    if (!skippable(error)) return 'fail';
    if (phase === 'write' && !isolated && !singledOut) return 'isolate';
    if (!claimSkip()) return 'fail';
    return phase === 'read' || singledOut || noRollback(error) ? 'skip' : 'skip-and-replay';
  };
}

export const JUDGES: Record<Dialect, (chunk: Chunk) => Judge> = { jsl: jslJudge, spring: springJudge };
