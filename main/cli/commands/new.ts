import fs from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import { Option } from 'commander';
import { explainFileError, Refusal, StepwellError } from '../../../engine/errors.ts';
import type { Recipe, RecipeColumn, ShapedSample, SourceSample } from '../../../engine/recipe/views.ts';
import { counted, freeName } from '../../../engine/wording.ts';
import { assignments } from '../arguments.ts';
import type { Command } from '../command.ts';

interface NewOptions {
  out?: string;
  library?: boolean;
  name?: string;
  format: Recipe['output']['format'];
}

/** Leaves out the columns that some file lacks, so that the job runs as it is, and says what was settled how. */
function settle(recipe: Recipe, { columns, files, questions }: SourceSample): string[] {
  const problem = files.find((file) => file.problem)?.problem;
  if (problem) throw new StepwellError(problem.code, problem.message);
  const partial = new Set(files.flatMap(({ lacks, extra }) => [...lacks, ...extra]));
  recipe.columns = columns.map((column) => ({ ...column, keep: !partial.has(column.source) }));
  const place = { file: recipe.input.path };
  if (columns.length === 0) throw new StepwellError('empty-file', 'This is empty: it has no columns.', { place });
  if (columns.every(({ source }) => partial.has(source))) {
    throw new StepwellError('unlike-files', 'These files have no column in common. Narrow the pattern.', { place });
  }
  const { encoding } = recipe.input.settings;
  return [
    ...(encoding ? [`The text is read as ${encoding}. If letters look wrong, give encoding=NAME.`] : []),
    ...(partial.size > 0 ? [`Left out, as not every file has them: ${[...partial].join(', ')}.`] : []),
    ...questions.map(({ example, columns: [{ source }], setting, answers }) => {
      const ways = answers.map(({ value, reading }) => `${setting}=${value} for ${reading}`).join(' or ');
      return `"${example}" in ${source} is copied as text. To convert it, give ${ways}.`;
    }),
  ];
}

const isConverted = (column: RecipeColumn): boolean =>
  column.kind === 'file' && column.keep && !['asIs', 'text'].includes(column.type);

/** Nobody is watching a preview here, so a column with a value that does not fit its type is left as it is. */
function convertSafely({ columns }: Recipe, { rows, columns: written }: ShapedSample): string[] {
  const unfit = new Set(rows.map(({ fault }) => written[fault?.cell ?? -1]));
  for (const column of columns) if (column.kind === 'file' && unfit.has(column.name)) column.type = 'asIs';
  const names = columns.filter(isConverted).map(({ name }) => name);
  return names.length > 0 ? [`Read as numbers or dates: ${names.join(', ')}.`] : [];
}

function writeNew(file: string, xml: string): void {
  try {
    fs.writeFileSync(file, xml, { flag: 'wx' });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw explainFileError(error, file);
    throw new Refusal('file-exists', 'This file exists. Choose another name with --out.', { place: { file } });
  }
}

export const newJob: Command<NewOptions> = {
  usage: 'new <data> [property=value...]',
  summary: 'Write a starter job for a data file or a folder of them; the properties are for its reader',
  options: [
    new Option('--out <file>', 'the job file to write (default: named after the data)'),
    new Option('--library', 'save it in the library instead, where the app can edit it').conflicts('out'),
    new Option('--name <name>', "the job's name"),
    new Option('--format <format>', 'what the job writes')
      .choices(['xlsx', 'csv', 'json', 'jsonl', 'xml', 'parquet'])
      .default('xlsx'),
  ],
  examples: [
    'stepwell new orders.csv',
    'stepwell new branches --format csv --library',
    'stepwell new bank.csv dateFormat=dd/MM/yyyy --out bank-job.xml',
  ],
  async run(session, [data, ...words], { out, library, name, format }) {
    const recipe = await session.call('startRecipe', { paths: [data] });
    Object.assign(recipe.input.settings, assignments(words));
    const notes = settle(recipe, await session.call('sampleSource', { source: recipe.input }));
    if (recipe.columns.some(isConverted))
      notes.push(...convertSafely(recipe, await session.call('shapeSample', { recipe })));
    recipe.name = name ?? recipe.name;
    recipe.output = { ...recipe.output, format, folder: process.cwd() };
    recipe.output.name = freeName(recipe.output.name, (stem) => fs.existsSync(`${stem}.${format}`));

    let job: string;
    if (library) ({ job } = await session.call('saveRecipe', { recipe }));
    else {
      job = resolve(out ?? `${freeName(recipe.name, (stem) => fs.existsSync(`${stem}.xml`))}.xml`);
      writeNew(job, await session.call('recipeXml', { recipe }));
    }
    const { path: output } = await session.call('planRecipeOutput', { recipe });
    const columns = recipe.columns.flatMap((column) => (column.kind === 'file' && column.keep ? column.name : []));
    const shown = library ? job : relative('', job);
    session.print({ job, input: recipe.input.path, output, columns, notes }, () =>
      [
        `${library ? 'Saved' : 'Wrote'} ${shown}, which copies ${counted(columns.length, 'column')} to ${basename(output)}.`,
        ...notes,
        `Run it with: stepwell run ${/\s/.test(shown) ? `"${shown}"` : shown}`,
      ].join('\n'),
    );
  },
};
