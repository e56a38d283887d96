import { resolve } from 'node:path';
import type { ArtifactRef } from '../definition/model.ts';
import { StepwellError } from '../errors.ts';
import { didYouMean } from '../suggestion.ts';
import type { Declaration, PropertyDeclaration } from './declaration.ts';

export type Settings = Record<string, string | number | boolean | undefined>;

function choiceOf({ choices = [] }: PropertyDeclaration, value: string): string | undefined {
  return choices.find((choice) => choice.toLowerCase() === value.trim().toLowerCase());
}

function valueProblem(property: PropertyDeclaration, value: string): string | undefined {
  if (property.type === 'integer' && !/^\s*\d{1,15}\s*$/.test(value)) return `"${value}" is not a whole number.`;
  if (property.type === 'boolean' && !/^\s*(true|false)\s*$/i.test(value)) return `"${value}" is not true or false.`;
  if (property.type === 'choice' && choiceOf(property, value) === undefined) {
    return `"${value}" is not one of ${property.choices?.join(', ')}.`;
  }
  return property.check?.(value);
}

/** The declaration of the property with this name. A family such as `table.<name>` declares `table.bank`. */
export function propertyOf({ properties }: Declaration, name: string): PropertyDeclaration | undefined {
  if (Object.hasOwn(properties, name)) return properties[name];
  const parts = name.split('.');
  return Object.entries(properties).find(([family]) => {
    const pattern = family.split('.');
    return (
      pattern.length === parts.length &&
      pattern.every((part, index) => (part.startsWith('<') ? parts[index] !== '' : part === parts[index]))
    );
  })?.[1];
}

/** What is wrong with giving a built-in this property, if anything. Pass no value when it is not known yet. */
export function propertyProblem(declaration: Declaration, name: string, value?: string): string | undefined {
  const known = Object.keys(declaration.properties);
  const property = propertyOf(declaration, name);
  if (!property) {
    const hint = didYouMean(name, known) || (known.length > 0 ? ` It takes ${known.join(', ')}.` : '');
    return `${declaration.name} has no property "${name}".${hint}`;
  }
  const problem = value === undefined ? undefined : valueProblem(property, value);
  return problem && `Property "${name}" of ${declaration.name}: ${problem}`;
}

/** One message for each required property that is not among the given names. */
export function missingProperties(declaration: Declaration, given: readonly string[]): string[] {
  return Object.entries(declaration.properties)
    .filter(([name, property]) => property.required && !given.includes(name))
    .map(([name, property]) => `${declaration.name} needs the property "${name}". ${property.description}`);
}

function typed(property: PropertyDeclaration, value: string, workingFolder: string): Settings[string] {
  switch (property.type) {
    case 'integer':
      return Number(value);
    case 'boolean':
      return value.trim().toLowerCase() === 'true';
    case 'choice':
      return choiceOf(property, value);
    case 'input':
    case 'output':
      return resolve(workingFolder, value);
    default:
      return value;
  }
}

/** Checks a built-in's properties, and gives them typed, defaulted and with absolute paths. */
export function settingsOf(declaration: Declaration, artifact: ArtifactRef, workingFolder: string): Settings {
  const { properties, place } = artifact;
  const problem = [
    ...Object.entries(properties).map(([name, value]) => propertyProblem(declaration, name, value)),
    ...missingProperties(declaration, Object.keys(properties)),
  ].find(Boolean);
  if (problem) throw new StepwellError('bad-property', problem, { place });
  const settings: Settings = {};
  for (const [name, property] of Object.entries(declaration.properties)) {
    if (!name.includes('<')) settings[name] = property.default;
  }
  for (const [name, value] of Object.entries(properties)) {
    settings[name] = typed(propertyOf(declaration, name)!, value, workingFolder);
  }
  return settings;
}

/** The settings whose names start with `prefix` and a dot, under the rest of their names. */
export function familyOf(settings: Settings, prefix: string): Record<string, string> {
  return Object.fromEntries(
    Object.entries(settings)
      .filter(([name]) => name.startsWith(`${prefix}.`))
      .map(([name, value]) => [name.slice(prefix.length + 1), String(value)]),
  );
}
