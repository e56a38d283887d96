import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { distance } from 'fastest-levenshtein';
import type { JobDefinition } from '../definition/definition.ts';
import { findParameters } from '../definition/parameters.ts';
import { pathOfResource } from '../definition/spring/resources.ts';
import { namesSecret, type Parameter, parametersOf } from '../library/parameters.ts';
import type { ExecutionRecord, JobParameter } from '../repository/records.ts';
import type { Rules } from './requests.ts';
import { isImpossibleDay, LOCAL_DATE, resolveDay, splitTypedValue, STRING, typeMismatch } from './typed-values.ts';
import type { ParameterProblem } from './views.ts';

/** What an execution is given. */
export interface Values {
  parameters: JobParameter[];
  secrets: Record<string, string>;
  problems: ParameterProblem[];
}

export interface GivenValues {
  given: Record<string, string>;
  /** The attempt whose values stand where no others are given. */
  earlier?: ExecutionRecord;
  /** Where relative file parameters start. */
  folder: string;
  rules: Rules;
}

const BOOLEANS = new Map([
  ['true', 'true'],
  ['yes', 'true'],
  ['false', 'false'],
  ['no', 'false'],
]);

function isDate({ name, type }: JobParameter, declared?: Parameter): boolean {
  if (type === LOCAL_DATE || type === 'java.util.Date' || declared?.type === 'date') return true;
  return (
    (declared?.type ?? 'text') === 'text' && /(^|[\W_])(date|day)($|[\W_A-Z])|[a-z](Date|Day)$|^DA(TE|Y)$/.test(name)
  );
}

/** The one spelling of a value, so that equal values make one instance. */
function canonical(parameter: JobParameter, declared: Parameter | undefined, folder: string): string {
  const { value } = parameter;
  const lowered = value.trim().toLowerCase();
  if (isDate(parameter, declared)) return resolveDay(value);
  switch (declared?.type) {
    case 'input':
    case 'output':
      // Not every shell expands a tilde after `name=`. A closing separator may tell the job that a folder is meant.
      return resolve(folder, value.replace(/^~(?=[/\\])/, homedir)) + (/[^/\\]([/\\])$/.exec(value)?.[1] ?? '');
    case 'boolean':
      return BOOLEANS.get(lowered) ?? value;
    case 'choice':
      if (declared.choices?.includes(value)) return value;
      return declared.choices?.find((choice) => choice.toLowerCase() === lowered) ?? value;
    default:
      return value;
  }
}

