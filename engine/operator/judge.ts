import { inputsChanged } from '../instance/files.ts';
import type { Library } from '../library/library.ts';
import type { ExecutionRecord } from '../repository/records.ts';
import type { Repository } from '../repository/repository.ts';
import type { StepExecution } from '../runtime/executions.ts';
import { wallClock } from '../wall-clock.ts';
import { assertCompletedStepsStand } from './completed-steps.ts';
import type { History } from './history.ts';
import { findJob, findJobAgain } from './job-lookup.ts';
import { assertAccepted, incremented } from './launch-beans.ts';
import { type Action, actionFor, assertRestartable, isIdentified } from './launch-rules.ts';
import { changedSince, namedPaths } from './named-files.ts';
import { settleValues, valuesByName } from './parameter-values.ts';
import {
  assertComplete,
  changedProperties,
  changedValues,
  type Intent,
  prepare,
  type Prepared,
} from './preparation.ts';
import { type Caller, folderOf, type LaunchRequest, type RestartRequest } from './requests.ts';
import { differsFromStored } from './stored-definitions.ts';
import { assertNotWorkspaceFiles } from './targets.ts';
import type { Workspace } from './workspace.ts';

export interface JudgeSetting {
  repository: Repository;
  workspace: Workspace;
  library: Library;
  history: History;
}

/** What is known of a launch so far. It is filled in step by step, so that a refused one can still be shown. */
export interface Draft {
  intent?: Intent;
  previous?: ExecutionRecord;
  prepared?: Prepared;
}

export interface Decision {
  action: Action;
  intent: Intent;
  prepared: Prepared;
  /** The attempt that this one follows, if it resumes. */
  resumed?: ExecutionRecord;
  earlierSteps: StepExecution[];
  startOver: string[];
  notes: string[];
}

/** Works out whether a request starts, repeats or resumes an instance, or throws a Refusal. It changes nothing. */
export class Judge {
  constructor(private readonly setting: JudgeSetting) {}

  /** The job as a launch would find it and the values that it would be given. They may be incomplete. */
  intentToLaunch(request: LaunchRequest, caller: Caller): Intent {
    const { parameters: given = {}, overrides = {}, rules = 'stepwell' } = request;
    const folder = folderOf(request, caller);
    const found = findJob(request.job, folder, this.setting.library);
    return { found, values: settleValues(found.definition, { given, folder, rules }), overrides, rules };
  }

  async launch(asked: Intent, request: LaunchRequest, caller: Caller, draft: Draft): Promise<Decision> {
    const last = (): ExecutionRecord | undefined => this.setting.repository.latestOf(asked.found.key);
    draft.intent = asked;
    const intent = (draft.intent = await incremented(asked, {
      last,
      again: request.again ?? false,
      folder: folderOf(request, caller),
    }));
    const { found, values, rules } = intent;
    const previous = (draft.previous = this.setting.repository.latestWith(found.key, values.parameters));
    const launchCase = { previous, rules, again: request.again ?? false, parameters: values.parameters };
    // Rule G3: Spring looks at the instance before it judges the parameters.
    if (rules === 'spring') await actionFor(launchCase);
    assertComplete(intent);
    const prepared = (draft.prepared = prepare(intent, folderOf(request, caller), wallClock()));
    const action = await actionFor(
      launchCase,
      async (completed) =>
        changedProperties(completed, intent).length > 0 || this.inputsChanged(completed, intent, prepared),
    );
    if (action === 'resume') return this.resume(intent, previous!, draft);
    assertNotWorkspaceFiles(outputsOf(prepared), this.setting.workspace);
    await assertAccepted(found.definition, prepared);
    const changed = action === 'repeat' && !request.again && previous?.status === 'COMPLETED' && isIdentified(previous);
    const notes = changed ? [whyRunAnew(previous, intent)] : [];
    return { action, intent, prepared, earlierSteps: [], startOver: [], notes };
  }

  async restart(request: RestartRequest, caller: Caller, draft: Draft): Promise<Decision> {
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
    return this.resume(intent, previous, draft);
  }

  private async resume(intent: Intent, resumed: ExecutionRecord, draft: Draft): Promise<Decision> {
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
    if (intent.rules === 'stepwell') assertCompletedStepsStand(resumed, earlierSteps, definition, prepared);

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
}

export function outputsOf({ files }: Prepared): string[] {
  return files.filter(({ direction }) => direction === 'output').map(({ path }) => path);
}

function whyRunAnew(completed: ExecutionRecord, intent: Intent): string {
  const properties = changedProperties(completed, intent);
  const what = properties.length > 0 ? 'A property' : 'An input';
  return [`${what} has changed since execution ${completed.executionId}, so this is a new run.`, ...properties].join(
    ' ',
  );
}
