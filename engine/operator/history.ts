import { allSteps } from '../definition/model.ts';
import { findParameters } from '../definition/parameters.ts';
import { readJob } from '../definition/resolve.ts';
import { Refusal, StepwellError } from '../errors.ts';
import { filesOf, type UsedFile } from '../instance/files.ts';
import { countRejects, streamRejects } from '../instance/rejects.ts';
import { type RowSource, rowSourcesOf } from '../instance/row-sources.ts';
import type { Library } from '../library/library.ts';
import { parametersOf } from '../library/parameters.ts';
import { findExecutions, findInstances, jobNames, type Page } from '../repository/queries.ts';
import type { ExecutionRecord } from '../repository/records.ts';
import type { Repository } from '../repository/repository.ts';
import type { Reject, StepExecution } from '../runtime/executions.ts';
import { viewOf } from './execution-view.ts';
import { definitionAsRun } from './job-lookup.ts';
import type { HistoryFilter, LogRange, RejectRange } from './requests.ts';
import { readLog } from './run-log.ts';
import type { Runs } from './runs.ts';
import type { DefinitionView, ExecutionView, HistoryPage, LogPage, RejectPage } from './views.ts';
import type { Workspace } from './workspace.ts';

export type StepData = Pick<StepExecution, 'stepExecutionId' | 'executionContext' | 'persistentUserData'>;

/** Answers questions about executions, live or past. It changes nothing. */
export class History {
  constructor(
    private readonly repository: Repository,
    private readonly workspace: Workspace,
    private readonly library: Library,
    private readonly runs: Runs,
  ) {}

  record(executionId: number): ExecutionRecord {
    const record = this.repository.execution(executionId);
    if (record) return record;
    throw new Refusal('no-such-execution', `There is no execution ${executionId}. "stepwell history" lists them.`);
  }

  execution(executionId: number): ExecutionView {
    const live = this.runs.find(executionId);
    if (live) return live.view();
    const record = this.record(executionId);
    const isLatest = this.repository.attempts(record.instance.instanceId).at(-1) === executionId;
    return viewOf(record, this.repository.steps(executionId), isLatest);
  }

  running(): ExecutionView[] {
    return this.repository.unended().map((executionId) => this.execution(executionId));
  }

  search({ job, jobKey, offset = 0, limit = 50, ...criteria }: HistoryFilter): HistoryPage {
    const byName = job === undefined ? undefined : { name: job, key: this.libraryKey(job) };
    const filter = { ...criteria, job: jobKey === undefined ? byName : { key: jobKey } };
    const { ids, total } = findExecutions(this.repository.store, filter, { offset, limit });
    return { executions: ids.map((executionId) => this.execution(executionId)), total };
  }

  /** The key of the one job that the library knows by this name, unless that is the job's own name anyway. */
  libraryKey(name: string): string | undefined {
    try {
      const found = this.library.find(name);
      return found?.jobName === name ? undefined : found?.key;
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  /** Oldest first. */
  attempts(instanceId: number): ExecutionView[] {
    const ids = this.repository.attempts(instanceId);
    if (ids.length === 0) throw new Refusal('no-such-instance', `There is no job instance ${instanceId}.`);
    return ids.map((executionId) => this.execution(executionId));
  }

  jobNames(): string[] {
    return jobNames(this.repository.store);
  }

  instances(jobName: string, page: Page): { instanceIds: number[]; total: number } {
    const found = findInstances(this.repository.store, jobName, page);
    if (found.total === 0) throw new Refusal('no-such-job', `No job named "${jobName}" has run in this workspace.`);
    return found;
  }

  stepData(executionId: number): StepData[] {
    return this.repository
      .steps(this.record(executionId).executionId)
      .map(({ stepExecutionId, executionContext, persistentUserData }) => {
        return { stepExecutionId, executionContext, persistentUserData };
      });
  }

  log(executionId: number, range: LogRange): LogPage {
    return readLog(this.workspace.logFile(this.record(executionId).executionId), range);
  }

  instanceFolder(executionId: number): string {
    return this.workspace.instanceFolder(this.record(executionId).instance.instanceId);
  }

  async rejects(executionId: number, { step, offset = 0, limit = 100 }: RejectRange): Promise<RejectPage> {
    const folder = this.instanceFolder(executionId);
    const rejects: Reject[] = [];
    for await (const reject of streamRejects(folder, { step, offset })) {
      if (rejects.length === limit) break;
      rejects.push(reject);
    }
    return { rejects, total: countRejects(folder, step) };
  }

  files(executionId: number): UsedFile[] {
    return filesOf(this.instanceFolder(executionId));
  }

  rowSources(executionId: number): RowSource[] {
    return rowSourcesOf(this.instanceFolder(executionId));
  }

  /** The values that the job's XML gave to the parameters that an execution was not given. Never a secret's. */
  defaults(executionId: number): Record<string, string> {
    const record = this.record(executionId);
    const given = new Set([...record.parameters.map(({ name }) => name), ...record.secrets]);
    try {
      const definition = definitionAsRun(record, this.workspace);
      // `stepwell.json` may have changed since, and the defaults that it gave then are among the run's parameters.
      const secrets = new Set(parametersOf(definition).flatMap(({ name, secret }) => (secret ? name : [])));
      return Object.fromEntries(
        findParameters(definition).flatMap(({ name, default: value }) =>
          value === undefined || given.has(name) || secrets.has(name) ? [] : [[name, value]],
        ),
      );
    } catch (error) {
      // A run stays reportable when its job can no longer be read.
      if (error instanceof StepwellError) return {};
      throw error;
    }
  }

  definition(executionId: number): DefinitionView {
    const definition = definitionAsRun(this.record(executionId), this.workspace);
    const steps = allSteps(readJob(definition, null).job).map(({ id }) => id);
    return { file: definition.file, sources: definition.sources, steps };
  }
}
