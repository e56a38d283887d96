import { CommitLog } from '../instance/commit-log.ts';
import { restamped, unreadPublisher } from '../instance/files.ts';
import type { StepState } from '../instance/state.ts';
import { decodeValue, readableJson } from '../instance/stored-value.ts';
import type { Asynchronous, Registrar } from '../runtime/branch.ts';
import type { StepExecution } from '../runtime/executions.ts';
import type { Assignment, Recorder } from './protocol.ts';

/** Keeps commits in the instance's own log, and tells the host of everything else. */
export function createRegistrar(assignment: Assignment, host: Asynchronous<Recorder>): Registrar {
  const log = new CommitLog(assignment.instanceFolder);
  const { state } = log;
  const executions = new Map<string, Map<number, StepExecution>>();
  const ranNow = new Set<string>();
  const failedWriters = new Map<string, string>();
  const publishers = new Map<string, (() => void)[]>();

  function remember(step: StepExecution): void {
    executions.set(step.name, (executions.get(step.name) ?? new Map()).set(step.stepExecutionId, step));
  }

  async function showJobContext(): Promise<void> {
    const entries = [...state.jobContext].map(([key, value]) => [key, decodeValue(value)]);
    await host.jobContextSaved(readableJson(Object.fromEntries(entries)));
  }

  assignment.earlierSteps.forEach(remember);
  return {
    async jobStarted() {
      await host.jobStarted();
      if (state.jobContext.size > 0) await showJobContext();
    },
    stepStarted: host.stepStarted,
    // A lost report is made up for by the next.
    stepProgressed: (step) => host.stepProgressed(step).catch(() => {}),
    async stepEnded(step) {
      remember(step);
      ranNow.add(step.name);
      await host.stepEnded(step);
    },
    noted: host.noted,
    runJob: host.runJob,
    pastOf: async (step) => ({
      executions: [...(executions.get(step)?.values() ?? [])],
      ranInThisExecution: ranNow.has(step),
      saved: structuredClone(state.steps.get(step)),
    }),
    async save(changes) {
      log.save(changes);
      for (const change of changes) if (change.kind === 'file') failedWriters.delete(change.file.path);
      if (changes.some(({ kind }) => kind === 'job-context')) await showJobContext();
    },
    savedJobContext: async () => state.jobContext,
    restampFiles: async () => log.save(restamped(state)),
    failedWriterOf: async (path) => failedWriters.get(path),
    async stepFailedToWrite(step, paths) {
      for (const path of paths) failedWriters.set(path, step);
    },
    async beginPublishing(path) {
      const waiting = publishers.get(path);
      if (waiting) await new Promise<void>((begin) => waiting.push(begin));
      else publishers.set(path, []);
    },
    async stalledPublisherOf(path) {
      const isStalled = ({ published, publications }: StepState): boolean =>
        !published && publications?.some(({ target }) => target === path) === true;
      return [...state.steps].find(([, saved]) => isStalled(saved.state))?.[0];
    },
    unreadPublisherOf: async (path, asker) => unreadPublisher(state, path, asker),
    async endPublishing(path) {
      const next = publishers.get(path)?.shift();
      if (next) next();
      else publishers.delete(path);
    },
  };
}
