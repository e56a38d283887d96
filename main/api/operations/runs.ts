import * as z from 'zod/mini';
import type { DryRunView, ExecutionView, LaunchPlan } from '../../../engine/operator/views.ts';
import { operation } from '../operation.ts';
import { id, ofExecution } from './fields.ts';

const values = {
  parameters: z.optional(z.record(z.string(), z.string())),
  overrides: z.optional(z.record(z.string(), z.string())),
  rules: z.optional(z.enum(['stepwell', 'jakarta', 'spring'])),
};
export const launchRequest = z.object({
  job: z.string(),
  again: z.optional(z.boolean()),
  workingFolder: z.optional(z.string()),
  ...values,
});
const restartRequest = z.object({ executionId: id, ...values });

export const runs = {
  /** Starts or resumes an instance, and answers as soon as the execution is stored. */
  launch: operation(launchRequest, (request, { operator, caller }): Promise<ExecutionView> =>
    operator.launcher.launch(request, caller),
  ),
  planLaunch: operation(launchRequest, (request, { operator, caller }): Promise<LaunchPlan> =>
    operator.launcher.planLaunch(request, caller),
  ),
  /** Shows the first `rows` (ten unless told) that each chunk step would write. Leaves no file and no history. */
  dryRun: operation(
    z.extend(launchRequest, { rows: z.optional(z.int().check(z.gte(1), z.lte(10_000))) }),
    ({ rows = 10, ...request }, { operator, caller }): Promise<DryRunView> => operator.dryRun(request, rows, caller),
  ),
  restart: operation(restartRequest, (request, { operator, caller }): Promise<ExecutionView> =>
    operator.launcher.restart(request, caller),
  ),
  planRestart: operation(restartRequest, (request, { operator, caller }): Promise<LaunchPlan> =>
    operator.launcher.planRestart(request, caller),
  ),
  /** Answers when the execution has ended. */
  wait: operation(ofExecution, ({ executionId }, { operator }): Promise<ExecutionView> => operator.wait(executionId)),
  /** Answers at once. `force` ends the runner instead of waiting for a checkpoint. */
  stop: operation(
    z.object({ executionId: id, force: z.optional(z.boolean()) }),
    ({ executionId, force }, { operator }): ExecutionView => operator.stop(executionId, { force }),
  ),
  abandon: operation(
    z.object({ executionId: id, rules: values.rules }),
    ({ executionId, rules }, { operator }): Promise<ExecutionView> => operator.abandon(executionId, rules),
  ),
};
