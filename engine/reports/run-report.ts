import { countRejects, streamRejects } from '../instance/rejects.ts';
import type { History } from '../operator/history.ts';
import type { ExecutionView, StepView } from '../operator/views.ts';
import type { Reject } from '../runtime/executions.ts';
import type { Attempt, AttemptStep, ReportFile, RunReport, StepAccount } from './model.ts';
import { ReasonCount } from './reasons.ts';
import { accountOf, jobAccountOf, latestSteps, outcomeOf, spanOf, timeOf } from './attempts.ts';
import { readThroughput, rowsRead } from './throughput.ts';

function attemptStep(step: StepView, { interrupted }: ExecutionView, attemptEnd: number): AttemptStep {
  const { name, status, exitStatus, startTime, endTime, counts, partitions, account } = step;
  return {
    name,
    status,
    exitStatus,
    outcome: outcomeOf(status, interrupted, account.rejected),
    startTime,
    endTime: Math.max(startTime, endTime ?? attemptEnd),
    counts,
    partitions: partitions.length,
  };
}

function attemptOf(history: History, attempts: ExecutionView[], index: number): Attempt {
  const execution = attempts[index];
  const span = spanOf(execution, accountOf(attempts.slice(0, index + 1)));
  const steps = execution.steps.map((step) => attemptStep(step, execution, span.endTime));
  const first = { time: steps[0]?.startTime ?? span.startTime, rows: 0 };
  const last = { time: steps.reduce((end, step) => Math.max(end, step.endTime), first.time), rows: rowsRead(steps) };
  // Rows that a crash took back are left out, as they are from the counts.
  const between = readThroughput(history.instanceFolder(execution.executionId), execution.executionId).filter(
    ({ time, rows }) => time > first.time && time < last.time && rows <= last.rows,
  );
  return {
    attempt: execution.attempt,
    executionId: execution.executionId,
    ...span,
    failures: execution.failures.map(({ step, message, raw }) => ({ step, message, raw })),
    notes: execution.notes,
    steps,
    throughput: [first, ...between, last],
  };
}

function stepAccounts(executions: ExecutionView[], attempts: Attempt[]): StepAccount[] {
  const started = attempts.flatMap(({ steps }) => steps);
  return latestSteps(executions).map(({ name, account, passedOver }) => {
    const own = started.filter((step) => step.name === name);
    return { name, outcome: own.at(-1)!.outcome, account, passedOver, workTime: timeOf(own) };
  });
}

function reportFiles(history: History, executionId: number): ReportFile[] {
  return history.files(executionId).map(({ step, role, path, size, checksum, rows }) => {
    const crc32 = checksum?.toString(16).padStart(8, '0') ?? null;
    return { step, role, path, size, crc32, rows: rows ?? null };
  });
}

/** The rejects committed by now, however many a live run adds while they are read. */
function rejectsSoFar(instanceFolder: string): () => AsyncIterable<Reject> {
  const total = countRejects(instanceFolder);
  return async function* () {
    let given = 0;
    for await (const reject of streamRejects(instanceFolder)) {
      if (given++ === total) return;
      yield reject;
    }
  };
}

/** The report on the whole instance that an execution belongs to. */
export async function runReport(history: History, executionId: number): Promise<RunReport> {
  const executions = history.attempts(history.execution(executionId).instanceId);
  const last = executions.at(-1)!;
  const attempts = executions.map((_, index) => attemptOf(history, executions, index));
  const { account, grouped } = jobAccountOf(history, executions);
  const files = reportFiles(history, last.executionId);
  const rejects = rejectsSoFar(history.instanceFolder(last.executionId));
  const count = new ReasonCount();
  for await (const reject of rejects()) count.add(reject);
  return {
    kind: 'run',
    madeTime: Date.now(),
    jobName: last.jobName,
    executionId: last.executionId,
    instanceId: last.instanceId,
    ...spanOf(last, account),
    startTime: attempts[0].startTime,
    workTime: timeOf(attempts),
    failures: attempts.at(-1)!.failures,
    parameters: last.parameters,
    defaults: history.defaults(last.executionId),
    overrides: last.overrides,
    secrets: last.secrets,
    account,
    grouped,
    steps: stepAccounts(executions, attempts),
    attempts,
    files,
    reasons: count.reasons(),
    rejects,
  };
}
