import { ThroughputLog } from '../reports/throughput.ts';
import { discardWork } from '../instance/recovery.ts';
import type { ExecutionRecord } from '../repository/records.ts';
import type { Repository } from '../repository/repository.ts';
import type { Assignment, Recorder, Runner, RunnerEnd } from '../runner/protocol.ts';
import { type Failure, type InnerOutcome, isRunning, type StepExecution } from '../runtime/executions.ts';
import { makeFolder } from '../storage/disk.ts';
import { viewOf } from './execution-view.ts';
import { filesAsLeft } from './named-files.ts';
import { endOpenSteps, hostFailure } from './recovery.ts';
import { RunLog } from './run-log.ts';
import type { Redaction } from '../secrets.ts';
import type { ExecutionView } from './views.ts';

const REPORT_EVERY = 100;

export interface InnerRun {
  ended: Promise<ExecutionView>;
  /** Absent if it has ended already. */
  run?: LiveRun;
}

export interface RunSetting {
  record: ExecutionRecord;
  repository: Repository;
  runner: Runner;
  logFile: string;
  redaction: Redaction;
  /** The outputs that no other run may write meanwhile. */
  targets: string[];
  /** Starts a job that this one runs as a step. */
  launchInner(name: string, parameters: Record<string, string>): Promise<InnerRun>;
  /** Called ten times a second at most, and not for the end. */
  onProgress(): void;
}

/** An execution while its runner lives. It stores what the runner reports, and knows the figures in between. */
export class LiveRun {
  readonly record: ExecutionRecord;
  readonly targets: string[];
  private readonly steps = new Map<number, StepExecution>();
  private readonly log: RunLog;
  private report: NodeJS.Timeout | undefined;
  private forced = false;
  private readonly inner = new Set<LiveRun>();

  constructor(private readonly setting: RunSetting) {
    this.record = setting.record;
    this.targets = setting.targets;
    this.log = new RunLog(setting.logFile);
  }

  view(): ExecutionView {
    const stopping = this.record.status === 'STOPPING';
    const steps = [...this.steps.values()].map((step) =>
      stopping && isRunning(step.status) ? { ...step, status: 'STOPPING' as const } : step,
    );
    return viewOf(this.record, steps, true);
  }

  /** Resolves, never rejects, when the execution has ended and its runner can do no more. */
  async run(assignment: Assignment): Promise<void> {
    const { record } = this;
    this.say(`Execution ${record.executionId} of job "${record.instance.jobName}", attempt ${record.attempt}.`);
    for (const note of record.notes) this.say(note);
    try {
      await this.finish(await this.runJob(assignment), assignment.instanceFolder);
    } catch (error) {
      // The repository still has it as running, so it will be recovered like one that crashed.
      const failure = hostFailure(error);
      failure.message = `The end of the run could not be recorded. ${failure.message}`;
      const failures = [...record.failures, failure];
      Object.assign(record, { status: 'FAILED', exitStatus: 'FAILED', failures, endTime: Date.now() });
    }
    this.sayFailures(record.failures);
    this.say(`Job ended: ${outcomeText(record)}.`);
    clearTimeout(this.report);
    this.log.flush();
  }

  stop(force: boolean): void {
    this.forced ||= force;
    if (force) this.setting.runner.kill();
    else this.setting.runner.stop();
    for (const run of this.inner) run.stop(force);
    this.record.status = 'STOPPING';
    this.say(force ? 'Forced to stop.' : 'Asked to stop.');
  }

  /** Brings the repository up to the latest figures, for a backup. */
  saveProgress(): void {
    this.save(
      {},
      [...this.steps.values()].filter(({ status }) => isRunning(status)),
    );
  }

  private async runJob(assignment: Assignment): Promise<RunnerEnd> {
    const { runner } = this.setting;
    try {
      makeFolder(assignment.instanceFolder, 0o700);
    } catch (error) {
      runner.kill();
      return { status: 'FAILED', exitStatus: 'FAILED', failures: [hostFailure(error)], restartAt: null, died: false };
    }
    return runner.run(assignment, this.recorder(assignment), (line) => this.say(line));
  }

