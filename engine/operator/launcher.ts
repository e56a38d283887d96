import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { resolve } from 'node:path';
import { explainFileError, messageOf, StepwellError } from '../errors.ts';
import { inputsChanged } from '../instance/files.ts';
import type { Library } from '../library/library.ts';
import type { ExecutionRecord } from '../repository/records.ts';
import type { Repository } from '../repository/repository.ts';
import type { StepExecution } from '../runtime/executions.ts';
import { newSocketPath } from '../storage/sockets.ts';
import type { History } from './history.ts';
import { innerHistory, innerIntent } from './inner-jobs.ts';
import { findJob, findJobAgain } from './job-lookup.ts';
import { assertAccepted, incremented } from './launch-beans.ts';
import { type Action, actionFor, assertRestartable } from './launch-rules.ts';
import type { InnerRun } from './live-run.ts';
import { changedSince, namedPaths, stampFiles } from './named-files.ts';
import { settleValues, valuesByName } from './parameter-values.ts';
import {
  assertComplete,
  changedProperties,
  changedValues,
  type Intent,
  prepare,
  type Prepared,
} from './preparation.ts';
import { wallClock } from '../wall-clock.ts';
import type { Caller, LaunchRequest, RestartRequest } from './requests.ts';
import type { Runs } from './runs.ts';
import { Redaction } from '../secrets.ts';
import { differsFromStored, storeDefinition } from './stored-definitions.ts';
import { assertNotWorkspaceFiles, assertTargetsFree, targetName } from './targets.ts';
import type { Turns } from './turns.ts';
import type { ExecutionView, LaunchPlan } from './views.ts';
import type { Workspace } from './workspace.ts';

export interface LauncherSetting {
  repository: Repository;
  workspace: Workspace;
  library: Library;
  history: History;
  runs: Runs;
  /** By job key: between looking at an instance and adding to it, nothing else touches it. */
  turns: Turns;
}

/** What is known of a launch so far. It is filled in step by step, so that a refused one can still be shown. */
interface Draft {
  intent?: Intent;
  previous?: ExecutionRecord;
  prepared?: Prepared;
}

interface Decision {
  action: Action;
  intent: Intent;
  prepared: Prepared;
  /** The attempt that this one follows, if it resumes. */
  resumed?: ExecutionRecord;
  earlierSteps: StepExecution[];
  startOver: string[];
  notes: string[];
}

/** Turns a request into an execution, or into the plan of one. */
export class Launcher {
  constructor(private readonly setting: LauncherSetting) {}

  async launch(request: LaunchRequest, caller: Caller): Promise<ExecutionView> {
    const repeated = this.madeBy(caller);
    if (repeated) return repeated;
    const intent = this.intentToLaunch(request, caller);
    return this.inTurn(intent.found.key, caller, (draft) => this.decideLaunch(intent, request, caller, draft));
  }

  async restart(request: RestartRequest, caller: Caller): Promise<ExecutionView> {
    const { jobKey } = this.setting.history.record(request.executionId).instance;
    return this.inTurn(jobKey, caller, (draft) => this.decideRestart(request, caller, draft));
  }

  planLaunch(request: LaunchRequest, caller: Caller): Promise<LaunchPlan> {
    return this.plan((draft) => this.decideLaunch(this.intentToLaunch(request, caller), request, caller, draft));
  }

  planRestart(request: RestartRequest, caller: Caller): Promise<LaunchPlan> {
    return this.plan((draft) => this.decideRestart(request, caller, draft));
  }

  /** The job as a launch would find it and the values that it would be given. They may be incomplete. */
  intentToLaunch(request: LaunchRequest, caller: Caller): Intent {
    const { parameters: given = {}, overrides = {}, rules = 'stepwell' } = request;
    const folder = folderOf(request, caller);
    const found = findJob(request.job, folder, this.setting.library);
    return { found, values: settleValues(found.definition, { given, folder, rules }), overrides, rules };
  }

  private async decideLaunch(asked: Intent, request: LaunchRequest, caller: Caller, draft: Draft): Promise<Decision> {
    const last = (): ExecutionRecord | undefined => this.setting.repository.latestOf(asked.found.key);
    draft.intent = asked;
    const intent = (draft.intent = await incremented(asked, {
      last,
      again: request.again ?? false,
      folder: folderOf(request, caller),
    }));
    const { found, values, rules } = intent;
    const previous = (draft.previous = this.setting.repository.latestWith(found.key, values.parameters));
    const launchCase = { previous, rules, again: request.again ?? false };
    // Rule G3: Spring looks at the instance before it judges the parameters.
    if (rules === 'spring') await actionFor(launchCase);
    assertComplete(intent);
    const prepared = (draft.prepared = prepare(intent, folderOf(request, caller), wallClock()));
    const action = await actionFor(
      launchCase,
      async (completed) =>
        changedProperties(completed, intent).length > 0 || this.inputsChanged(completed, intent, prepared),
    );
    if (action === 'resume') return this.decideResume(intent, previous!, draft);
    assertNotWorkspaceFiles(outputsOf(prepared), this.setting.workspace);
    await assertAccepted(found.definition, prepared);
    const changed = action === 'repeat' && !request.again && previous?.status === 'COMPLETED' && isIdentified(previous);
    const notes = changed ? [whyRunAnew(previous, intent)] : [];
    return { action, intent, prepared, earlierSteps: [], startOver: [], notes };
  }

