import type { BuiltInContext, DeclaredFile } from '../artifacts/built-in.ts';
import { filesDeclaredBy, workersOf } from '../artifacts/declared-files.ts';
import type { PartitionCollector } from '../artifacts/interfaces.ts';
import { settingsDigest, type Surroundings } from '../artifacts/settings-digest.ts';
import type { Properties, Step, StepWork } from '../definition/model.ts';
import { StepwellError } from '../errors.ts';
import { blankCommit, type Checkpoints, type Commit, tallyFor } from '../instance/state.ts';
import { decodeValue, encodeValue } from '../instance/stored-value.ts';
import type { Branch, PartitionParent } from './branch.ts';
import { LiveStepContext } from './contexts.ts';
import { higherExitCode } from './dialects.ts';
import type { EndStatus, Failure, Progress, Tally } from './executions.ts';
import { failureOf, isStop } from './failures.ts';
import { Listeners } from './listeners.ts';
import { Workshop } from './workshop.ts';

const PROGRESS_EVERY_MS = 100;

export interface LaneOptions {
  step: Step;
  stepExecutionId: number;
  previous: Commit | null;
  partition: BuiltInContext['partition'];
  /** The step's rejects over all attempts and partitions, in one shared element. */
  rejected: Int32Array;
  save: PartitionParent['committed'];
}

export function surroundingsOf({ assignment }: Branch): Surroundings {
  const { definition, scope, workingFolder } = assignment;
  return { home: definition.home, parameters: scope.parameters, workingFolder };
}

/** One line of commits: a step, or one of its partitions. It holds what the work of any kind shares. */
export class Lane {
  readonly branch: Branch;
  readonly step: Step;
  readonly partition: LaneOptions['partition'];
  readonly rejected: Int32Array;
  readonly context: LiveStepContext;
  readonly workshop: Workshop;
  readonly listeners: Listeners;
  /** Up to the last commit in memory. */
  readonly tally: Tally;
  readonly failures: Failure[] = [];
  /** The last commit that is on disk. */
  durable: Commit;
  collector: PartitionCollector | undefined;
  /** Set while a built-in reader is open. */
  progress: (() => Progress | null) | undefined;
  files: DeclaredFile[] = [];
  /** Stop came before the work was done. */
  stopped = false;
  private settings = '';
  private readonly store: LaneOptions['save'];

  constructor(branch: Branch, { step, stepExecutionId, previous, partition, rejected, save }: LaneOptions) {
    this.branch = branch;
    this.step = step;
    this.partition = partition;
    this.rejected = rejected;
    this.store = save;
    this.tally = tallyFor(stepExecutionId, previous);
    this.context = new LiveStepContext(step.id, stepExecutionId, this.tally.counts, branch.signal);
    this.workshop = new Workshop(branch, this.context, partition);
    this.listeners = new Listeners(branch.policy);
    this.durable = {
      ...(previous ?? blankCommit()),
      stepExecutionId,
      tally: structuredClone(this.tally),
      end: undefined,
    };
    this.context.persistentUserData = decodeValue(previous?.userData);
    const entries = (decodeValue(previous?.executionContext) ?? []) as Iterable<[string, unknown]>;
    for (const [key, value] of entries) this.context.executionContext.set(key, value);
  }

  get status(): EndStatus {
    return this.failures.length > 0 ? 'FAILED' : this.stopped ? 'STOPPED' : 'COMPLETED';
  }

  /** Substitutes the step's late values and builds its listeners. */
  async bind(partitionPlan?: Properties): Promise<StepWork> {
    const work = this.branch.policy.bindsAfterBeforeStep
      ? this.step.bind({ partitionPlan })
      : this.workFor(partitionPlan);
    this.context.properties = { ...work.properties };
    await this.workshop.addListeners(work.listeners, this.listeners);
    return work;
  }

  /** Spring finds a partition's properties in its execution context. */
  workFor(
    partitionPlan?: Properties,
    stepContext: Iterable<[string, unknown]> = this.context.executionContext,
  ): StepWork {
    return this.step.bind({
      partitionPlan,
      jobExecutionContext: this.branch.context.executionContext,
      stepExecutionContext: new Map([...Object.entries(partitionPlan ?? {}), ...stepContext]),
    });
  }

  /** Tells the listeners `beforeStep` and builds the work, in the dialect's order. */
  async beforeStep(
    work: StepWork,
    partitionPlan: Properties | undefined,
    build: (work: StepWork) => Promise<void>,
  ): Promise<void> {
    const { listeners } = this;
    if (!this.branch.policy.bindsAfterBeforeStep) {
      await build(work);
      return listeners.tell('beforeStep');
    }
    const declared = listeners.of('beforeStep').length;
    await listeners.tell('beforeStep');
    await build(this.workFor(partitionPlan));
    // A reader, processor, writer or tasklet that is a listener has only now become one.
    for (const beforeStep of listeners.of('beforeStep').slice(declared)) await beforeStep();
  }

