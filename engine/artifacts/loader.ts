import fs from 'node:fs';
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { ArtifactRef } from '../definition/model.ts';
import { type Place, StepwellError } from '../errors.ts';
import { installedFile } from '../installation.ts';
import { didYouMean } from '../suggestion.ts';
import type { BuiltInContext } from './built-in.ts';
import { builtIns } from './catalog.ts';
import type { Declaration } from './declaration.ts';
import type { ArtifactContext } from './interfaces.ts';
import { type ArtifactHome, locate } from './locator.ts';
import { settingsOf } from './settings.ts';

/** For each role, the method without which an artifact cannot play it. */
const ESSENTIAL_METHOD = {
  reader: 'readItem',
  processor: 'processItem',
  writer: 'writeItems',
  batchlet: 'process',
  tasklet: 'execute',
  decider: 'decide',
  mapper: 'mapPartitions',
  collector: 'collectPartitionData',
  'checkpoint algorithm': 'isReadyToCheckpoint',
  analyzer: null,
  reducer: null,
  listener: null,
  stream: null,
  bean: null,
  partitioner: null,
  'skip policy': 'shouldSkip',
  validator: 'validate',
  incrementer: 'getNext',
};

export type ArtifactRole = keyof typeof ESSENTIAL_METHOD;

/** `name` is for messages: `reader "Numbers"`. */
export type Artifact<Users, BuiltIn = Users> = { name: string; place: Place } & (
  | { builtIn: false; instance: Users }
  | { builtIn: true; instance: BuiltIn }
);

export interface Instance {
  builtIn: boolean;
  instance: object;
}

/** Node keeps them too, but each `import` takes a trip to the thread of the hooks. */
const modules = new Map<string, Promise<Record<string, unknown>>>();

let hasHooks = false;

/** Plain JavaScript that imports nothing but Node's own modules loads as it is. */
function needsHooks(file: string): boolean {
  return !/\.m?js$/.test(file) || /\bimport\s*[('"]|\bfrom\s*['"](?!node:)/.test(fs.readFileSync(file, 'utf8'));
}

function moduleAt(file: string): Promise<Record<string, unknown>> {
  if (modules.has(file)) return modules.get(file)!;
  // The hooks cost a thread, which takes about as long to start as the runner did.
  if (!hasHooks && needsHooks(file)) {
    register(pathToFileURL(installedFile('dist', 'hooks', 'module-hooks.js')));
    hasHooks = true;
  }
  modules.set(file, import(pathToFileURL(file).href));
  return modules.get(file)!;
}

async function createUsers(
  file: string,
  exportName: string,
  context: ArtifactContext,
  given: unknown[],
): Promise<object> {
  const exported = (await moduleAt(file))[exportName];
  if (typeof exported === 'function' && exported.prototype) {
    const { properties, job, log, signal } = context;
    const own: ArtifactContext = {
      properties,
      job,
      log,
      signal,
      get step() {
        return context.step;
      },
    };
    return new (exported as new (context: ArtifactContext, ...given: unknown[]) => object)(own, ...given);
  }
  const form = exportName === 'default' ? 'export default class' : `export class ${exportName}`;
  throw new StepwellError('bad-artifact', `The artifact must be a class: write "${form} { ... }".`, {
    place: { file },
  });
}

export function createBuiltIn(
  declaration: Declaration,
  artifact: ArtifactRef,
  context: BuiltInContext,
): Promise<object> {
  const settings = settingsOf(declaration, artifact, context.workingFolder);
  return declaration.create(settings as Parameters<Declaration['create']>[0], context);
}

/** Builds a new instance of what `artifact` names (rule V7). `given` are a bean's constructor arguments. */
export async function instantiate(
  artifact: ArtifactRef,
  role: ArtifactRole,
  home: ArtifactHome,
  context: BuiltInContext,
  given: unknown[] = [],
): Promise<Instance> {
  const { ref, place } = artifact;
  const location = locate(ref, home);
  if (location.kind === 'missing') {
    const known = builtIns.map((declaration) => declaration.name);
    const message = `The ${role} "${ref}" was not found.${didYouMean(ref, known) || ` Write it as ${location.expectedFile}.`}`;
    throw new StepwellError('missing-artifact', message, { place });
  }
  return location.kind === 'built-in'
    ? { builtIn: true, instance: await createBuiltIn(location.declaration, artifact, context) }
    : { builtIn: false, instance: await createUsers(location.file, location.exportName, context, given) };
}

/** Checks that what was built for `artifact` can play the role. */
export function inRole<Users, BuiltIn = Users>(
  { builtIn, instance }: Instance,
  { ref, place, bean }: ArtifactRef,
  role: ArtifactRole,
): Artifact<Users, BuiltIn> {
  const name = `${role} "${bean?.stock ?? ref}"`;
  const method = ESSENTIAL_METHOD[role];
  if (method && typeof Reflect.get(instance, method) !== 'function') {
    throw new StepwellError('bad-artifact', `The ${name} has no ${method}() method, which a ${role} needs.`, { place });
  }
  return { name, place, builtIn, instance } as Artifact<Users, BuiltIn>;
}
