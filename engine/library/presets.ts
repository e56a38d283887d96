import fs from 'node:fs';
import { join, resolve } from 'node:path';
import type { Properties } from '../definition/model.ts';
import { Refusal } from '../errors.ts';
import { replaceFile } from '../storage/disk.ts';
import { didYouMean } from '../suggestion.ts';
import type { Shelved } from './library.ts';
import { readRecord } from './package.ts';
import { namesSecret, parametersOf } from './parameters.ts';

export interface Values {
  parameters: Properties;
  /** Replace job-level properties, as `--set` does. */
  overrides: Properties;
}

export interface Preset extends Values {
  name: string;
}

export const PRESETS_FILE = 'presets.json';

type Stored = Preset & { job: string };

function fileOf({ owner }: Shelved): string {
  return join(owner.folder, PRESETS_FILE);
}

function storedWith(shelved: Shelved): Stored[] {
  return fs.existsSync(fileOf(shelved)) ? readRecord(fileOf(shelved)) : [];
}

function replace(shelved: Shelved, name: string, presets: Preset[]): void {
  const job = shelved.job.id;
  const others = storedWith(shelved).filter((preset) => preset.job !== job || preset.name !== name);
  replaceFile(fileOf(shelved), JSON.stringify([...others, ...presets.map((preset) => ({ ...preset, job }))]));
}

export function presetsOf(shelved: Shelved): Preset[] {
  return storedWith(shelved)
    .filter(({ job }) => job === shelved.job.id)
    .map(({ name, parameters, overrides }) => ({ name, parameters, overrides }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function findPreset(shelved: Shelved, name: string): Preset {
  const presets = presetsOf(shelved);
  const found = presets.find((preset) => preset.name === name);
  if (found) return found;
  const names = presets.map((preset) => preset.name);
  const hint = didYouMean(name, names) || (names.length > 0 ? ` It has ${names.join(', ')}.` : '');
  throw new Refusal('no-such-preset', `The job "${shelved.job.id}" has no preset "${name}".${hint}`);
}

/** Replaces any preset of that name. Paths are made absolute, and secrets are left out: their names are given back. */
export function savePreset(
  shelved: Shelved,
  given: Preset,
  workingFolder: string,
): { preset: Preset; secrets: string[] } {
  const name = given.name.trim();
  const { definition, id } = shelved.job;
  if (name === '') throw new Refusal('bad-preset', 'A preset needs a name.');
  if (!definition) throw new Refusal('invalid-job', `The job "${id}" cannot be read. Fix it before saving a preset.`);
  const declared = new Map(parametersOf(definition).map((parameter) => [parameter.name, parameter]));
  const isSecret = (key: string): boolean => declared.get(key)?.secret ?? namesSecret(key);
  const isPath = (key: string): boolean => ['input', 'output'].includes(declared.get(key)?.type ?? '');
  const open = (values: Properties): [string, string][] => Object.entries(values).filter(([key]) => !isSecret(key));
  const preset = {
    name,
    parameters: Object.fromEntries(
      open(given.parameters).map(([key, value]) => [key, value && isPath(key) ? resolve(workingFolder, value) : value]),
    ),
    overrides: Object.fromEntries(open(given.overrides)),
  };
  replace(shelved, name, [preset]);
  return { preset, secrets: Object.keys({ ...given.parameters, ...given.overrides }).filter(isSecret) };
}

export function deletePreset(shelved: Shelved, name: string): void {
  replace(shelved, findPreset(shelved, name).name, []);
}
