import type { JobDefinition } from './definition.ts';
import { readJslJob } from './jsl/job.ts';
import type { Job, Scope } from './model.ts';
import { Reading } from './reading.ts';
import { readSpringJob } from './spring/job.ts';
import { fixedPropertiesOf } from './system-properties.ts';

/** Reads a definition to its end, whatever is wrong with it. Without a scope, parameters are left open. */
export function readJob(definition: JobDefinition, scope: Scope | null): { job: Job; reading: Reading } {
  const reading = new Reading(scope, fixedPropertiesOf(definition));
  const job = definition.dialect === 'jsl' ? readJslJob(definition.root, reading) : readSpringJob(definition, reading);
  return { job, reading };
}

/** Substitutes a definition for one execution. Throws one `invalid-job` error that lists all that is wrong. */
export function resolveJob(definition: JobDefinition, scope: Scope): Job {
  const { job, reading } = readJob(definition, scope);
  reading.assertValid();
  return job;
}
