import type { Decider, FinishedStep } from '../artifacts/interfaces.ts';
import type { Decision, Element, Flow, Split } from '../definition/model.ts';
import { StepwellError } from '../errors.ts';
import { decodeValue } from '../instance/stored-value.ts';
import type { Branch } from './branch.ts';
import { higherExitCode } from './dialects.ts';
import type { EndStatus, StepExecution } from './executions.ts';
import { runStep } from './step.ts';
import { ended, failedBy, type Outcome, route } from './transitions.ts';
import { Workshop } from './workshop.ts';

/** Runs the elements of a job or flow from `first`, following transitions until one has nowhere to go or the job ends. */
export async function runSequence(
  branch: Branch,
  elements: readonly Element[],
  before: Outcome,
  first = elements[0],
): Promise<Outcome> {
  const { policy, signal, registrar } = branch;
  const siblings = new Map(elements.map((element) => [element.id, element]));
  const reached = new Set<Element>();
  /** The elements that were passed over since anything last ran. */
  const idle = new Set<Element>();
  let outcome = before;
  /** Rule G12: it is abandoned once another step follows it, even by way of a decision or a `stop`. */
  let failed: StepExecution | undefined;
  for (let element = first; !signal.aborted;) {
    if ((reached.has(element) && !policy.loops) || idle.has(element)) {
      const why = policy.loops ? 'nothing on the way has anything left to do' : 'a JSL job may not loop';
      const message = `"${element.id}" was reached a second time, and ${why}. Check its transitions.`;
      return failedBy(outcome, new StepwellError('loop', message, { place: element.place }));
    }
    // A loop of decisions must let Stop in.
    if (reached.has(element)) await new Promise(setImmediate);
    reached.add(element);
    if (failed && element.kind !== 'decision') await registrar.stepEnded({ ...failed, status: 'ABANDONED' });
    outcome = await runElement(branch, element, outcome);
    if (outcome.ending) return outcome;
    if (signal.aborted) break;
    if (element.kind === 'step' && outcome.passedOver) idle.add(element);
    else idle.clear();
    if (policy.abandonsHandledFailures && element.kind !== 'decision') {
      failed = element.kind === 'step' && outcome.failed ? outcome.steps[0] : undefined;
    }
    const next = route(element, outcome, policy);
    if (typeof next === 'string') {
      element = siblings.get(next)!;
      continue;
    }
    const restartsElsewhere = element.kind === 'step' && (next.ending?.restartAt ?? element.id) !== element.id;
    if (failed && restartsElsewhere) await registrar.stepEnded({ ...failed, status: 'ABANDONED' });
    return next;
  }
  return ended(outcome, { status: outcome.failed ? 'FAILED' : 'STOPPED' });
}

function runElement(branch: Branch, element: Element, before: Outcome): Promise<Outcome> {
  switch (element.kind) {
    case 'step':
      return runStep(branch, element, before);
    case 'flow':
      return runFlow(branch, element, before);
    case 'split':
      return runSplit(branch, element, before);
    case 'decision':
      return runDecision(branch, element, before);
  }
}

async function runFlow(branch: Branch, flow: Flow, before: Outcome): Promise<Outcome> {
  const { ending, ...outcome } = await runSequence(branch, flow.elements, before);
  if (!branch.policy.endsOwnFlow || ending?.status === 'STOPPED' || ending?.failures) return { ...outcome, ending };
  const status = ending?.status ?? 'COMPLETED';
  addEndCode(branch, ending?.exitStatus ?? status);
  return { ...outcome, exitStatus: status, failed: status === 'FAILED' };
}

/** In Spring, the job's exit code is the highest with which any of its flows ended (rule G18). */
export function addEndCode({ context }: Branch, code: string): void {
  context.exitStatus = higherExitCode(context.exitStatus ?? code, code);
}

/** One flow of a split. It may end the job, but leads to no other flow (rule D9). */
export async function runSplitFlow(branch: Branch, flow: Flow, before: Outcome): Promise<Outcome> {
  const transitions = flow.transitions.filter(({ kind }) => kind !== 'next');
  const outcome = await runSequence(branch, [{ ...flow, transitions, next: undefined }], before);
  return branch.policy.endsOwnFlow ? { ...outcome, endCode: branch.context.exitStatus } : outcome;
}

const SEVERITY: EndStatus[] = ['FAILED', 'STOPPED', 'COMPLETED'];

async function runSplit(branch: Branch, split: Split, before: Outcome): Promise<Outcome> {
  const { context, registrar, threads, policy } = branch;
  const outcomes: Outcome[] = [];
  if (split.concurrent) {
    await registrar.save(context.takeChanges());
    outcomes.push(...(await Promise.all(split.flows.map(({ id }) => threads.runFlow(id, before)))));
    context.restore(await registrar.savedJobContext());
  } else {
    for (const flow of split.flows) outcomes.push(await runSplitFlow(branch, flow, before));
  }
  for (const { endCode } of outcomes) if (endCode) addEndCode(branch, endCode);
  const steps = outcomes.flatMap((outcome) => outcome.steps);
  const endings = outcomes.flatMap(({ ending }) => ending ?? []);
  const failures = endings.flatMap((ending) => ending.failures ?? []);
  // Rule T11.
  const [worst] = endings.toSorted((a, b) => SEVERITY.indexOf(a.status) - SEVERITY.indexOf(b.status));
  const outcome = { exitStatus: worst?.status ?? 'COMPLETED', failed: worst?.status === 'FAILED', steps };
  const routable = !worst || (policy.endsOwnFlow && worst.status !== 'STOPPED' && failures.length === 0);
  return routable ? outcome : ended(outcome, { ...worst, failures });
}

function finishedStep(step: StepExecution): FinishedStep {
  return {
    stepName: step.name,
    stepExecutionId: step.stepExecutionId,
    batchStatus: step.status,
    exitStatus: step.exitStatus,
    startTime: new Date(step.startTime),
    endTime: step.endTime === null ? null : new Date(step.endTime),
    metrics: step.counts,
    account: step.account,
    persistentUserData: decodeValue(step.persistentUserData),
  };
}

async function runDecision(branch: Branch, decision: Decision, before: Outcome): Promise<Outcome> {
  try {
    const { name, instance } = await new Workshop(branch).createLate<Decider>(decision.decider, 'decider');
    const exitStatus: unknown = await instance.decide(before.steps.map(finishedStep));
    if (typeof exitStatus !== 'string') {
      const message = `The ${name} must return an exit status as text, and returned ${String(exitStatus)}.`;
      throw new StepwellError('bad-artifact', message, { place: decision.place });
    }
    if (branch.policy.deciderSetsExitStatus) branch.context.exitStatus = exitStatus;
    return { exitStatus, failed: false, steps: before.steps, passedOver: before.passedOver };
  } catch (error) {
    return failedBy(before, error);
  }
}
