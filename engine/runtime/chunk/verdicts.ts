import type { SkipPolicy } from '../../artifacts/spring/interfaces.ts';
import type { Chunk, Dialect } from '../../definition/model.ts';
import { classifier } from './exception-classes.ts';

export type Phase = 'read' | 'process' | 'write';

interface Fault {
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
  /** How much of the skip limit is used. */
  skips: number;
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
function springJudge(chunk: Chunk, policy?: SkipPolicy): Judge {
  const [skippable, retryable, noRollback] = [chunk.skippable, chunk.retryable, chunk.noRollback].map(classifier);
  return ({ phase, error, attempts, isolated, singledOut, skips, claimSkip }) => {
    const scanning = phase === 'write' && isolated;
    if (phase !== 'read' && !scanning && retryable(error) && attempts < chunk.retryLimit) {
      // A write that failed may have been done in part.
      return noRollback(error) && phase === 'process' ? 'repeat' : 'replay';
    }
    const scans = phase === 'write' && !isolated && !singledOut;
    if (!(policy ? policy.shouldSkip(error, scans ? -1 : skips) === true : skippable(error))) return 'fail';
    if (scans) return 'isolate';
    if (!claimSkip()) return 'fail';
    return phase === 'read' || singledOut || (noRollback(error) && phase === 'process') ? 'skip' : 'skip-and-replay';
  };
}

export const JUDGES: Record<Dialect, (chunk: Chunk, policy?: SkipPolicy) => Judge> = {
  jsl: jslJudge,
  spring: springJudge,
};
