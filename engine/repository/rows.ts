import type { Activity, BatchStatus, Failure, StepExecution } from '../runtime/executions.ts';
import type { ExecutionDetails, ExecutionRecord, JobParameter } from './records.ts';
import type { Row, Value } from './store.ts';

// Records to table rows, and back.

const LONGEST_TEXT = 2500;

export function timeText(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString().replace('T', ' ').slice(0, -1);
}

function timeOf(text: Value): number | null {
  return text === null ? null : Date.parse(`${text}Z`);
}

function exitMessage(failures: Failure[]): string {
  return failures
    .map(({ exception, message }) => `${exception}: ${message}`)
    .join('\n')
    .slice(0, LONGEST_TEXT);
}

/** The form in which history's text is kept and looked for. */
export function searchable(text: string): string {
  return text.normalize().toLowerCase();
}

export function contextRow(json: string): Row {
  return json.length > LONGEST_TEXT
    ? { SHORT_CONTEXT: `${json.slice(0, LONGEST_TEXT - 4)} ...`, SERIALIZED_CONTEXT: json }
    : { SHORT_CONTEXT: json, SERIALIZED_CONTEXT: null };
}

export function parameterRow({ name, type, value, identifying }: JobParameter): Row {
  return { PARAMETER_NAME: name, PARAMETER_TYPE: type, PARAMETER_VALUE: value, IDENTIFYING: identifying ? 'Y' : 'N' };
}

export function parameterOf(row: Row): JobParameter {
  return {
    name: row.PARAMETER_NAME as string,
    value: row.PARAMETER_VALUE as string,
    type: row.PARAMETER_TYPE as string,
    identifying: row.IDENTIFYING === 'Y',
  };
}

/** The columns that change as an execution goes on, by table. */
export function executionRows(
  record: ExecutionRecord,
  stepFailures: Failure[],
): Record<'batch' | 'own' | 'search', Row> {
  const { executionId: _id, instance, parameters, status, exitStatus, ...rest } = record;
  const { createTime: _created, startTime, endTime, lastUpdated, ...details } = rest;
  const message = exitMessage([...stepFailures, ...details.failures]);
  const values = parameters.map(({ name, value }) => `${name}=${value}`);
  return {
    batch: {
      START_TIME: timeText(startTime),
      END_TIME: timeText(endTime),
      STATUS: status,
      EXIT_CODE: exitStatus ?? 'UNKNOWN',
      EXIT_MESSAGE: message,
      LAST_UPDATED: timeText(lastUpdated),
    },
    own: { DETAILS: JSON.stringify(details satisfies ExecutionDetails) },
    search: {
      STATUS: details.interrupted && status === 'FAILED' ? 'INTERRUPTED' : status,
      WORDS: searchable([instance.jobName, exitStatus, ...values, message, ...details.notes].join('\n')),
    },
  };
}

export function executionOf(row: Row, parameters: JobParameter[]): ExecutionRecord {
  return {
    ...(JSON.parse(row.DETAILS as string) as ExecutionDetails),
    executionId: row.JOB_EXECUTION_ID as number,
    instance: {
      instanceId: row.JOB_INSTANCE_ID as number,
      jobName: row.JOB_NAME as string,
      jobKey: row.JOB as string,
      clock: row.CLOCK as number,
      stagingTag: row.STAGING_TAG as string,
    },
    parameters,
    status: row.STATUS as BatchStatus,
    exitStatus: row.END_TIME === null ? null : (row.EXIT_CODE as string),
    createTime: timeOf(row.CREATE_TIME)!,
    startTime: timeOf(row.START_TIME),
    endTime: timeOf(row.END_TIME),
    lastUpdated: timeOf(row.LAST_UPDATED)!,
  };
}

/** A step's or a partition's columns in BATCH_STEP_EXECUTION. */
export function activityRow({ counts, ...activity }: Activity, failures: Failure[]): Row {
  return {
    CREATE_TIME: timeText(activity.startTime),
    START_TIME: timeText(activity.startTime),
    END_TIME: timeText(activity.endTime),
    STATUS: activity.status,
    COMMIT_COUNT: counts.commit,
    READ_COUNT: counts.read,
    FILTER_COUNT: counts.filter,
    WRITE_COUNT: counts.write,
    READ_SKIP_COUNT: counts.readSkip,
    WRITE_SKIP_COUNT: counts.writeSkip,
    PROCESS_SKIP_COUNT: counts.processSkip,
    ROLLBACK_COUNT: counts.rollback,
    EXIT_CODE: activity.exitStatus ?? 'EXECUTING',
    EXIT_MESSAGE: exitMessage(failures),
    LAST_UPDATED: timeText(activity.endTime ?? Date.now()),
  };
}

export function stepDetailsRow(step: StepExecution): Row {
  const { stepExecutionId: _id, name: _name, status: _status, counts: _counts, ...rest } = step;
  const { exitStatus: _exit, startTime: _start, endTime: _end, executionContext: _context, ...details } = rest;
  return { DETAILS: JSON.stringify(details) };
}

export function stepOf(row: Row): StepExecution {
  return {
    stepExecutionId: row.STEP_EXECUTION_ID,
    name: row.STEP_NAME,
    status: row.STATUS,
    exitStatus: row.END_TIME === null ? null : row.EXIT_CODE,
    startTime: timeOf(row.START_TIME),
    endTime: timeOf(row.END_TIME),
    counts: {
      read: row.READ_COUNT,
      write: row.WRITE_COUNT,
      filter: row.FILTER_COUNT,
      commit: row.COMMIT_COUNT,
      rollback: row.ROLLBACK_COUNT,
      readSkip: row.READ_SKIP_COUNT,
      processSkip: row.PROCESS_SKIP_COUNT,
      writeSkip: row.WRITE_SKIP_COUNT,
    },
    executionContext: row.SERIALIZED_CONTEXT ?? row.SHORT_CONTEXT,
    ...JSON.parse(row.DETAILS as string),
  };
}
