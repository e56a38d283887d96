import { foreseenArtifacts } from '../artifacts/declared-files.ts';
import { NAMED_PROPERTY } from '../artifacts/files/properties.ts';
import type { JobDefinition } from '../definition/definition.ts';
import { allSteps } from '../definition/model.ts';
import { readJob } from '../definition/resolve.ts';
import { parametersOf } from '../library/parameters.ts';
import type { Failure } from '../runtime/executions.ts';

/** The parameter that gives the whole value of a property in this step. */
function parameterBehind(
  definition: JobDefinition,
  stepId: string,
  owner: string,
  property: string,
): string | undefined {
  const { job, reading } = readJob(definition, null);
  const step = allSteps(job).find(({ id }) => id === stepId);
  const places = step ? foreseenArtifacts(step).map(({ place }) => place) : [];
  return reading.artifacts
    .filter(({ place, role }) => places.includes(place) && (owner === 'step' || role === owner))
    .flatMap(({ properties }) => properties.get(property)?.value.mentions ?? [])
    .find(({ whole }) => whole)?.parameter;
}

/** A built-in's message names the property to set. Where a parameter gives it, that is what the user can change. */
export function namingParameters(failure: Failure, definition: JobDefinition): Failure {
  const reword = (words: string, owner: string, property: string): string => {
    const name = parameterBehind(definition, failure.step, owner, property);
    if (name === undefined) return words;
    const label = parametersOf(definition).find((parameter) => parameter.name === name)?.label ?? name;
    return label.toLowerCase() === name.toLowerCase() ? `the parameter ${name}` : `"${label}" (the parameter ${name})`;
  };
  try {
    return { ...failure, message: failure.message.replace(NAMED_PROPERTY, reword) };
  } catch {
    // `stepwell.json` may have been broken since the launch, and the failure must be told all the same.
    return failure;
  }
}