  private recorder({ instanceFolder, executionId }: Assignment): Recorder {
    const throughput = new ThroughputLog(instanceFolder, executionId);
    const { repository, redaction } = this.setting;
    const { record } = this;
    return {
      jobStarted: () =>
        this.save({ startTime: Date.now(), ...(record.status === 'STARTING' && { status: 'STARTED' }) }),
      stepStarted: (name, startTime) => {
        const step = repository.createStep(record.executionId, name, startTime);
        this.steps.set(step.stepExecutionId, step);
        this.say(`Step "${name}" started.`);
        return step.stepExecutionId;
      },
      stepProgressed: (step) => {
        if (this.steps.get(step.stepExecutionId)?.endTime !== null) return;
        // Only `stepEnded` ends a step: one that the repository has as running must be recovered as such.
        const status = isRunning(step.status) ? step.status : 'STARTED';
        this.steps.set(step.stepExecutionId, { ...this.redacted(step), status, endTime: null });
        throughput.sample(this.steps.values());
        this.progressed();
      },
      stepEnded: (step) => this.endStep(this.redacted(step)),
      runJob: (name, parameters) => this.runInner(name, parameters),
      jobContextSaved: (json) => repository.saveJobContext(record.executionId, redaction.json(json)),
      noted: (text) => {
        this.save({ notes: [...record.notes, redaction.text(text)] });
        this.say(text);
      },
    };
  }

  private async runInner(name: string, parameters: Record<string, string>): Promise<InnerOutcome> {
    const { run, ended } = await this.setting.launchInner(name, parameters);
    if (run) this.inner.add(run);
    if (this.record.status !== 'STARTED') run?.stop(this.forced);
    const { executionId, status, exitStatus } = await ended;
    this.inner.delete(run!);
    this.say(`Job "${name}" ran as execution ${executionId}.`);
    return { executionId, status, exitStatus };
  }

  private endStep(step: StepExecution): void {
    const { repository } = this.setting;
    const before = this.steps.get(step.stepExecutionId);
    repository.saveStep(step);
    if (before) this.steps.set(step.stepExecutionId, step);
    if (before?.endTime !== null) return;
    if (this.record.dialect === 'spring' && step.partitions.length > 0) {
      repository.addPartitionRows(this.record.executionId, step);
    }
    this.sayFailures(step.failures);
    this.say(`Step "${step.name}" ended: ${outcomeText(step)}.`);
  }

  private async finish(end: RunnerEnd, instanceFolder: string): Promise<void> {
    const { record, setting } = this;
    for (const run of this.inner) run.stop(false);
    const cutShort = end.died && this.forced;
    const outcome = cutShort ? ({ status: 'STOPPED', exitStatus: 'STOPPED', failures: [] } as const) : end;
    const ended = await endOpenSteps([...this.steps.values()], instanceFolder, outcome.status, Date.now());
    const left = ended.map((step) => this.redacted(step));
    for (const step of left) this.steps.set(step.stepExecutionId, step);
    const completed = outcome.status === 'COMPLETED';
    const namedFiles = await filesAsLeft(record, instanceFolder, completed).catch(() => record.namedFiles);
    const changes: Partial<ExecutionRecord> = {
      status: outcome.status,
      exitStatus: setting.redaction.text(outcome.exitStatus),
      failures: outcome.failures.map((failure) => this.redactedFailure(failure)),
      interrupted: end.died && !cutShort,
      notes: cutShort ? [...record.notes, 'The run was forced to stop. It keeps its last checkpoint.'] : record.notes,
      restartAt: end.restartAt,
      namedFiles,
      endTime: Date.now(),
    };
    this.save(changes, left);
    // A step whose failure a transition handled will now never resume.
    if (completed && [...this.steps.values()].some(({ status }) => status !== 'COMPLETED')) discardWork(instanceFolder);
  }

  private save(changes: Partial<ExecutionRecord>, changedSteps: StepExecution[] = []): void {
    const saved = { ...this.record, ...changes, lastUpdated: Date.now() };
    this.setting.repository.saveExecution(saved, [...this.steps.values()], changedSteps);
    Object.assign(this.record, saved);
    this.progressed();
  }

  private redacted(step: StepExecution): StepExecution {
    const { redaction } = this.setting;
    return {
      ...step,
      exitStatus: step.exitStatus && redaction.text(step.exitStatus),
      partitions: step.partitions.map((part) => ({ ...part, exitStatus: redaction.data(part.exitStatus) })),
      failures: step.failures.map((failure) => this.redactedFailure(failure)),
      executionContext: redaction.json(step.executionContext),
    };
  }

  private redactedFailure({ step, code, ...told }: Failure): Failure {
    return { step, code, ...this.setting.redaction.data(told) };
  }

  private sayFailures(failures: Failure[]): void {
    for (const { message, stack } of failures) this.say(stack ? `${message}\n${stack}` : message);
  }

  private say(text: string): void {
    this.log.add(this.setting.redaction.text(text));
    this.progressed();
  }

  private progressed(): void {
    this.report ??= setTimeout(() => {
      this.report = undefined;
      this.log.flush();
      this.setting.onProgress();
    }, REPORT_EVERY);
  }
}

function outcomeText({ status, exitStatus }: Pick<ExecutionRecord, 'status' | 'exitStatus'>): string {
  return exitStatus === status ? status : `${status}, exit status ${exitStatus}`;
}
