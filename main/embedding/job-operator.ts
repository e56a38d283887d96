import type { FinishedStep } from '../../engine/artifacts/interfaces.ts';
import type { ExecutionView } from '../../engine/operator/views.ts';
import type { BatchStatus } from '../../engine/runtime/executions.ts';
import { Embedded } from './embedded.ts';
import {
  JobExecutionAlreadyCompleteException,
  JobExecutionIsRunningException,
  JobExecutionNotMostRecentException,
  JobExecutionNotRunningException,
  JobRestartException,
  JobStartException,
  NoSuchJobException,
  NoSuchJobInstanceException,
} from './exceptions.ts';
import { parameterTexts } from './parameters.ts';

export interface JobInstance {
  instanceId: number;
  jobName: string;
}

/** Stepwell's own record of an execution, with Jakarta's names and its times as dates. */
export interface JobExecution extends Omit<ExecutionView, 'createTime' | 'startTime' | 'endTime' | 'lastUpdated'> {
  batchStatus: BatchStatus;
  jobParameters: Record<string, string>;
  createTime: Date;
  startTime: Date | null;
  endTime: Date | null;
  lastUpdatedTime: Date;
}

export type StepExecution = FinishedStep;

type Parameters = Record<string, string | number | boolean>;

function dateOf(time: number | null): Date | null {
  return time === null ? null : new Date(time);
}

function jobExecutionOf({ lastUpdated, ...view }: ExecutionView): JobExecution {
  return {
    ...view,
    batchStatus: view.status,
    jobParameters: view.parameters,
    createTime: new Date(view.createTime),
    startTime: dateOf(view.startTime),
    endTime: dateOf(view.endTime),
    lastUpdatedTime: new Date(lastUpdated),
  };
}

const rules = 'jakarta';
const UNKNOWN_JOB = { 'no-such-job': NoSuchJobException };

/** Jakarta Batch's JobOperator, with its rules and exceptions. Every method is asynchronous. */
export class JobOperator extends Embedded {
  /** Always makes a new instance, and gives the execution's id without waiting. `job` is a file or a library name. */
  async start(job: string, parameters: Parameters = {}): Promise<number> {
    const request = { job, parameters: parameterTexts(parameters, String), rules } as const;
    return (await this.call('launch', request, { otherwise: JobStartException })).executionId;
  }

  /** A JSL job gets only these parameters; a Spring job gets them over its earlier ones. */
  async restart(executionId: number, parameters: Parameters = {}): Promise<number> {
    const restarted = await this.call(
      'restart',
      { executionId, parameters: parameterTexts(parameters, String), rules },
      {
        'not-most-recent': JobExecutionNotMostRecentException,
        'already-complete': JobExecutionAlreadyCompleteException,
        otherwise: JobRestartException,
      },
    );
    return restarted.executionId;
  }

  /** Does not wait. `force` ends a job that will not stop by itself. */
  async stop(executionId: number, { force = false }: { force?: boolean } = {}): Promise<void> {
    await this.call('stop', { executionId, force }, { 'not-running': JobExecutionNotRunningException });
  }

  async abandon(executionId: number): Promise<void> {
    await this.call('abandon', { executionId, rules }, { 'still-running': JobExecutionIsRunningException });
  }

  getJobNames(): Promise<string[]> {
    return this.call('jobNames', {});
  }

  async getJobInstanceCount(jobName: string): Promise<number> {
    return (await this.call('instances', { jobName, offset: 0, limit: 0 }, UNKNOWN_JOB)).total;
  }

  /** Newest first, from 0. */
  async getJobInstances(jobName: string, start: number, count: number): Promise<JobInstance[]> {
    const { instanceIds } = await this.call('instances', { jobName, offset: start, limit: count }, UNKNOWN_JOB);
    return instanceIds.map((instanceId) => ({ instanceId, jobName }));
  }

  async getRunningExecutions(jobName: string): Promise<number[]> {
    await this.getJobInstanceCount(jobName);
    const running = await this.call('running', {});
    return running.filter((view) => view.jobName === jobName).map(({ executionId }) => executionId);
  }

  /** Without secrets, which are never stored. */
  async getParameters(executionId: number): Promise<Record<string, string>> {
    return (await this.call('show', { executionId })).parameters;
  }

  async getJobInstance(executionId: number): Promise<JobInstance> {
    const { instanceId, jobName } = await this.call('show', { executionId });
    return { instanceId, jobName };
  }

  /** Oldest first. */
  async getJobExecutions({ instanceId }: Pick<JobInstance, 'instanceId'>): Promise<JobExecution[]> {
    const views = await this.call('attempts', { instanceId }, { 'no-such-instance': NoSuchJobInstanceException });
    return views.map(jobExecutionOf);
  }

  async getJobExecution(executionId: number): Promise<JobExecution> {
    return jobExecutionOf(await this.call('show', { executionId }));
  }

  /** The steps that started in this execution, in that order. */
  async getStepExecutions(executionId: number): Promise<StepExecution[]> {
    const { steps } = await this.call('show', { executionId });
    const data = await this.call('stepData', { executionId });
    const { decodeValue } = await import('../../engine/instance/stored-value.ts');
    return steps.map((step, index) => ({
      stepName: step.name,
      stepExecutionId: step.stepExecutionId,
      batchStatus: step.status,
      exitStatus: step.exitStatus,
      startTime: new Date(step.startTime),
      endTime: dateOf(step.endTime),
      metrics: step.counts,
      account: step.account,
      persistentUserData: decodeValue(data[index].persistentUserData),
    }));
  }
}
