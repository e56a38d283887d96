import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { explainFileError, messageOf, StepwellError } from '../errors.ts';
import type { ExecutionRecord } from '../repository/records.ts';
import { Redaction } from '../secrets.ts';
import { newSocketPath } from '../storage/sockets.ts';
import { innerHistory, innerIntent } from './inner-jobs.ts';
import { type Decision, type Draft, Judge, type JudgeSetting, outputsOf } from './judge.ts';
import type { InnerRun } from './live-run.ts';
import { namedPaths, stampFiles } from './named-files.ts';
import { valuesByName } from './parameter-values.ts';
import type { Intent } from './preparation.ts';
import { filesReplacedBy } from './replaced-files.ts';
import type { Caller, LaunchRequest, RestartRequest } from './requests.ts';
import type { Runs } from './runs.ts';
import { storeDefinition } from './stored-definitions.ts';
import { assertTargetsFree, targetName } from './targets.ts';
import type { Turns } from './turns.ts';
import type { ExecutionView, LaunchPlan } from './views.ts';

export interface LauncherSetting extends JudgeSetting {
  runs: Runs;
  /** By job key: between looking at an instance and adding to it, nothing else touches it. */
  turns: Turns;
}

/** Turns a request into an execution, or into the plan of one. */
export class Launcher {
  private readonly judge: Judge;

  constructor(private readonly setting: LauncherSetting) {
    this.judge = new Judge(setting);
  }

  async launch(request: LaunchRequest, caller: Caller): Promise<ExecutionView> {
    const repeated = this.madeBy(caller);
    if (repeated) return repeated;
    const intent = this.judge.intentToLaunch(request, caller);
    return this.inTurn(intent.found.key, caller, (draft) => this.judge.launch(intent, request, caller, draft));
  }

  async restart(request: RestartRequest, caller: Caller): Promise<ExecutionView> {
    const { jobKey } = this.setting.history.record(request.executionId).instance;
    return this.inTurn(jobKey, caller, (draft) => this.judge.restart(request, caller, draft));
  }

  intentToLaunch(request: LaunchRequest, caller: Caller): Intent {
    return this.judge.intentToLaunch(request, caller);
  }

  planLaunch(request: LaunchRequest, caller: Caller): Promise<LaunchPlan> {
    return this.plan((draft) => this.judge.launch(this.judge.intentToLaunch(request, caller), request, caller, draft));
  }

  planRestart(request: RestartRequest, caller: Caller): Promise<LaunchPlan> {
    return this.plan((draft) => this.judge.restart(request, caller, draft));
  }

  private madeBy({ requestId }: Caller): ExecutionView | undefined {
    const executionId = this.setting.repository.madeBy(requestId);
    return executionId === undefined ? undefined : this.setting.history.execution(executionId);
  }

  private inTurn(jobKey: string, caller: Caller, decide: (draft: Draft) => Promise<Decision>): Promise<ExecutionView> {
    return this.setting.turns.take(jobKey, async () => {
      await this.setting.runs.recover();
      const draft: Draft = {};
      try {
        return this.madeBy(caller) ?? this.begin(await decide(draft), caller);
      } catch (error) {
        throw redacted(error, draft);
      }
    });
  }

