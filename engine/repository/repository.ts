import { randomBytes } from 'node:crypto';
import { emptyTally, type StepExecution } from '../runtime/executions.ts';
import { parameterKey } from './job-key.ts';
import type { ExecutionDetails, ExecutionRecord, InstanceRecord, JobParameter } from './records.ts';
import {
  activityRow,
  contextRow,
  executionOf,
  executionRows,
  parameterOf,
  parameterRow,
  stepDetailsRow,
  stepOf,
  timeText,
} from './rows.ts';
import type { Change, Store } from './store.ts';

type Sequence = 'BATCH_JOB_INSTANCE_SEQ' | 'BATCH_JOB_EXECUTION_SEQ' | 'BATCH_STEP_EXECUTION_SEQ';

export interface NewExecution {
  /** An instance that exists, or the job of a new one. */
  instance: InstanceRecord | Pick<InstanceRecord, 'jobName' | 'jobKey' | 'clock'>;
  requestId: string;
  parameters: JobParameter[];
  details: ExecutionDetails;
}

const EXECUTION = `SELECT * FROM BATCH_JOB_EXECUTION JOIN STEPWELL_EXECUTION USING (JOB_EXECUTION_ID)
  JOIN BATCH_JOB_INSTANCE USING (JOB_INSTANCE_ID) JOIN STEPWELL_INSTANCE USING (JOB_INSTANCE_ID)
  WHERE JOB_EXECUTION_ID = ?`;
const PARAMETERS = 'SELECT * FROM BATCH_JOB_EXECUTION_PARAMS WHERE JOB_EXECUTION_ID = ? ORDER BY ROWID';
const STEPS = `SELECT * FROM BATCH_STEP_EXECUTION JOIN STEPWELL_STEP USING (STEP_EXECUTION_ID)
  JOIN BATCH_STEP_EXECUTION_CONTEXT USING (STEP_EXECUTION_ID) WHERE JOB_EXECUTION_ID = ? ORDER BY STEP_EXECUTION_ID`;

/** Instances, executions and steps. Each change is atomic, and durable when it returns. Ids are never used twice. */
export class Repository {
  constructor(readonly store: Store) {}

  execution(executionId: number): ExecutionRecord | undefined {
    const [row] = this.store.all(EXECUTION, executionId);
    return row && executionOf(row, this.store.all(PARAMETERS, executionId).map(parameterOf));
  }

  steps(executionId: number): StepExecution[] {
    return this.store.all(STEPS, executionId).map(stepOf);
  }

  /** An instance's execution ids, oldest first. */
  attempts(instanceId: number): number[] {
    const sql = 'SELECT JOB_EXECUTION_ID FROM BATCH_JOB_EXECUTION WHERE JOB_INSTANCE_ID = ? ORDER BY 1';
    return this.store.column(sql, instanceId);
  }

  unended(): number[] {
    return this.store.column('SELECT JOB_EXECUTION_ID FROM BATCH_JOB_EXECUTION WHERE END_TIME IS NULL');
  }

  madeBy(requestId: string): number | undefined {
    return this.store.column<number>(
      'SELECT JOB_EXECUTION_ID FROM STEPWELL_EXECUTION WHERE REQUEST_ID = ?',
      requestId,
    )[0];
  }

  /** The newest execution of any instance whose latest attempt had these identifying parameters. */
  latestWith(jobKey: string, parameters: JobParameter[]): ExecutionRecord | undefined {
    const sql = `SELECT max(JOB_EXECUTION_ID) FROM STEPWELL_INSTANCE JOIN BATCH_JOB_EXECUTION USING (JOB_INSTANCE_ID)
      WHERE JOB = ? AND PARAMETER_KEY = ?`;
    const [executionId] = this.store.column<number | null>(sql, jobKey, parameterKey(parameters));
    return executionId === null ? undefined : this.execution(executionId);
  }

