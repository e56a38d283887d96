import { loadDefinitions } from '../../engine/definition/load.ts';
import { allSteps } from '../../engine/definition/model.ts';
import { resolveJob } from '../../engine/definition/resolve.ts';
import { validateFile } from '../../engine/definition/validate.ts';

// Definitions held in memory, for tests that need no file.

export const FILE = '/no/such/folder/job.xml';

export function definitionOf(xml, name?) {
  const { definitions, problems } = loadDefinitions(FILE, { [FILE]: xml });
  if (problems.length > 0) throw new Error(JSON.stringify(problems));
  // As a runner gets it.
  return JSON.parse(JSON.stringify(definitions.find((found) => !name || found.name === name)));
}

export function jobOf(xml, parameters = {}, scope = {}) {
  return resolveJob(definitionOf(xml), { parameters, overrides: {}, systemProperties: {}, ...scope });
}

export const firstWork = (job, late = {}) => allSteps(job)[0].bind(late);

/** All but the missing artifacts, which a job held in memory cannot have. */
export function problemsOf(xml) {
  return validateFile(FILE, { [FILE]: xml }).problems.filter(({ code }) => code !== 'missing-artifact');
}

export const jsl = (content, attributes = '') => `<job id="j" ${attributes}>${content}</job>`;
export const step = (id, attributes = '', content = '') =>
  `<step id="${id}" ${attributes}><batchlet ref="b"/>${content}</step>`;
export const chunk = (attributes = '', content = '') =>
  `<step id="s"><chunk ${attributes}><reader ref="r"/><writer ref="w"/>${content}</chunk></step>`;
export const properties = (entries) =>
  `<properties>${Object.entries(entries)
    .map(([name, value]) => `<property name="${name}" value="${value}"/>`)
    .join('')}</properties>`;
export const parameter = (name) => `#{jobParameters['${name}']}`;
export const property = (name) => `#{jobProperties['${name}']}`;
