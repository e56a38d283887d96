import { whereKnown } from '../artifacts/declared-files.ts';
import { stepDigest } from '../artifacts/settings-digest.ts';
import type { JobDefinition } from '../definition/definition.ts';
import { allSteps, type Scope } from '../definition/model.ts';
import { resolveJob } from '../definition/resolve.ts';
import { Refusal } from '../errors.ts';
import type { ExecutionRecord } from '../repository/records.ts';
import type { StepExecution } from '../runtime/executions.ts';
import { valuesByName } from './parameter-values.ts';
import type { Prepared } from './preparation.ts';

/** A resume passes over completed steps, so it refuses new values under which their built-ins would work otherwise. */
export function assertCompletedStepsStand(
  resumed: ExecutionRecord,
  earlierSteps: StepExecution[],
  definition: JobDefinition,
  { scope, workingFolder }: Prepared,
): void {
  const lastStatus = new Map(earlierSteps.map(({ name, status }) => [name, status]));
  const digestsUnder = (given: Scope): [step: string, digest: string][] =>
    allSteps(resolveJob(definition, given))
      .filter(({ id, allowStartIfComplete }) => lastStatus.get(id) === 'COMPLETED' && !allowStartIfComplete)
      .map((step) => [
        step.id,
        stepDigest(step, { home: definition.home, parameters: given.parameters, workingFolder }),
      ]);
  // A secret was not stored, and may have been renewed.
  const secrets = Object.fromEntries(
    Object.entries(scope.parameters).filter(([name]) => resumed.secrets.includes(name)),
  );
  const parameters = { ...valuesByName(resumed.parameters), ...secrets };
  const now = new Map(digestsUnder(scope));
  const before = whereKnown(() => digestsUnder({ ...scope, parameters, overrides: resumed.overrides }));
  const [step] = before.find(([id, digest]) => now.get(id) !== digest) ?? [];
  if (step === undefined) return;
  throw new Refusal(
    'cannot-resume',
    `Step "${step}" has completed with other values, so resuming would mix old and new results. ` +
      'Give the earlier values, or start a fresh run (Run again, or --again).',
  );
}
