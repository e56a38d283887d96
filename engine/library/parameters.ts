import { resolve } from 'node:path';
import type { JobDefinition } from '../definition/definition.ts';
import { findParameters, type ParameterInfo } from '../definition/parameters.ts';
import { definitionsOf, jobsAt } from './layout.ts';
import { findManifest, type Manifest, type Refinement } from './manifest.ts';

/** A launch that gives no value for a parameter must pass on its `default`: the job's XML may not know it. */
export interface Parameter extends ParameterInfo {
  label: string;
  description?: string;
  identifying: boolean;
  secret: boolean;
}

function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[\s._-]+/g, ' ')
    .trim()
    .toLowerCase();
}

/** Such a name is a secret unless `stepwell.json` says otherwise. */
export function namesSecret(name: string): boolean {
  return /(password|passwd|passphrase|secret|(^| )(pwd|token)|(api|access|secret) ?key)$/.test(wordsOf(name));
}

function refined(found: ParameterInfo, given: Refinement = {}, packageFolder = ''): Parameter {
  const { name } = found;
  // Nobody must be led to pick a file of theirs that the job then replaces.
  const type = found.type === 'output' ? 'output' : (given.type ?? (given.choices ? 'choice' : found.type));
  const secret = given.secret ?? (type === 'text' && namesSecret(name));
  const own = given.default && type === 'input' ? resolve(packageFolder, given.default) : given.default;
  const fallback = secret || (given.required && own === undefined) ? undefined : (own ?? found.default);
  const choices = given.choices ?? found.choices;
  return {
    name,
    label: given.label ?? wordsOf(name).replace(/^./u, (first) => first.toUpperCase()),
    ...(given.description !== undefined && { description: given.description }),
    type,
    ...(choices && { choices }),
    ...(fallback !== undefined && { default: fallback }),
    required: given.required ?? (found.required && fallback === undefined),
    identifying: !secret && (given.identifying ?? true),
    secret,
  };
}

/** A parameter of the package that only another job's XML uses belongs to that job. Any other may be read by code. */
function refinementsFor(job: JobDefinition, manifest: Manifest, used: Set<string>): Map<string, Refinement> {
  const refinements = new Map(Object.entries(manifest.parameters ?? {}));
  if ([...refinements.keys()].some((name) => !used.has(name))) {
    const others = definitionsOf(jobsAt(manifest.folder)).flatMap((other) => findParameters(other));
    for (const { name } of others) {
      if (used.has(name)) continue;
      if (refinements.get(name)?.secret) refinements.set(name, { ...refinements.get(name), required: false });
      else refinements.delete(name);
    }
  }
  for (const [name, own] of Object.entries(manifest.jobs?.[job.name]?.parameters ?? {})) {
    refinements.set(name, { ...manifest.parameters?.[name], ...own });
  }
  return refinements;
}

/** The job's parameters, those that `stepwell.json` lists first. Throws a `Refusal` if that file is bad. */
export function parametersOf(definition: JobDefinition): Parameter[] {
  const found = new Map(findParameters(definition).map((parameter) => [parameter.name, parameter]));
  const manifest = findManifest(definition.home.folders);
  const refinements = manifest && refinementsFor(definition, manifest, new Set(found.keys()));
  return [...new Set([...(refinements?.keys() ?? []), ...found.keys()])].map((name) =>
    refined(found.get(name) ?? { name, type: 'text', required: false }, refinements?.get(name), manifest?.folder),
  );
}

export function descriptionOf({ name, description, home }: JobDefinition): string | undefined {
  const manifest = findManifest(home.folders);
  return manifest?.jobs?.[name]?.description ?? description ?? manifest?.description;
}