  private async decideRestart(request: RestartRequest, caller: Caller, draft: Draft): Promise<Decision> {
    const { repository, history, library, workspace } = this.setting;
    const { executionId, parameters: given = {}, rules = 'stepwell' } = request;
    const previous = (draft.previous = history.record(executionId));
    assertRestartable(previous, repository.attempts(previous.instance.instanceId).at(-1)!);
    const found = findJobAgain(previous, library, workspace);
    // Rule S9: Jakarta's restart takes only what it is given.
    const earlier = rules === 'jakarta' && previous.dialect === 'jsl' ? undefined : previous;
    const values = settleValues(found.definition, { given, earlier, folder: caller.workingFolder, rules });
    const intent = (draft.intent = {
      found,
      values,
      overrides: { ...previous.overrides, ...request.overrides },
      rules,
    });
    assertComplete({ ...intent, overrides: request.overrides ?? {} });
    return this.decideResume(intent, previous, draft);
  }

  private async decideResume(intent: Intent, resumed: ExecutionRecord, draft: Draft): Promise<Decision> {
    const { repository, workspace } = this.setting;
    const { definition, stored } = intent.found;
    const { instanceId, clock } = resumed.instance;
    const prepared = (draft.prepared = prepare(intent, resumed.workingFolder, clock));
    const { job, scope, workingFolder, files } = prepared;
    assertNotWorkspaceFiles(outputsOf(prepared), workspace);
    await assertAccepted(definition, prepared);
    const instanceFolder = workspace.instanceFolder(instanceId);
    const earlierSteps = repository.attempts(instanceId).flatMap((executionId) => repository.steps(executionId));
    const { checkResume } = await import('../instance/resume-check.ts');
    const { home } = definition;
    const resume = { job, home, parameters: scope.parameters, instanceFolder, workingFolder, earlierSteps };
    const verdict = await checkResume(resume);

    const notes = changedValues(resumed, intent);
    if (stored) notes.push(`The job is no longer at ${definition.file}, so its stored definition is used.`);
    if (differsFromStored(workspace, resumed.definition, definition)) {
      notes.push(`The job's definition has changed since execution ${resumed.executionId}.`);
    }
    const named = Object.keys(resumed.namedFiles).filter((path) => !files.some((file) => file.path === path));
    for (const path of await changedSince(resumed.namedFiles, namedPaths(named, workingFolder, instanceFolder))) {
      notes.push(`${path} has changed since execution ${resumed.executionId} last looked at it.`);
    }
    notes.push(...verdict.notes);
    return { action: 'resume', intent, prepared, resumed, earlierSteps, startOver: verdict.startOver, notes };
  }

  private async inputsChanged(completed: ExecutionRecord, { values }: Intent, prepared: Prepared): Promise<boolean> {
    const { files, workingFolder } = prepared;
    const instanceFolder = this.setting.workspace.instanceFolder(completed.instance.instanceId);
    const ledger = this.setting.workspace.outputLedger(completed.instance.jobKey);
    if (await inputsChanged(instanceFolder, files, ledger)) return true;
    const named = namedPaths(Object.values(valuesByName(values.parameters)), workingFolder, instanceFolder);
    const outputs = outputsOf(prepared);
    const inputs = named.filter((path) => !outputs.includes(path));
    return (await changedSince(completed.namedFiles, inputs)).length > 0;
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
      this.decideLaunch(intent, request, caller, draft),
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
    const files = (prepared?.files ?? []).map(({ step, direction: role, path }) => {
      const exists = fs.existsSync(path) || (/[*?{[]/.test(path) ? null : false);
      return { step, role, path: redaction.text(path), exists };
    });
    return {
      ...verdict,
      notes: redaction.data(verdict.notes),
      problems: intent?.values.problems ?? [],
      previous: previous ? history.execution(previous.executionId) : null,
      parameters: valuesByName(intent?.values.parameters ?? []),
      files,
    };
  }
}

export function folderOf({ workingFolder = '' }: LaunchRequest, caller: Caller): string {
  return resolve(caller.workingFolder, workingFolder);
}

function outputsOf({ files }: Prepared): string[] {
  return files.filter(({ direction }) => direction === 'output').map(({ path }) => path);
}

function whyRunAnew(completed: ExecutionRecord, intent: Intent): string {
  const properties = changedProperties(completed, intent);
  const what = properties.length > 0 ? 'A property' : 'An input';
  return [`${what} has changed since execution ${completed.executionId}, so this is a new run.`, ...properties].join(
    ' ',
  );
}

function isIdentified({ parameters }: ExecutionRecord): boolean {
  return parameters.some(({ identifying }) => identifying);
}

/** A message about a value may quote it. */
function redacted(thrown: unknown, { intent }: Draft): unknown {
  const error = explainFileError(thrown);
  const redaction = new Redaction(intent?.values.secrets ?? {});
  if (error instanceof Error) error.message = redaction.text(error.message);
  if (error instanceof StepwellError) error.place = redaction.data(error.place);
  return error;
}
