import type { JobDefinition } from '../definition/definition.ts';
import type { ExecutionRecord, JobParameter } from '../repository/records.ts';
import type { FoundJob } from './job-lookup.ts';
import type { Intent } from './preparation.ts';
import { STRING } from './typed-values.ts';

// A Spring job that another runs as a step. It is an instance of its own, and shares its parent's file and trust.

function innerJob({ definition, key, reference }: FoundJob, name: string): FoundJob {
  const renamed = (text: string): string =>
    text.endsWith(definition.name) ? text.slice(0, -definition.name.length) + name : `${text}#${name}`;
  const inner: JobDefinition = { ...definition, name };
  return { definition: inner, key: renamed(key), reference: renamed(reference) };
}

/** A parameter that the parent has too keeps its type, and stays a secret or not identifying. */
export function innerIntent(parent: Intent, name: string, given: Record<string, string>): Intent {
  const own = new Map(parent.values.parameters.map((parameter) => [parameter.name, parameter]));
  const isSecret = ([key]: [string, string]): boolean => Object.hasOwn(parent.values.secrets, key);
  const parameters = Object.entries(given)
    .filter((entry) => !isSecret(entry))
    .map(([key, value]): JobParameter => ({ type: STRING, identifying: true, ...own.get(key), name: key, value }));
  const secrets = Object.fromEntries(Object.entries(given).filter(isSecret));
  return {
    found: innerJob(parent.found, name),
    values: { parameters, secrets, problems: [] },
    overrides: parent.overrides,
    rules: 'spring',
  };
}

/** `done`: it completed for an earlier attempt, which died before its step knew. `again`: the parent is a repeat too. */
export function innerHistory(
  previous: ExecutionRecord | undefined,
  parent: ExecutionRecord,
): 'done' | 'again' | undefined {
  if (!previous) return undefined;
  if (previous.instance.instanceId > parent.instance.instanceId) {
    return previous.status === 'COMPLETED' && previous.executionId < parent.executionId ? 'done' : undefined;
  }
  const shared = ({ name, value, identifying }: JobParameter): boolean =>
    !identifying || previous.parameters.some((other) => other.name === name && other.value === value);
  return parent.parameters.every(shared) ? 'again' : undefined;
}