function declaredMismatch(value: string, { type, choices }: Parameter): string | undefined {
  if (type === 'number' && !/^\W*\d[\d.,' ]*(e[-+]?\d+)?\W*$/i.test(value)) return 'a number';
  if (type === 'boolean' && !BOOLEANS.has(value)) return 'true or false';
  if (type === 'date' && (!/\d/.test(value) || isImpossibleDay(value))) return typeMismatch('', LOCAL_DATE);
  return type === 'choice' && choices && !choices.includes(value) ? `one of ${choices.join(', ')}` : undefined;
}

/** A job's code may read any parameter, so an unknown name is a mistake only if it all but is one that was left out. */
function meantInsteadOf(name: string, leftOut: string[]): string | undefined {
  const letters = (text: string): string => text.toLowerCase().replace(/[\s._-]/g, '');
  const sorted = (text: string): string => letters(text).split('').sort().join('');
  return leftOut.find((known) => {
    if (letters(name) === letters(known)) return true;
    // `code` is no slip for `mode`, nor `step2` for `step1`.
    if (name.length < 4 || letters(name)[0] !== letters(known)[0]) return false;
    if (name.replace(/\d/g, '') === known.replace(/\d/g, '')) return false;
    const apart = distance(letters(name), letters(known));
    return apart === 1 || (apart === 2 && sorted(name) === sorted(known));
  });
}

/** Defaults that substitution would not find by itself: those of `stepwell.json`, and days that move. */
function addedDefaults(definition: JobDefinition, declared: Parameter[]): [string, string][] {
  if (declared.every((parameter) => parameter.default === undefined)) return [];
  const inXml = new Map(findParameters(definition).map((parameter) => [parameter.name, parameter.default]));
  return declared.flatMap(({ name, type, default: value }): [string, string][] =>
    value !== undefined && (type === 'date' ? resolveDay(value) : value) !== inXml.get(name) ? [[name, value]] : [],
  );
}

/** Types, completes and checks what was given. Under Jakarta's rules a value is taken exactly as it stands. */
export function settleValues(definition: JobDefinition, { given, earlier, folder, rules }: GivenValues): Values {
  const declarations = parametersOf(definition);
  const declared = new Map(declarations.map((parameter) => [parameter.name, parameter]));
  const settled = new Map(earlier?.parameters.map((parameter) => [parameter.name, parameter]));
  const secrets = new Map<string, string>();
  const problems: ParameterProblem[] = [];
  const untyped: string[] = [];
  const exact = rules === 'jakarta';

  function take(name: string, text: string, literally: boolean): void {
    const declaration = declared.get(name);
    const before = settled.get(name);
    settled.delete(name);
    if (text === '' && !literally) return;
    if (earlier?.secrets.includes(name) || (declaration?.secret ?? namesSecret(name))) {
      return void secrets.set(name, splitTypedValue(text).value);
    }
    const typed = literally ? { value: text } : splitTypedValue(text);
    const type = typed.type ?? before?.type ?? STRING;
    const identifying = typed.identifying ?? before?.identifying ?? declaration?.identifying ?? true;
    const parameter = { name, value: typed.value, type, identifying };
    settled.set(name, parameter);
    if (literally) return;
    if (!declaration && !before && !typed.type) untyped.push(name);
    const isFile = declaration?.type === 'input' || declaration?.type === 'output';
    if (isFile && definition.dialect === 'spring') parameter.value = pathOfResource(parameter.value, definition.home);
    const value = (parameter.value = canonical(parameter, declaration, folder));
    const wanted = typeMismatch(value, type) ?? (declaration && declaredMismatch(value, declaration));
    if (!wanted) return;
    problems.push({ parameter: name, code: 'bad-parameter', message: `"${name}" must be ${wanted}, not "${value}".` });
  }
  const isGiven = (name: string): boolean => settled.has(name) || secrets.has(name);

  for (const [name, text] of Object.entries(given)) take(name, text, exact);
  for (const [name, text] of addedDefaults(definition, declarations)) if (!isGiven(name)) take(name, text, false);

  const leftOut = [...declared.keys()].filter((name) => !isGiven(name));
  for (const name of rules === 'stepwell' ? untyped : []) {
    const meant = meantInsteadOf(name, leftOut);
    if (meant === undefined) continue;
    const remedy = declared.get(meant)?.required ? '' : ` To pass it all the same, end its value with ",${STRING}".`;
    const message = `The job has no parameter "${name}". Did you mean "${meant}"?${remedy}`;
    problems.push({ parameter: meant, code: 'unknown-parameter', message });
  }
  for (const name of earlier?.secrets.filter((secret) => !Object.hasOwn(given, secret)) ?? []) {
    const message = `"${name}" is a secret and was not stored. Give it again, as ${name}=...`;
    problems.push({ parameter: name, code: 'missing-secret', message });
  }
  for (const name of exact ? [] : leftOut) {
    if (!declared.get(name)?.required || problems.some(({ parameter }) => parameter === name)) continue;
    const message = `The job needs the parameter "${name}". Give it as ${name}=...`;
    problems.push({ parameter: name, code: 'missing-parameter', message });
  }
  return { parameters: [...settled.values()], secrets: Object.fromEntries(secrets), problems };
}

export function valuesByName(parameters: Pick<JobParameter, 'name' | 'value'>[]): Record<string, string> {
  return Object.fromEntries(parameters.map(({ name, value }) => [name, value]));
}