  /** Rules L5, L6 and G18. */
  async afterStep(): Promise<void> {
    const { context, listeners, status } = this;
    const { settlesBeforeAfterListeners, forgivesAfterListeners } = this.branch.policy;
    if (settlesBeforeAfterListeners) {
      context.outcome = status;
      context.exitStatus = higherExitCode(context.exitStatus ?? status, status);
    } else if (status !== 'COMPLETED') {
      context.outcome = status === 'FAILED' ? status : 'STOPPING';
    }
    const tell = async (): Promise<void> => {
      for (const afterStep of listeners.of('afterStep')) {
        const code = await afterStep();
        if (settlesBeforeAfterListeners && typeof code === 'string') {
          context.exitStatus = higherExitCode(context.exitStatus ?? status, code);
        }
      }
    };
    await (forgivesAfterListeners ? tell().catch(console.error) : this.attempt(tell));
  }

  /** Checks that the work may begin: its checkpoints still fit, and its inputs are not stale. */
  async admit(work: StepWork): Promise<void> {
    const surroundings = surroundingsOf(this.branch);
    const workers = workersOf(work);
    this.settings = settingsDigest(workers, surroundings);
    const { builtInReader, builtInWriter, settings } = this.durable;
    if ((builtInReader || builtInWriter) && settings !== this.settings) {
      const message =
        'Values that are bound as this step begins differ from those of its checkpoint, so it cannot resume. ' +
        'Restore them, or start a fresh run (Run again, or --again).';
      throw new StepwellError('cannot-resume', message, { place: this.step.place });
    }
    this.files = filesDeclaredBy(this.step.id, workers, surroundings.home, surroundings.workingFolder);
    for (const { path } of this.files.filter(({ direction }) => direction === 'input')) {
      const writer = await this.branch.registrar.failedWriterOf(path);
      if (writer === undefined) continue;
      const message = `Step "${writer}" failed before it published this file, so what is there is stale. Fix that step first.`;
      throw new StepwellError('unpublished-input', message, { place: { file: path } });
    }
  }

  /** Runs a part of the step. An error becomes the step's failure. */
  async attempt(action: () => Promise<unknown>): Promise<void> {
    try {
      await action();
      // Node reports a promise that was left rejected only between turns, and the step must not complete first.
      if (this.workshop.hasUsersCode) await new Promise(setImmediate);
    } catch (error) {
      if (isStop(error, this.branch.signal)) this.stopped = true;
      else this.fail(error);
    }
  }

  fail(error: unknown): void {
    this.context.exception = error;
    this.failures.push(failureOf(error, this.step.id));
  }

  /** Gives `report` the live tally several times a second, for as long as `action` runs. */
  async watched(report: (tally: Tally) => Promise<void>, action: () => Promise<void>): Promise<void> {
    const send = (): void => void report({ ...this.tally, progress: this.progress?.() ?? this.tally.progress });
    const timer = setInterval(send, PROGRESS_EVERY_MS).unref();
    await action().finally(() => clearInterval(timer));
  }

  /** A commit of these checkpoints with the lane's state as it is at this instant. */
  snapshot(checkpoints: Checkpoints = {}): Commit {
    const { counts, account, passedOver, progress } = this.tally;
    return {
      ...this.durable,
      ...checkpoints,
      ...this.userState(),
      tally: { counts: { ...counts }, account: { ...account }, passedOver, progress },
      settings: this.settings || this.durable.settings,
      inputs: [...this.workshop.inputs.values()],
    };
  }

  /** Makes a commit durable; the collector's data goes with it (rule P4). */
  async save(commit: Commit): Promise<void> {
    await this.store(commit, this.collector && { data: await this.collector.collectPartitionData() });
    this.durable = commit;
  }

  /** The last durable commit with the counts and user data of the step's end (rule X3). */
  async finalCommit(): Promise<Commit> {
    const commit = { ...this.durable, tally: { ...this.durable.tally, counts: { ...this.tally.counts } } };
    const reported = this.failures.some(({ code }) => code === 'unstorable-value');
    if (!reported) await this.attempt(async () => Object.assign(commit, this.userState()));
    return commit;
  }

  private userState(): Pick<Commit, 'userData' | 'executionContext'> {
    const { persistentUserData, executionContext, stepName } = this.context;
    return {
      userData: encodeValue(persistentUserData, `The persistent user data of step "${stepName}"`),
      executionContext: encodeValue(
        executionContext.size > 0 ? executionContext : null,
        `The execution context of step "${stepName}"`,
      ),
    };
  }
}