  /** The latest attempt of a job's newest instance. */
  latestOf(jobKey: string): ExecutionRecord | undefined {
    const [instanceId] = this.store.column<number | null>(
      'SELECT max(JOB_INSTANCE_ID) FROM STEPWELL_INSTANCE WHERE JOB = ?',
      jobKey,
    );
    return instanceId === null ? undefined : this.execution(this.attempts(instanceId).at(-1)!);
  }

  createExecution({ instance: given, requestId, parameters, details }: NewExecution): ExecutionRecord {
    const changes: Change[] = [];
    const now = Date.now();
    const instance = 'instanceId' in given ? given : this.newInstance(given, parameters, changes);
    const record: ExecutionRecord = {
      ...details,
      executionId: this.takeIds('BATCH_JOB_EXECUTION_SEQ', changes),
      instance,
      parameters,
      status: 'STARTING',
      exitStatus: null,
      createTime: now,
      startTime: null,
      endTime: null,
      lastUpdated: now,
    };
    const ofInstance = { JOB_INSTANCE_ID: instance.instanceId };
    const id = { JOB_EXECUTION_ID: record.executionId };
    const job = { JOB: instance.jobKey, JOB_NAME: instance.jobName };
    const latest = { LATEST_ATTEMPT: record.executionId };
    const { batch, own, search } = executionRows(record, []);
    const context = instance === given ? this.latestJobContext(instance.instanceId) : '{}';
    this.store.commit([
      ...changes,
      { update: 'STEPWELL_INSTANCE', where: ofInstance, set: { PARAMETER_KEY: parameterKey(parameters) } },
      { insert: 'BATCH_JOB_EXECUTION', row: { ...id, ...ofInstance, CREATE_TIME: timeText(now), ...batch } },
      { insert: 'BATCH_JOB_EXECUTION_CONTEXT', row: { ...id, ...contextRow(context) } },
      ...parameters.map((one) => ({ insert: 'BATCH_JOB_EXECUTION_PARAMS', row: { ...id, ...parameterRow(one) } })),
      { insert: 'STEPWELL_EXECUTION', row: { ...id, REQUEST_ID: requestId, ...own } },
      { insert: 'STEPWELL_SEARCH', row: { ...id, ...job, ...latest, CREATED: now, ...search } },
      {
        update: 'STEPWELL_SEARCH',
        where: { LATEST_ATTEMPT: this.attempts(instance.instanceId).at(-1) ?? 0 },
        set: latest,
      },
    ]);
    return record;
  }

  /** `changed` are those of the execution's `steps` that are saved with it. */
  saveExecution(record: ExecutionRecord, steps: StepExecution[], changed: StepExecution[] = []): void {
    const where = { JOB_EXECUTION_ID: record.executionId };
    const stepFailures = steps.flatMap((step) => step.failures);
    const { batch, own, search } = executionRows(record, stepFailures);
    this.store.commit([
      { update: 'BATCH_JOB_EXECUTION', where, set: batch },
      { update: 'STEPWELL_EXECUTION', where, set: own },
      { update: 'STEPWELL_SEARCH', where, set: search },
      ...changed.flatMap(stepChanges),
    ]);
  }

  saveJobContext(executionId: number, json: string): void {
    const where = { JOB_EXECUTION_ID: executionId };
    this.store.commit([{ update: 'BATCH_JOB_EXECUTION_CONTEXT', where, set: contextRow(json) }]);
  }

  createStep(executionId: number, name: string, startTime: number): StepExecution {
    const changes: Change[] = [];
    const step: StepExecution = {
      stepExecutionId: this.takeIds('BATCH_STEP_EXECUTION_SEQ', changes),
      name,
      status: 'STARTED',
      exitStatus: null,
      startTime,
      endTime: null,
      ...emptyTally(),
      partitions: [],
      failures: [],
      executionContext: '{}',
      persistentUserData: null,
    };
    const id = { STEP_EXECUTION_ID: step.stepExecutionId };
    const place = { STEP_NAME: name, JOB_EXECUTION_ID: executionId };
    this.store.commit([
      ...changes,
      { insert: 'BATCH_STEP_EXECUTION', row: { ...id, ...place, ...activityRow(step, []) } },
      { insert: 'BATCH_STEP_EXECUTION_CONTEXT', row: { ...id, ...contextRow(step.executionContext) } },
      { insert: 'STEPWELL_STEP', row: { ...id, ...stepDetailsRow(step) } },
    ]);
    return step;
  }

