import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { isGzip } from '../artifacts/files/paths.ts';
import { Refusal } from '../errors.ts';
import { safeName } from '../wording.ts';
import {
  columnById,
  conditionOf,
  conversionOf,
  formulaOf,
  isWritten,
  lookupParameters,
  lookupProperties,
  quoteName,
  readerProperties,
} from './formulas.ts';
import { detailsPath, FORMATS, outputPath } from './output.ts';
import { shapeProblems } from './problems.ts';
import type { Recipe, RecipeColumn } from './recipe.ts';
import { summaryQuery } from './summary.ts';

/** Text that is ready to stand in an attribute. */
type Markup = { markup: string };
type Values = Record<string, string | string[] | Markup>;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '"': '&quot;' };
// JSL has no escapes, but never scans what it has substituted. So these signs come from properties of the step.
const SIGNS = { hash: '#', semicolon: ';' };
const sign = (name: keyof typeof SIGNS): string => `#{jobProperties['${name}']}`;

export function jobNameOf(name: string): string {
  return safeName(name.replaceAll('.', '-')).replace(/^(?=\p{N})/u, 'job-');
}

function escaped(text: string, ends = /#(?=\{)/g): string {
  if (/[^\t\n\r -\ufffd]/.test(text)) {
    throw new Refusal('control-character', `A job cannot hold the control character in ${JSON.stringify(text)}.`);
  }
  return text
    .replace(ends, (found) => sign(found === '#' ? 'hash' : 'semicolon'))
    .replace(/[&<"\t\n\r]/g, (found) => ENTITIES[found] ?? `&#${found.charCodeAt(0)};`);
}

function parameter(name: string, fallback: string): Markup {
  return { markup: `#{jobParameters['${name}']}?:${escaped(fallback, /#(?=\{)|;/g)};` };
}

function element(name: string, attributes: string, children: string[]): string[] {
  if (children.length === 0) return [`<${name}${attributes}/>`];
  return [`<${name}${attributes}>`, ...children.map((line) => `  ${line}`), `</${name}>`];
}

/** A list is one value with a line for each part, which XML joins with spaces. */
function properties(values: Values): string[] {
  const lines = Object.entries(values).flatMap(([name, value]) => {
    const start = `<property name="${escaped(name)}" value="`;
    if (!Array.isArray(value)) return `${start}${typeof value === 'string' ? escaped(value) : value.markup}"/>`;
    if (value.length <= 1) return value.map((only) => `${start}${escaped(only)}"/>`);
    return [start, ...value.map((part, at) => `  ${escaped(part)}${at === value.length - 1 ? '"/>' : ''}`)];
  });
  return lines.length > 0 ? element('properties', '', lines) : [];
}

function artifact(role: string, ref: string, values: Values): string[] {
  return element(role, ` ref="${ref}"`, properties(values));
}

function step(attributes: string, body: string[]): string[] {
  const used = Object.entries(SIGNS).filter(([name]) => body.some((line) => line.includes(sign(name as 'hash'))));
  return element('step', attributes, [...properties(Object.fromEntries(used)), ...body]);
}

function prefixed(prefix: string, values: Record<string, string> = {}): Values {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [`${prefix}.${name}`, value]));
}

function selectItem(recipe: Recipe, column: RecipeColumn): string {
  const formula = formulaOf(recipe, column).trim();
  const conversion = conversionOf(recipe, column);
  const name = quoteName(column.name.trim());
  if (conversion) return `${conversion}(${formula}) as ${name}`;
  return formula === name ? name : `${formula} as ${name}`;
}

/** Records that name their own columns may bring one that the preview did not reach, and it must not be lost. */
function unseenColumns({ input, columns, summary }: Recipe): string[] {
  if (summary || !['jsonReader', 'xmlReader'].includes(input.reader) || !fs.existsSync(input.path)) return [];
  const gone = columns.flatMap((column) =>
    column.kind === 'file' && !(column.keep && column.name.trim() === column.source) ? quoteName(column.source) : [],
  );
  return [gone.length > 0 ? `* except (${gone.join(', ')})` : '*'];
}

function transformOf(recipe: Recipe): Values {
  const named = recipe.columns.filter(isWritten).map((column) => selectItem(recipe, column));
  const select = [...named, ...unseenColumns(recipe)];
  const where = recipe.filters.map((filter, at, { length }) => {
    const condition = conditionOf(recipe, filter).trim();
    return `${at > 0 ? 'and ' : ''}${filter.test === 'formula' && length > 1 ? `(${condition})` : condition}`;
  });
  const { encoding } = lookupProperties(recipe);
  return {
    where,
    select: select.map((item, at) => (at < select.length - 1 ? `${item},` : item)),
    ...(encoding && { 'lookup.encoding': parameter('lookupEncoding', encoding) }),
  };
}

