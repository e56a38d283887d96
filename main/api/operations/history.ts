import * as z from 'zod/mini';
import type {
  DefinitionView,
  ExecutionView,
  HistoryPage,
  LogPage,
  RejectPage,
} from '../../../engine/operator/views.ts';
import { operation } from '../operation.ts';
import { count, historyFilter, id, ofExecution } from './fields.ts';

const LARGEST_REJECT_PAGE = 10_000;

export const history = {
  show: operation(ofExecution, ({ executionId }, { operator }): ExecutionView =>
    operator.history.execution(executionId),
  ),
  /** Fifty executions unless `limit` says otherwise. */
  history: operation(historyFilter, (filter, { operator }): HistoryPage => operator.history.search(filter)),
  /** An instance's executions, oldest first. */
  attempts: operation(z.object({ instanceId: id }), ({ instanceId }, { operator }): ExecutionView[] =>
    operator.history.attempts(instanceId),
  ),
  running: operation(z.object({}), (_, { operator }): ExecutionView[] => operator.history.running()),
  /** Of every job that was ever started. */
  jobNames: operation(z.object({}), (_, { operator }): string[] => operator.history.jobNames()),
  /** A job's instances, newest first. */
  instances: operation(
    z.object({ jobName: z.string(), offset: count, limit: count }),
    ({ jobName, ...range }, { operator }): { instanceIds: number[]; total: number } =>
      operator.history.instances(jobName, range),
  ),
  /** Each step execution's saved context and persistent user data. */
  stepData: operation(ofExecution, ({ executionId }, { operator }) => operator.history.stepData(executionId)),
  log: operation(
    z.object({ executionId: id, from: z.optional(count), before: z.optional(count) }),
    ({ executionId, ...range }, { operator }): LogPage => operator.history.log(executionId, range),
  ),
  /** Of the execution's whole instance. */
  rejects: operation(
    z.object({
      executionId: id,
      step: z.optional(z.string()),
      offset: z.optional(count),
      limit: z.optional(count.check(z.lte(LARGEST_REJECT_PAGE))),
    }),
    ({ executionId, ...range }, { operator }): Promise<RejectPage> => operator.history.rejects(executionId, range),
  ),
  /** What the execution's instance read and wrote. */
  files: operation(ofExecution, ({ executionId }, { operator }) => operator.history.files(executionId)),
  /** For each step of the execution's instance. */
  rowSources: operation(ofExecution, ({ executionId }, { operator }) => operator.history.rowSources(executionId)),
  definition: operation(ofExecution, ({ executionId }, { operator }): DefinitionView =>
    operator.history.definition(executionId),
  ),
};
