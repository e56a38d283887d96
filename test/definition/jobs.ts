import { resolve } from 'node:path';
import { loadDefinitions } from '../../engine/definition/load.ts';
import { allSteps } from '../../engine/definition/model.ts';
import { resolveJob } from '../../engine/definition/resolve.ts';
import { validateFile } from '../../engine/definition/validate.ts';

// Definitions held in memory, for tests that need no file.

export const FILE = resolve('/no/such/folder/job.xml');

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

/** The batch namespace is the default one, and `b:` is that of beans. */
export const spring = (...content) =>
  `<b:beans xmlns="http://www.springframework.org/schema/batch" ${['b beans', 'p p', 'c c', 'u util', 'x context']
    .map((pair) => pair.replace(/(.) (.*)/, 'xmlns:$1="http://www.springframework.org/schema/$2"'))
    .join(' ')}>${content.join('\n')}</b:beans>`;
export const task = (id, attributes = '', content = '', ref = 't') =>
  `<step id="${id}" ${attributes}><tasklet ref="${ref}"/>${content}</step>`;
export const springChunk = (attributes = 'commit-interval="2"', content = '') =>
  `<step id="s"><tasklet><chunk reader="r" writer="w" ${attributes}>${content}</chunk></tasklet></step>`;
/** One of Spring's own classes, whose package does not matter. */
export const stock = (name, attributes = '', content = '') =>
  `<b:bean class="org.springframework.batch.item.${name}" ${attributes}>${content}</b:bean>`;
export const holding = (name, content) => `<b:property name="${name}">${content}</b:property>`;

export function flatReader(
  attributes,
  tokenizer = stock('DelimitedLineTokenizer', 'p:names="id,n"'),
  mapper = stock('BeanWrapperFieldSetMapper'),
) {
  const lineMapper = stock(
    'DefaultLineMapper',
    '',
    holding('lineTokenizer', tokenizer) + holding('fieldSetMapper', mapper),
  );
  return stock('FlatFileItemReader', attributes, holding('lineMapper', lineMapper));
}

export const flatWriter = (attributes, aggregator = stock('DelimitedLineAggregator')) =>
  stock('FlatFileItemWriter', attributes, holding('lineAggregator', aggregator));