/** `fileRanges` shares out the files of any pattern, and cuts a single file only if it is plain CSV. */
function canUseAllCores({ input: { path, reader, settings } }: Recipe): boolean {
  return !fs.existsSync(path) || (reader === 'csvReader' && !isGzip(path) && !settings.encoding);
}

/** The default of the parameter `encoding`. The other formats say themselves how they are encoded, or have a standard. */
function encodingOf({ input: { reader, settings } }: Recipe): string | undefined {
  return settings.encoding || (['csvReader', 'fixedWidthReader', 'lineReader'].includes(reader) ? 'utf-8' : undefined);
}

function rowsStep(recipe: Recipe): string[] {
  const { input, output, badRows } = recipe;
  const format = FORMATS[output.format];
  const details = detailsPath(recipe);
  const encoding = encodingOf(recipe);
  const chunk = [
    ...artifact('reader', input.reader, {
      path: parameter('input', input.path),
      ...readerProperties(recipe),
      ...(encoding && { encoding: parameter('encoding', encoding) }),
    }),
    ...artifact('processor', 'transform', transformOf(recipe)),
    ...(details
      ? artifact('writer', 'csvWriter', { path: parameter('details', details) })
      : artifact('writer', format.writer, { path: parameter('output', outputPath(recipe)), ...format.properties })),
    ...element('skippable-exception-classes', '', ['<include class="DataError"/>']),
  ];
  return step(` id="rows"${details ? ' next="totals"' : ''}`, [
    ...element('chunk', ` item-count="1000" skip-limit="${parameter('skips', String(badRows)).markup}"`, chunk),
    ...(canUseAllCores(recipe) ? element('partition', '', ['<mapper ref="fileRanges"/>']) : []),
  ]);
}

function totalsStep(recipe: Recipe): string[] {
  const { clauses, properties: reading } = summaryQuery(recipe);
  const batchlet = artifact('batchlet', 'sql', {
    query: clauses,
    'table.details': parameter('details', detailsPath(recipe)!),
    ...reading,
    path: parameter('output', outputPath(recipe)),
    ...prefixed('writer', FORMATS[recipe.output.format].properties),
  });
  return step(' id="totals"', batchlet);
}

/** The recipe as JSL. A formula is put in only once it has parsed alone, so none can run into its neighbours. */
export function jobXml(recipe: Recipe): string {
  const [problem] = shapeProblems(recipe);
  if (problem) throw new Refusal('bad-recipe', problem.message);
  const attributes = ` id="${jobNameOf(recipe.name)}" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0"`;
  const job = element('job', attributes, [...rowsStep(recipe), ...(recipe.summary ? totalsStep(recipe) : [])]);
  return ['<?xml version="1.0" encoding="UTF-8"?>', ...job, ''].join('\n');
}

/** The `stepwell.json` that gives the launcher its labels, and the lookup files their defaults. */
export function jobManifest(recipe: Recipe): object {
  const split = columnById(recipe, recipe.output.splitBy)?.name.trim();
  const { path } = recipe.input;
  const lists = [...lookupParameters(recipe)];
  const lookups = lists.length > 0 ? `, looks values up in ${lists.map(([file]) => basename(file)).join(' and ')}` : '';
  const result = `${recipe.summary ? 'totals to ' : ''}${basename(outputPath(recipe))}`;
  return {
    description: `Reads ${basename(path)}${fs.existsSync(path) ? '' : ` in ${basename(dirname(path))}`}${lookups}, and writes ${result}.`,
    parameters: {
      input: { label: 'Input', description: 'A file, or a pattern such as folder/*.csv.' },
      ...Object.fromEntries(lists.map(([file, name]) => [name, { type: 'input', default: file }])),
      output: { label: 'Save as', ...(split && { description: `{${split}} stands for each value of that column.` }) },
      ...(recipe.summary && { details: { label: 'Save the rows behind the totals as', type: 'output' } }),
      ...(encodingOf(recipe) && {
        encoding: { label: 'Encoding', description: 'Of the input, such as utf-8 or windows-1252.' },
      }),
      ...(lookupProperties(recipe).encoding && { lookupEncoding: { label: 'Encoding of the lookup files' } }),
      skips: {
        label: 'Bad rows allowed',
        description: 'This many are set aside; one more stops the job.',
        identifying: false,
      },
    },
  };
}
