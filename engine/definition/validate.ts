import fs from 'node:fs';
import { join, parse } from 'node:path';
import { builtIns } from '../artifacts/catalog.ts';
import type { Declaration } from '../artifacts/declaration.ts';
import { isFolder } from '../artifacts/files/paths.ts';
import { type ArtifactHome, type Location, locate } from '../artifacts/locator.ts';
import { missingProperties, propertyOf, propertyProblem } from '../artifacts/settings.ts';
import type { Place } from '../errors.ts';
import type { JobDefinition, Problem } from './definition.ts';
import { loadDefinitions } from './load.ts';
import type { Scope } from './model.ts';
import { type Reading, type SeenArtifact, inOrder } from './reading.ts';
import { readJob } from './resolve.ts';
import type { Value } from './value.ts';

export interface Validation {
  file: string;
  jobs: string[];
  problems: Problem[];
}

function ownArtifacts({ folders, aliases }: ArtifactHome): string[] {
  const modules = folders
    .map((folder) => join(folder, 'artifacts'))
    .flatMap((folder) => (isFolder(folder) ? fs.readdirSync(folder) : []))
    .filter((name) => /\.(ts|m?js)$/.test(name));
  return [...Object.keys(aliases), ...modules.map((name) => parse(name).name)];
}

function checkBuiltIn(declaration: Declaration, { role, properties, place }: SeenArtifact, reading: Reading): void {
  if (declaration.role !== role) {
    const message = `${declaration.name} is a ${declaration.role}, so it cannot be used as the ${role.replaceAll('-', ' ')}.`;
    return reading.error('wrong-role', message, place);
  }
  const given: string[] = [];
  for (const [name, { value, place: where }] of properties) {
    const known = !value.open && value.text !== '';
    const problem = propertyProblem(declaration, name, known ? value.text : undefined);
    if (problem) reading.error('bad-property', problem, where);
    if (known || value.open) given.push(name);
  }
  for (const problem of missingProperties(declaration, given)) reading.error('missing-property', problem, place);
}

function checkArtifacts(home: ArtifactHome, reading: Reading): void {
  const locations = new Map<string, Location>();
  for (const artifact of reading.artifacts) {
    const ref = artifact.ref.text.trim();
    if (artifact.ref.open || ref === '') continue;
    const location = locations.get(ref) ?? locate(ref, home);
    locations.set(ref, location);
    if (location.kind === 'built-in') checkBuiltIn(location.declaration, artifact, reading);
    if (location.kind !== 'missing') continue;
    const candidates = builtIns.filter(({ role }) => role === artifact.role).map(({ name }) => name);
    const hint =
      artifact.advice?.() ||
      reading.suggest(ref.slice(ref.lastIndexOf('.') + 1), () => [...candidates, ...ownArtifacts(home)]);
    const remedy = `${hint} ${/\?$|Use |Give /.test(hint) ? 'Or write' : 'Write'} it as ${location.expectedFile}.`;
    reading.error(
      'missing-artifact',
      `There is no ${artifact.role.replaceAll('-', ' ')} "${ref}".${remedy}`,
      artifact.place,
    );
  }
}

function argumentLists({ artifacts }: Reading, home: ArtifactHome): { value: Value; place: Place }[] {
  return artifacts.flatMap(({ ref, properties }) => {
    const location = ref.text.trim() === '' ? undefined : locate(ref.text.trim(), home);
    if (location?.kind !== 'built-in') return [];
    return [...properties]
      .filter(([name]) => propertyOf(location.declaration, name)?.type === 'arguments')
      .map(([, seen]) => seen);
  });
}

/** A parameter must reach a program as one argument, so it may not go into a list that is yet to be split. */
function checkArgumentLists(definition: JobDefinition, reading: Reading): void {
  if (argumentLists(reading, definition.home).length === 0) return;
  // Only a reading without values shows where the parameters go.
  for (const { value, place } of argumentLists(readJob(definition, null).reading, definition.home)) {
    if (value.mentions.length === 0) continue;
    const remedy = `Write $${value.mentions[0].parameter}, or give it a property of its own, such as argument.1.`;
    reading.error('bad-property', `A value put in with #{...} could be split at its spaces. ${remedy}`, place);
  }
}

/** All that is wrong with a job, without running any of its code. Without a scope, parameters are not judged. */
export function checkJob(definition: JobDefinition, scope: Scope | null): Problem[] {
  const { reading } = readJob(definition, scope);
  checkArtifacts(definition.home, reading);
  checkArgumentLists(definition, reading);
  return inOrder(reading.problems);
}

export function validateFile(file: string, sources?: Record<string, string>): Validation {
  const { definitions, problems } = loadDefinitions(file, sources);
  return {
    file,
    jobs: definitions.map(({ name }) => name),
    problems: inOrder([...problems, ...definitions.flatMap((definition) => checkJob(definition, null))]),
  };
}
