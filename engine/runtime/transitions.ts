import type { Element } from '../definition/model.ts';
import { StepwellError } from '../errors.ts';
import { matches } from '../wildcards.ts';
import type { DialectPolicy } from './dialects.ts';
import type { EndStatus, Failure, StepExecution } from './executions.ts';
import { failureOf } from './failures.ts';

/** The end of the whole job, on its way up through flows and splits. */
export interface Ending {
  status: EndStatus;
  exitStatus?: string;
  restartAt?: string;
  /** Those that belong to no step execution. */
  failures?: Failure[];
}

/** What an element leaves behind. Plain data: a split's flow sends it across threads. */
export interface Outcome {
  /** What transitions are matched against. */
  exitStatus: string;
  failed: boolean;
  /** What a decider would be given (rule T12). */
  steps: StepExecution[];
  /** The step had completed in an earlier attempt and did not run. */
  passedOver?: boolean;
  ending?: Ending;
  /** From a flow on another thread: the highest exit code with which its own flows ended. */
  endCode?: string | null;
}

export const NOTHING_YET: Outcome = { exitStatus: 'COMPLETED', failed: false, steps: [] };

export function ended(before: Outcome, ending: Ending): Outcome {
  return { ...before, ending };
}

export function failedBy(before: Outcome, error: unknown, step = ''): Outcome {
  return ended(before, { status: 'FAILED', failures: [failureOf(error, step)] });
}

/** Where control goes after an element: to the sibling of that id, or out of the flow with that outcome. */
export function route(element: Element, outcome: Outcome, policy: DialectPolicy): string | Outcome {
  const { exitStatus } = outcome;
  const transition = element.transitions.find(({ on }) => matches(on, exitStatus));
  if (transition?.kind === 'next') return transition.to;
  if (transition?.kind === 'stop') {
    if (policy.walksToRestartTarget && outcome.passedOver && transition.restart) return transition.restart;
    return ended(outcome, { status: 'STOPPED', exitStatus: transition.exitStatus, restartAt: transition.restart });
  }
  if (transition) {
    const status = transition.kind === 'end' ? 'COMPLETED' : 'FAILED';
    return ended(outcome, { status, exitStatus: transition.exitStatus });
  }
  if (policy.transitionsMustMatch && element.transitions.length > 0) {
    const message = `No transition of "${element.id}" matches the exit status "${exitStatus}". Add one, or one with on="*".`;
    return failedBy(outcome, new StepwellError('no-transition', message, { place: element.place }));
  }
  const failed = policy.transitionsMustMatch ? exitStatus === 'FAILED' : outcome.failed;
  if (failed) return ended(outcome, { status: 'FAILED' });
  return element.next ?? outcome;
}
