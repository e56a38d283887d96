import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '../errors.ts';
import { discardWork } from '../instance/recovery.ts';
import { Library } from '../library/library.ts';
import { lastIds, summarizeInstances } from '../repository/queries.ts';
import { Repository } from '../repository/repository.ts';
import { damage, writeSnapshot } from '../repository/snapshot.ts';
import { JOURNAL, Store } from '../repository/store.ts';
import { isRunning } from '../runtime/executions.ts';
import { makeFolder } from '../storage/disk.ts';
import { canResume } from './execution-view.ts';
import { History } from './history.ts';
import { Launcher } from './launcher.ts';
import { type Caller, folderOf, type LaunchRequest, type Retention, type Rules } from './requests.ts';
import { type RunnerOptions, RunnerSupply } from './runner-supply.ts';
import { Runs } from './runs.ts';
import { assertBackupTarget } from './targets.ts';
import { Turns } from './turns.ts';
import type { DryRunView, ExecutionView, HostEvent, PruneResult } from './views.ts';
import type { Workspace } from './workspace.ts';

/** A runner outlives its host by a second at most, on a machine that is not overloaded. */
const OLD_RUNNERS_DIE_WITHIN = 5000;

/** All that can be done with a workspace. Only its one host may open it. */
export class Operator {
  readonly library: Library;
  readonly history: History;
  readonly launcher: Launcher;
  readonly runs: Runs;
  private readonly turns = new Turns();
  private readonly listeners = new Set<(event: HostEvent) => void>();
  private resting: NodeJS.Timeout | undefined;

  private constructor(
    readonly workspace: Workspace,
    private readonly repository: Repository,
    private readonly runners: RunnerSupply,
  ) {
    const library = (this.library = new Library(workspace.folder));
    const runs = (this.runs = new Runs({
      repository,
      workspace,
      runners,
      onChange: (view) => this.executionChanged(view),
      onRecovered: (executionId) => this.executionChanged(() => history.execution(executionId)),
    }));
    const history = (this.history = new History(repository, workspace, library, runs));
    this.launcher = new Launcher({ repository, workspace, library, history, runs, turns: this.turns });
  }

  static async open(workspace: Workspace, options: RunnerOptions = {}): Promise<Operator> {
    const verify = (store: Store): void => assertWhole(store, workspace);
    const repository = new Repository(await Store.open(workspace.folder, { verify }));
    const operator = new Operator(workspace, repository, new RunnerSupply(options));
    // On a full disk history can still be read. Whatever changes it tries again, and reports the fault.
    await operator.runs.recover(OLD_RUNNERS_DIE_WITHIN).catch(() => {});
    workspace.clearDryRuns();
    operator.runners.replenish();
    return operator;
  }

  /** The first event is a snapshot. Gives the function that ends the subscription. */
  subscribe(listener: (event: HostEvent) => void): () => void {
    this.listeners.add(listener);
    listener({ type: 'snapshot', running: this.history.running() });
    return () => void this.listeners.delete(listener);
  }

  announce(event: HostEvent): void {
    for (const listener of this.listeners) {
      try {
        listener(event);
      } catch {
        // An observer's fault must not break a run.
      }
    }
  }

  async dryRun(request: LaunchRequest, rows: number, caller: Caller): Promise<DryRunView> {
    const { dryRun } = await import('./dry-run.ts');
    const intent = this.launcher.intentToLaunch(request, caller);
    const order = { intent, workingFolder: folderOf(request, caller), caller, rows };
    return dryRun(order, this.workspace, () => this.runners.take()).finally(() => this.runners.replenish());
  }

  async wait(executionId: number): Promise<ExecutionView> {
    for (;;) {
      const view = (await this.runs.ending(executionId)) ?? this.history.execution(executionId);
      if (!isRunning(view.status)) return view;
      await this.runs.recover(OLD_RUNNERS_DIE_WITHIN);
    }
  }

  stop(executionId: number, { force = false } = {}): ExecutionView {
    const run = this.runs.find(executionId);
    if (run) {
      run.stop(force);
      return run.view();
    }
    const { status } = this.history.record(executionId);
    const state = isRunning(status) ? 'its host has gone, and it is ending by itself' : `it is ${status}`;
    throw new Refusal('not-running', `Execution ${executionId} cannot be stopped: ${state}.`);
  }

