import type { Dialect } from '../definition/model.ts';

/** Where JSL and Spring Batch disagree about running a job. Skip and retry differ too: see `chunk/verdicts.ts`. */
export interface DialectPolicy {
  /** An element may be reached again in one execution (else rule T8). */
  loops: boolean;
  /** An exit status that no transition element matches fails the job (G11), rather than ending the flow (T2). */
  transitionsMustMatch: boolean;
  /** `end` and `fail` end only their own flow, whose transitions are then tried, rather than the job (T5). */
  endsOwnFlow: boolean;
  /** A restart passes over the completed steps to reach a `stop`'s target (G12), rather than beginning there (R2). */
  walksToRestartTarget: boolean;
  /** A failed step that leads on to another never runs again (G12), rather than resuming (R5). */
  abandonsHandledFailures: boolean;
  deciderSetsExitStatus: boolean;
  /** A chunk is read whole before it is processed, and replayed from memory after a rollback (G7, G15). */
  cachesChunks: boolean;
  afterChunkFollowsCommit: boolean;
  afterStepPrecedesClose: boolean;
  /** `afterRead` fires for the null that ends the input. */
  announcesEndOfInput: boolean;
  /** "After" and error listeners run last to first. */
  reversesAfterListeners: boolean;
  /** An error in `afterStep` or `afterJob` is only logged. */
  forgivesAfterListeners: boolean;
  /** `afterStep` and `afterJob` see the final statuses, and `afterStep` may return an exit code (G18). */
  settlesBeforeAfterListeners: boolean;
  /** A step's reader, processor, writer or tasklet is also a listener (G8). */
  workersListen: boolean;
  /** A step's work is bound after `beforeStep`, which may so give it values (G9). */
  bindsAfterBeforeStep: boolean;
  /** Each partition is a step execution: it has step listeners, and its exit code counts towards its step's. */
  partitionsAreSteps: boolean;
  /** A failed chunk's reads count, and so does a batchlet's one commit. */
  countsEveryTransaction: boolean;
  /** `beforeWrite` fires for the single items of a failed chunk too. */
  announcesSingleWrites: boolean;
}

function policyOf(spring: boolean): DialectPolicy {
  return {
    loops: spring,
    transitionsMustMatch: spring,
    endsOwnFlow: spring,
    walksToRestartTarget: spring,
    abandonsHandledFailures: spring,
    deciderSetsExitStatus: !spring,
    cachesChunks: spring,
    afterChunkFollowsCommit: spring,
    afterStepPrecedesClose: spring,
    announcesEndOfInput: !spring,
    reversesAfterListeners: spring,
    forgivesAfterListeners: spring,
    settlesBeforeAfterListeners: spring,
    workersListen: spring,
    bindsAfterBeforeStep: spring,
    partitionsAreSteps: spring,
    countsEveryTransaction: spring,
    announcesSingleWrites: !spring,
  };
}

export const POLICIES: Record<Dialect, DialectPolicy> = { jsl: policyOf(false), spring: policyOf(true) };

const EXIT_RANKS = ['EXECUTING', 'COMPLETED', 'NOOP', 'STOPPED', 'FAILED', 'UNKNOWN'];

/** Rule G18. */
export function higherExitCode(a: string, b: string): string {
  const [rankA, rankB] = [a, b].map((code) => EXIT_RANKS.findIndex((prefix) => code.startsWith(prefix)) >>> 0);
  if (rankA !== rankB) return rankA > rankB ? a : b;
  return a > b ? a : b;
}
