import fs from 'node:fs';
import type { DeclaredFile } from '../artifacts/built-in.ts';
import { declaredFiles } from '../artifacts/declared-files.ts';
import type { Job, Scope } from '../definition/model.ts';
import { jobProperties } from '../definition/outline.ts';
import { resolveJob } from '../definition/resolve.ts';
import { systemPropertiesOf } from '../definition/system-properties.ts';
import { checkJob } from '../definition/validate.ts';
import { Refusal } from '../errors.ts';
import { namesSecret } from '../library/parameters.ts';
import type { ExecutionRecord } from '../repository/records.ts';
import { didYouMean } from '../suggestion.ts';
import { assertValid, type FoundJob } from './job-lookup.ts';
import { type Values, valuesByName } from './parameter-values.ts';
import type { Rules } from './requests.ts';
import { targetName } from './targets.ts';

/** A job with all that it is given. */
export interface Intent {
  found: FoundJob;
  values: Values;
  overrides: Record<string, string>;
  rules: Rules;
}

/** The job as one execution would see it. */
export interface Prepared {
  workingFolder: string;
  clock: number;
  scope: Scope;
  job: Job;
  files: DeclaredFile[];
}

export function assertComplete({ found: { definition }, values: { problems }, overrides }: Intent): void {
  if (problems.length > 0) throw new Refusal(problems[0].code, problems.map(({ message }) => message).join('\n'));
  const secret = Object.keys(overrides).find(namesSecret);
  if (secret !== undefined) {
    const message = `A value given with --set is stored, and "${secret}" looks like a secret. Pass it as a job parameter.`;
    throw new Refusal('secret-property', message);
  }
  // In a Spring job they fill `${...}` placeholders, which are declared nowhere.
  if (definition.dialect !== 'jsl') return;
  const known = jobProperties(definition).map(({ name }) => name);
  const unknown = Object.keys(overrides).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, known) || (known.length > 0 ? ` It has ${known.join(', ')}.` : ' It has none.');
  throw new Refusal('unknown-property', `The job has no job-level property "${unknown}" to set.${hint}`);
}

export function prepare(
  { found: { definition }, values, overrides, rules }: Intent,
  workingFolder: string,
  clock: number,
): Prepared {
  if (!fs.existsSync(workingFolder)) {
    const message = 'The run works in this folder, and it is gone. Put it back, or start a fresh run from another.';
    throw new Refusal('missing-folder', message, { place: { file: workingFolder } });
  }
  const scope: Scope = {
    parameters: { ...valuesByName(values.parameters), ...values.secrets },
    parameterTypes: Object.fromEntries(values.parameters.map(({ name, type }) => [name, type])),
    overrides,
    systemProperties: systemPropertiesOf(definition, { clock, workingFolder }),
  };
  // The standards let a missing artifact fail its step when that is reached. An analyst would rather know now.
  if (rules === 'stepwell') assertValid(checkJob(definition, scope));
  const job = resolveJob(definition, scope);
  const files = declaredFiles(job, definition.home, workingFolder);
  if (files.some(({ direction, path }) => direction === 'output' && targetName(path) === targetName(definition.file))) {
    const place = { file: definition.file };
    throw new Refusal('bad-parameter', "This is the job's own file. Choose another output.", { place });
  }
  return { workingFolder, clock, scope, job, files };
}

function differences(kind: string, before: Record<string, string>, now: Record<string, string>): string[] {
  const shown = (values: Record<string, string>, name: string): string =>
    Object.hasOwn(values, name) ? `"${values[name]}"` : 'not given';
  return Object.keys({ ...before, ...now })
    .filter((name) => shown(before, name) !== shown(now, name))
    .map((name) => `${kind} "${name}" was ${shown(before, name)} and is now ${shown(now, name)}.`);
}

/** Setting a property to the value that the job gives it anyway is no change. */
export function changedProperties(previous: ExecutionRecord, { found, overrides }: Intent): string[] {
  const written = valuesByName(jobProperties(found.definition));
  return differences('Property', { ...written, ...previous.overrides }, { ...written, ...overrides });
}

export function changedValues(previous: ExecutionRecord, intent: Intent): string[] {
  return [
    ...differences('Parameter', valuesByName(previous.parameters), valuesByName(intent.values.parameters)),
    ...changedProperties(previous, intent),
  ];
}