  saveStep(step: StepExecution): void {
    this.store.commit(stepChanges(step));
  }

  /** Spring gives each partition a step execution of its own. These rows are for its users' queries alone. */
  addPartitionRows(executionId: number, step: StepExecution): void {
    const partitions = step.partitions.filter(({ name }) => name !== undefined);
    const changes: Change[] = [];
    const first = this.takeIds('BATCH_STEP_EXECUTION_SEQ', changes, partitions.length);
    for (const [offset, partition] of partitions.entries()) {
      const id = { STEP_EXECUTION_ID: first + offset };
      const place = { STEP_NAME: partition.name!, JOB_EXECUTION_ID: executionId };
      changes.push(
        { insert: 'BATCH_STEP_EXECUTION', row: { ...id, ...place, ...activityRow(partition, []) } },
        { insert: 'BATCH_STEP_EXECUTION_CONTEXT', row: { ...id, ...contextRow('{}') } },
      );
    }
    this.store.commit(changes);
  }

  /** With all of their executions. */
  deleteInstances(instanceIds: number[]): void {
    this.store.commit(instanceIds.map((id) => ({ delete: 'BATCH_JOB_INSTANCE', where: { JOB_INSTANCE_ID: id } })));
  }

  private newInstance(
    { jobName, jobKey, clock }: NewExecution['instance'],
    parameters: JobParameter[],
    changes: Change[],
  ): InstanceRecord {
    const instanceId = this.takeIds('BATCH_JOB_INSTANCE_SEQ', changes);
    const stagingTag = `${randomBytes(4).toString('hex')}-${instanceId}`;
    const key = parameterKey(parameters);
    // Name and key are unique in Spring's table, while here the same values may well run again.
    const repeat = 'SELECT 1 FROM BATCH_JOB_INSTANCE WHERE JOB_NAME = ? AND JOB_KEY = ?';
    const uniqueKey =
      this.store.all(repeat, jobName, key).length > 0 ? parameterKey(parameters, `#${instanceId}`) : key;
    const id = { JOB_INSTANCE_ID: instanceId };
    const own = { JOB: jobKey, PARAMETER_KEY: key, CLOCK: clock, STAGING_TAG: stagingTag };
    changes.push(
      { insert: 'BATCH_JOB_INSTANCE', row: { ...id, JOB_NAME: jobName, JOB_KEY: uniqueKey } },
      { insert: 'STEPWELL_INSTANCE', row: { ...id, ...own } },
    );
    return { instanceId, jobName, jobKey, clock, stagingTag };
  }

  private latestJobContext(instanceId: number): string {
    const sql = `SELECT coalesce(SERIALIZED_CONTEXT, SHORT_CONTEXT) FROM BATCH_JOB_EXECUTION_CONTEXT
      WHERE JOB_EXECUTION_ID = ?`;
    return this.store.column<string>(sql, this.attempts(instanceId).at(-1)!)[0];
  }

  /** Gives the first of `count` new ids, and adds their taking to `changes`. */
  private takeIds(sequence: Sequence, changes: Change[], count = 1): number {
    const [last] = this.store.column<number>(`SELECT ID FROM ${sequence}`);
    changes.push({ update: sequence, where: {}, set: { ID: last + count } });
    return last + 1;
  }
}

function stepChanges(step: StepExecution): Change[] {
  const where = { STEP_EXECUTION_ID: step.stepExecutionId };
  return [
    { update: 'BATCH_STEP_EXECUTION', where, set: activityRow(step, step.failures) },
    { update: 'BATCH_STEP_EXECUTION_CONTEXT', where, set: contextRow(step.executionContext) },
    { update: 'STEPWELL_STEP', where, set: stepDetailsRow(step) },
  ];
}
