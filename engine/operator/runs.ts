import { setTimeout as sleep } from 'node:timers/promises';
import type { ExecutionRecord } from '../repository/records.ts';
import type { Repository } from '../repository/repository.ts';
import type { Assignment } from '../runner/protocol.ts';
import { isListening } from '../storage/sockets.ts';
import { attended } from './attended-runner.ts';
import { LiveRun, type RunSetting } from './live-run.ts';
import { markInterrupted } from './recovery.ts';
import type { RunnerSupply } from './runner-supply.ts';
import type { ExecutionView } from './views.ts';
import type { Workspace } from './workspace.ts';

export interface RunsSetting {
  repository: Repository;
  workspace: Workspace;
  runners: RunnerSupply;
  /** An execution began, progressed or ended. Its view is made only if someone wants it. */
  onChange(view: () => ExecutionView): void;
  onRecovered(executionId: number): void;
}

/** The executions that have not ended: this host's own, and any that a dead host left behind. */
export class Runs {
  private readonly live = new Map<number, { run: LiveRun; ended: Promise<ExecutionView> }>();
  private recovering: Promise<number> | undefined;

  constructor(private readonly setting: RunsSetting) {}

  all(): LiveRun[] {
    return [...this.live.values()].map(({ run }) => run);
  }

  find(executionId: number): LiveRun | undefined {
    return this.live.get(executionId)?.run;
  }

  ending(executionId: number): Promise<ExecutionView> | undefined {
    return this.live.get(executionId)?.ended;
  }

  start(
    record: ExecutionRecord,
    assignment: Assignment,
    given: Pick<RunSetting, 'targets' | 'redaction' | 'launchInner'>,
  ): ExecutionView {
    const { repository, workspace, runners, onChange } = this.setting;
    const report = (): void => onChange(() => run.view());
    const logFile = workspace.logFile(record.executionId);
    const runner = attended(runners.take());
    const run: LiveRun = new LiveRun({ record, repository, runner, logFile, ...given, onProgress: report });
    const ended = run.run(assignment).then(() => {
      this.live.delete(record.executionId);
      report();
      return run.view();
    });
    this.live.set(record.executionId, { run, ended });
    report();
    return run.view();
  }

  /** Marks as interrupted every execution that nobody runs. It waits up to `patience` ms for old runners to die. */
  async recover(patience = 0): Promise<void> {
    for (const deadline = Date.now() + patience; ; await sleep(20)) {
      this.recovering ??= this.recoverDead().finally(() => (this.recovering = undefined));
      if ((await this.recovering) === 0 || Date.now() >= deadline) return;
    }
  }

  /** Gives the number of old runners that still live. */
  private async recoverDead(): Promise<number> {
    const { repository, workspace, onRecovered } = this.setting;
    let alive = 0;
    for (const executionId of repository.unended().filter((id) => !this.live.has(id))) {
      const record = repository.execution(executionId)!;
      if (await isListening(record.runnerSocket)) alive++;
      else await markInterrupted(record, repository, workspace).then(() => onRecovered(executionId));
    }
    return alive;
  }
}
