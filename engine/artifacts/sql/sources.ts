import { resolve } from 'node:path';
import type { Properties } from '../../definition/model.ts';
import { StepwellError } from '../../errors.ts';
import { didYouMean } from '../../suggestion.ts';
import type { BuiltInContext } from '../built-in.ts';
import { readerFor } from '../formats/by-extension.ts';
import { parameterValue } from '../parameter-value.ts';
import { familyOf } from '../settings.ts';
import type { QuerySettings } from './declarations.ts';
import { type Node, nodesOf, type Syntax } from './syntax.ts';

/** A table of the query that stands for files. */
export interface Source {
  name: string;
  reader: string;
  properties: Properties;
}

const READS_FILES = /^(?:read_\w+|parquet_\w+|sniff_csv|glob|query|query_table)$/i;

const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** How another step of the job reads this file, short of which of its rows it takes. */
function declaredReading(path: string, context: BuiltInContext): Properties {
  const declared = context
    .declaredFiles()
    .find((file) => file.direction === 'input' && file.ref.endsWith('Reader') && file.settings.path === path);
  if (!declared) return {};
  const given = Object.entries(declared.settings).filter(
    ([name, value]) => value !== undefined && name !== 'firstItem' && name !== 'lastItem',
  );
  return { reader: declared.ref, ...Object.fromEntries(given.map(([name, value]) => [name, String(value)])) };
}

function sourceOf(
  name: string,
  path: string,
  own: Properties,
  settings: QuerySettings,
  context: BuiltInContext,
): Source {
  const { decimalMark, dateFormat } = settings;
  const { reader = readerFor(path), ...properties }: Properties = {
    ...(Object.keys(own).length === 0 && declaredReading(path, context)),
    ...(decimalMark && { decimalMark }),
    ...(dateFormat && { dateFormat }),
    ...own,
    path,
  };
  if (!reader.endsWith('Reader') || reader === 'sqlReader') {
    throw new StepwellError('bad-property', `"table.${name}.reader" must name a reader of files, such as csvReader.`);
  }
  return { name, reader, properties };
}

/** The files that a query names: as a quoted path, as `$parameter`, or through a `table.` property. */
export function sourcesOf(
  { root, parameterTables }: Syntax,
  settings: QuerySettings,
  context: BuiltInContext,
): Source[] {
  const nodes = nodesOf(root);
  const direct = nodes.find((node) => READS_FILES.test(node.function?.function_name ?? ''))?.function;
  if (direct) {
    const message = `A query cannot call ${direct.function_name}. Name the file itself, as in: from 'orders.csv'.`;
    throw new StepwellError('bad-query', message);
  }
  const tables = familyOf(settings, 'table');
  const pathOf = (node: Node): string | undefined => {
    const name = node.table_name!;
    if (parameterTables.has(node)) return parameterValue(context.job.parameters, parameterTables.get(node)!);
    const declared = Object.keys(tables).find((key) => !key.includes('.') && sameName(key, name));
    return declared ? tables[declared] : /[./\\]/.test(name) ? name : undefined;
  };
  const sources: Source[] = [];
  for (const node of nodes.filter(({ type, schema_name }) => type === 'BASE_TABLE' && !schema_name)) {
    const name = node.table_name!;
    const path = pathOf(node);
    if (path === undefined || sources.some((source) => source.name === name)) continue;
    if (
      sources.some(
        (source) => sameName(source.name, name) && source.properties.path === resolve(context.workingFolder, path),
      )
    )
      continue;
    const prefix = Object.keys(tables)
      .map((key) => key.split('.')[0])
      .find((key) => sameName(key, name));
    const own = prefix ? familyOf(tables, prefix) : {};
    sources.push(sourceOf(name, resolve(context.workingFolder, path), own, settings, context));
  }
  const names = sources.map(({ name }) => name);
  for (const key of Object.keys(tables).filter((candidate) => candidate.includes('.'))) {
    const [table] = key.split('.');
    if (Object.hasOwn(tables, table) || names.some((name) => sameName(name, table))) continue;
    throw new StepwellError(
      'bad-property',
      `"table.${key}" is for a table that the query lacks.${didYouMean(table, names)}`,
    );
  }
  return sources;
}