  /** Gives up an execution for good. If it is its instance's latest, what was kept for resuming is removed. */
  abandon(executionId: number, rules: Rules = 'stepwell'): Promise<ExecutionView> {
    const { repository, history } = this;
    return this.turns.take(history.record(executionId).instance.jobKey, async () => {
      await this.runs.recover();
      const record = history.record(executionId);
      if (isRunning(record.status)) {
        const message = `Execution ${executionId} is still running. Stop it first (stepwell stop ${executionId}).`;
        throw new Refusal('still-running', message);
      }
      if (record.status === 'COMPLETED' && record.dialect === 'spring' && rules !== 'jakarta') {
        throw new Refusal(
          'already-complete',
          `Execution ${executionId} has completed, so there is nothing to abandon.`,
        );
      }
      repository.saveExecution(
        { ...record, status: 'ABANDONED', lastUpdated: Date.now() },
        repository.steps(executionId),
      );
      this.executionChanged(() => history.execution(executionId));
      const isLatest = repository.attempts(record.instance.instanceId).at(-1) === executionId;
      if (isLatest) discardWork(history.instanceFolder(executionId));
      return history.execution(executionId);
    });
  }

  backup(file: string): { file: string; size: number } {
    assertBackupTarget(file, this.workspace);
    for (const run of this.runs.all()) run.saveProgress();
    const bytes = this.repository.store.export();
    makeFolder(dirname(file));
    writeSnapshot(file, bytes);
    return { file, size: bytes.length };
  }

  async prune(retention: Retention): Promise<PruneResult> {
    const { repository, workspace, library } = this;
    const { job, before, keep, dryRun } = retention;
    if (before === undefined && keep === undefined) {
      throw new Refusal('usage', 'Say what to prune: runs older than some age, or all but the newest so many.');
    }
    const { expired, removeUnused, unneededCopies } = await import('./retention.ts');
    // An import puts its version in place before it records it.
    return library.change(async () => {
      const key = job === undefined ? undefined : this.history.libraryKey(job);
      const all = summarizeInstances(repository.store);
      const old = expired(all, retention).filter(
        (one) => job === undefined || one.jobName === job || one.jobKey === key,
      );
      const doomed = old.filter((one) => !isRunning(one.status) && !canResume(one) && !this.turns.isTaken(one.jobKey));
      const ids = doomed.map(({ instanceId }) => instanceId);
      const executions = ids.reduce((sum, id) => sum + repository.attempts(id).length, 0);
      const copies = unneededCopies(repository.store, workspace, library, ids);
      if (!dryRun) {
        repository.deleteInstances(ids);
        this.announce({ type: 'changed', subject: 'history' });
        // The files go first: on a full disk, that makes room for the snapshot.
        await removeUnused(repository.store, workspace);
        for (const { folder } of copies) await fs.promises.rm(folder, { recursive: true, force: true });
        repository.store.compact();
      }
      return { instances: ids.length, executions, spared: old.length - ids.length, copies: copies.length };
    });
  }

  /** Call when no run is live. */
  close(): void {
    clearTimeout(this.resting);
    this.runners.close();
    this.repository.store.tidy();
    this.repository.store.close();
  }

  private executionChanged(view: () => ExecutionView): void {
    if (this.listeners.size > 0) this.announce({ type: 'execution', execution: view() });
    // Upkeep waits until the caller has its answer.
    this.resting ??= setTimeout(() => {
      this.resting = undefined;
      this.repository.store.tidy();
      if (this.runs.all().length === 0) this.runners.replenish();
    }, 50).unref();
  }
}

/** A history that was deleted or cut short would give out ids again, and new runs would find old checkpoints. */
function assertWhole(store: Store, workspace: Workspace): void {
  const { instanceId, executionId } = lastIds(store);
  const unknown = [
    instanceId === 0 ? workspace.instances : workspace.instanceFolder(instanceId + 1),
    workspace.logFile(executionId + 1),
  ];
  if (!unknown.some((path) => fs.existsSync(path))) return;
  throw damage(join(workspace.folder, JOURNAL), 'The history lacks runs that have left files in this workspace.');
}
