import fs from 'node:fs';
import { StepwellError } from '../errors.ts';
import type { Recorder, Runner } from '../runner/protocol.ts';
import { Redaction } from '../secrets.ts';
import { newSocketPath } from '../storage/sockets.ts';
import { wallClock } from '../wall-clock.ts';
import { attended } from './attended-runner.ts';
import { assertComplete, type Intent, prepare } from './preparation.ts';
import type { Caller } from './requests.ts';
import type { DryRunView } from './views.ts';
import type { Workspace } from './workspace.ts';

/** A dry run has no execution that could be stopped. */
const GIVE_UP_AFTER_MS = 120_000;

export interface DryRunOrder {
  intent: Intent;
  workingFolder: string;
  caller: Caller;
  rows: number;
}

/** Tries a job's chunk steps on their first rows, in a runner, and leaves nothing behind. */
export async function dryRun(order: DryRunOrder, workspace: Workspace, takeRunner: () => Runner): Promise<DryRunView> {
  const { intent, caller, rows } = order;
  const { definition } = intent.found;
  assertComplete(intent);
  const { scope, workingFolder, clock } = prepare(intent, order.workingFolder, wallClock());
  const notes: string[] = [];
  const ignore = (): number => 0;
  const recorder: Recorder = {
    jobStarted: ignore,
    stepStarted: ignore,
    stepProgressed: ignore,
    stepEnded: ignore,
    jobContextSaved: ignore,
    runJob: () => Promise.reject(new Error('A dry run runs no other job.')),
    noted: (text) => void notes.push(text),
  };
  const instanceFolder = workspace.newDryRunFolder();
  const assignment = {
    executionId: 0,
    instanceId: 0,
    stagingTag: 'dry-run',
    earlierSteps: [],
    restartAt: null,
    startOver: [],
    definition,
    scope,
    workingFolder,
    clock,
    instanceFolder,
    outputLedger: workspace.outputLedger(intent.found.key),
    environment: caller.environment,
    secrets: Object.keys(intent.values.secrets),
    runnerSocket: newSocketPath(workspace.sockets),
    dryRunRows: rows,
  };
  const runner = attended(takeRunner());
  let gaveUp = false;
  const timer = setTimeout(() => {
    gaveUp = true;
    runner.kill();
  }, GIVE_UP_AFTER_MS);
  const { trials, failures } = await runner.run(assignment, recorder, ignore);
  clearTimeout(timer);
  fs.rmSync(instanceFolder, { recursive: true, force: true });
  const redaction = new Redaction(intent.values.secrets);
  if (gaveUp) throw new StepwellError('dry-run-too-slow', 'The first rows took over two minutes. Run the job instead.');
  if (!trials) throw new StepwellError(failures[0].code, redaction.text(failures[0].message));
  const passed = trials.every(({ failure }) => !failure);
  return redaction.data({ jobName: definition.name, passed, steps: trials, notes });
}
