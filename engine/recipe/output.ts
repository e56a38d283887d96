import fs from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { DeclaredFile } from '../artifacts/built-in.ts';
import { matchingFiles } from '../artifacts/files/globs.ts';
import { realPath, templateParts } from '../artifacts/files/paths.ts';
import { filesReplacedBy } from '../operator/replaced-files.ts';
import { columnById, isWritten, lookupsOf } from './formulas.ts';
import type { Recipe } from './recipe.ts';
import type { OutputPlan, RecipeProblem } from './views.ts';

interface Format {
  extension: string;
  writer: string;
  properties?: Record<string, string>;
}

export const FORMATS: Record<Recipe['output']['format'], Format> = {
  xlsx: { extension: 'xlsx', writer: 'excelWriter', properties: { sheet: 'Result' } },
  csv: { extension: 'csv', writer: 'csvWriter' },
  csvForExcel: { extension: 'csv', writer: 'csvWriter', properties: { dialect: 'excel' } },
  json: { extension: 'json', writer: 'jsonWriter' },
  jsonl: { extension: 'jsonl', writer: 'jsonWriter' },
  xml: { extension: 'xml', writer: 'xmlWriter' },
  parquet: { extension: 'parquet', writer: 'parquetWriter' },
};

export function outputPath(recipe: Recipe): string {
  const { folder, name, format, splitBy } = recipe.output;
  const split = columnById(recipe, splitBy);
  return join(folder, `${name.trim()}${split ? `-{${split.name.trim()}}` : ''}.${FORMATS[format].extension}`);
}

export function detailsPath({ output, summary }: Recipe): string | null {
  return summary && join(output.folder, `${output.name.trim()} rows.csv`);
}

export function outputsOf(recipe: Recipe): string[] {
  return [outputPath(recipe), detailsPath(recipe) ?? []].flat();
}

function folderFault(folder: string): string | false {
  if (!isAbsolute(folder)) return 'Choose a folder, or type its full path.';
  if (fs.existsSync(folder)) return !fs.statSync(folder).isDirectory() && 'This is a file. Choose a folder.';
  return templateParts(join(folder, 'file')).length > 1 && 'A new folder cannot have { } in its name.';
}

function splitFault(recipe: Recipe): string | false {
  const { splitBy } = recipe.output;
  if (splitBy === null) return false;
  const column = columnById(recipe, splitBy);
  const written = column && isWritten(column) && (recipe.summary?.groups.includes(splitBy) ?? true);
  if (!written) return 'Choose one of the columns that are written.';
  return /[{}/\\]/.test(column.name) && 'To split by this column, rename it without { } / or \\.';
}

/** Where a run would write, and what stands against that. */
export async function planOutput(recipe: Recipe): Promise<OutputPlan> {
  const { folder, name } = recipe.output;
  const faults = {
    folder: folderFault(folder),
    fileName: name.trim() ? /[\\/:*?"<>|{}]/.test(name) && 'A name cannot hold \\ / : * ? " < > | { }' : 'Type a name.',
    splitBy: splitFault(recipe),
  };
  const problems = Object.entries(faults).flatMap(([about, message]): RecipeProblem[] =>
    message ? [{ about, message }] : [],
  );
  const plan = { problems, path: outputPath(recipe), details: detailsPath(recipe), replaces: [] };
  if (problems.length > 0) return plan;

  const replaces = (await Promise.all(outputsOf(recipe).map(filesReplacedBy))).flat();
  const read = [...(await inputFiles(recipe.input)), ...lookupsOf(recipe).map(({ file }) => file)];

  const inputs = new Set(replaces.length > 0 ? read.map((path) => realPath(path)) : []);
  const victim = replaces.find((path) => inputs.has(realPath(path)));
  if (victim) problems.push({ about: 'fileName', message: `This would replace ${victim}, which the job reads.` });
  return { ...plan, replaces };
}

export function inputFiles({ path, outputs = [] }: Recipe['input']): Promise<string[]> {
  const written = outputs.map((output): DeclaredFile => ({
    step: '',
    ref: '',
    direction: 'output',
    path: output,
    settings: {},
  }));
  return matchingFiles(path, written);
}