  /** Synchronous from the check of the targets on, so that no other launch comes between. */
  private begin(
    { intent, prepared, resumed, earlierSteps, startOver, notes }: Decision,
    caller: Caller,
  ): ExecutionView {
    const { repository, workspace, runs } = this.setting;
    const { found, values, overrides } = intent;
    const { definition } = found;
    const { scope, workingFolder, clock } = prepared;
    const redaction = new Redaction(values.secrets);
    assertTargetsFree(outputsOf(prepared), runs.all());
    const record = repository.createExecution({
      instance: resumed?.instance ?? { jobName: definition.name, jobKey: found.key, clock },
      requestId: caller.requestId,
      parameters: values.parameters,
      details: {
        attempt: (resumed?.attempt ?? 0) + 1,
        job: found.reference,
        dialect: definition.dialect,
        definition: storeDefinition(workspace, definition),
        restartable: prepared.job.restartable,
        workingFolder,
        overrides,
        secrets: Object.keys(values.secrets),
        runnerSocket: newSocketPath(workspace.sockets),
        interrupted: false,
        failures: [],
        notes: redaction.data(notes),
        restartAt: null,
        namedFiles: stampFiles(namedPaths(Object.values(valuesByName(values.parameters)), workingFolder)),
      },
    });
    const { executionId, runnerSocket, instance } = record;
    const assignment = {
      executionId,
      instanceId: instance.instanceId,
      definition,
      scope,
      workingFolder,
      environment: caller.environment,
      instanceFolder: workspace.instanceFolder(instance.instanceId),
      outputLedger: workspace.outputLedger(found.key),
      stagingTag: instance.stagingTag,
      clock,
      earlierSteps,
      restartAt: resumed?.restartAt ?? null,
      startOver,
      runnerSocket,
      secrets: record.secrets,
    };
    return runs.start(record, assignment, {
      targets: outputsOf(prepared).map(targetName),
      redaction,
      launchInner: (name, parameters) => this.launchInner(innerIntent(intent, name, parameters), record, caller),
    });
  }

  private async launchInner(intent: Intent, parent: ExecutionRecord, { environment }: Caller): Promise<InnerRun> {
    const { repository, history, runs } = this.setting;
    const previous = repository.latestWith(intent.found.key, intent.values.parameters);
    const past = innerHistory(previous, parent);
    if (past === 'done') return { ended: Promise.resolve(history.execution(previous!.executionId)) };
    const caller = { workingFolder: parent.workingFolder, environment, requestId: randomUUID() };
    const request = { job: intent.found.reference, again: past === 'again' };
    const view = await this.inTurn(intent.found.key, caller, (draft) =>
      this.judge.launch(intent, request, caller, draft),
    );
    const ended = runs.ending(view.executionId) ?? Promise.resolve(history.execution(view.executionId));
    return { run: runs.find(view.executionId), ended };
  }

  private async plan(decide: (draft: Draft) => Promise<Decision>): Promise<LaunchPlan> {
    const { history, runs } = this.setting;
    const draft: Draft = {};
    let verdict: Pick<LaunchPlan, 'action' | 'refusal' | 'startOver' | 'notes'>;
    try {
      const { action, prepared, startOver, notes } = await decide(draft);
      assertTargetsFree(outputsOf(prepared), runs.all());
      verdict = { action, refusal: null, startOver, notes };
    } catch (thrown) {
      const error = redacted(thrown, draft);
      if (!(error instanceof StepwellError)) throw error;
      verdict = {
        action: 'refuse',
        refusal: { code: error.code, message: messageOf(error) },
        startOver: [],
        notes: [],
      };
    }
    const { intent, previous, prepared } = draft;
    const redaction = new Redaction(intent?.values.secrets ?? {});
    const files = (prepared?.files ?? []).map(async ({ step, direction: role, path }) => {
      const exists = fs.existsSync(path) || (/[*?{[]/.test(path) ? null : false);
      const replaces = role === 'output' ? await filesReplacedBy(path) : [];
      return { step, role, path: redaction.text(path), exists, replaces: redaction.data(replaces) };
    });
    return {
      ...verdict,
      notes: redaction.data(verdict.notes),
      problems: intent?.values.problems ?? [],
      previous: previous ? history.execution(previous.executionId) : null,
      parameters: valuesByName(intent?.values.parameters ?? []),
      files: await Promise.all(files),
    };
  }
}

/** A message about a value may quote it. */
function redacted(thrown: unknown, { intent }: Draft): unknown {
  const error = explainFileError(thrown);
  const redaction = new Redaction(intent?.values.secrets ?? {});
  if (error instanceof Error) error.message = redaction.text(error.message);
  if (error instanceof StepwellError) error.place = redaction.data(error.place);
  return error;
}
