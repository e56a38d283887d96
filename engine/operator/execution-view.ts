import type { ExecutionRecord } from '../repository/records.ts';
import type { BatchStatus, StepExecution } from '../runtime/executions.ts';
import { valuesByName } from './parameter-values.ts';
import type { ExecutionView } from './views.ts';

/** Whether an instance whose latest attempt this is can be restarted. */
export function canResume({ status, restartable }: { status: BatchStatus; restartable: boolean | 0 | 1 }): boolean {
  return Boolean(restartable) && (status === 'FAILED' || status === 'STOPPED');
}

export function viewOf(record: ExecutionRecord, steps: StepExecution[], isLatest: boolean): ExecutionView {
  return {
    executionId: record.executionId,
    instanceId: record.instance.instanceId,
    jobName: record.instance.jobName,
    status: record.status,
    exitStatus: record.exitStatus,
    interrupted: record.interrupted && record.status === 'FAILED',
    parameters: valuesByName(record.parameters),
    secrets: record.secrets,
    overrides: record.overrides,
    failures: [...steps.flatMap((step) => step.failures), ...record.failures],
    steps: steps.map(({ persistentUserData: _data, executionContext: _context, ...step }) => step),
    notes: [...record.notes],
    dialect: record.dialect,
    job: record.job,
    jobKey: record.instance.jobKey,
    workingFolder: record.workingFolder,
    attempt: record.attempt,
    resumable: isLatest && canResume(record),
    createTime: record.createTime,
    startTime: record.startTime,
    endTime: record.endTime,
    lastUpdated: record.lastUpdated,
  };
}
