import { columnNames } from '../../artifacts/files/header.ts';
import { extensionOf, readerFor } from '../../artifacts/formats/by-extension.ts';
import { PRESETS } from '../../artifacts/formats/lines/pattern.ts';
import { StepwellError } from '../../errors.ts';
import type { Source } from '../recipe.ts';
import { guessEncoding } from './encoding.ts';
import { firstLines, headOf } from './head.ts';
import { filesOf, MOST_FILES } from './reading.ts';
import { usualSpelling } from './sample.ts';

type Reader = Source['reader'];

const OTHER_SPREADSHEETS = ['xls', 'xlsb', 'ods', 'numbers'];

/** Columns start where text follows a place that is a space in every line. */
function guessLayout(lines: string[]): string[] {
  const rows = lines.filter((line) => line.trim()).map((line) => Array.from(line));
  const width = Math.max(0, ...rows.map(({ length }) => length));
  const isGap = (at: number): boolean => rows.every((row) => (row[at] ?? ' ') === ' ');
  const starts = Array.from({ length: width }, (_, at) => at).filter((at) => !isGap(at) && (at === 0 || isGap(at - 1)));
  const heading = (index: number): string =>
    rows[0]
      .slice(starts[index], starts[index + 1])
      .join('')
      .trim();
  const headed = rows.length > 1 && starts.every((_, index) => /^[^\d[\]]*$/.test(heading(index))) && heading(0) !== '';
  // Under a header, words with no name over them belong to the column before.
  const kept = starts.flatMap((start, index) => (headed && !heading(index) ? [] : { start, name: heading(index) }));
  const names = columnNames(kept.map(({ name }) => (headed ? name : '')));
  return kept.map(({ start }, index) => {
    const name = /^\w+$/.test(names[index]) ? names[index] : `[${names[index]}]`;
    return `${name} ${index === 0 ? 1 : start + 1}-${kept[index + 1]?.start ?? ''}`;
  });
}

function guessPreset(lines: string[]): string | undefined {
  return (['combined', 'common'] as const).find(
    (preset) => 2 * lines.filter((line) => new RegExp(PRESETS[preset]).test(line)).length > lines.length,
  );
}

/** Where the extension says only that it is text. */
function readerOfText(lines: string[], byName: Reader): Reader {
  const all = (pattern: RegExp): boolean => lines.length > 1 && lines.every((line) => pattern.test(line) || !line);
  if (guessPreset(lines)) return 'lineReader';
  if (all(/^\{".*\}\s*$/)) return 'jsonReader';
  const padded =
    !lines.some((line) => /[\t;|]/.test(line)) && !all(/,/) && lines.some((line) => /\S {2,}\S/.test(line));
  return byName === 'csvReader' && lines.length > 1 && padded && guessLayout(lines).length > 1
    ? 'fixedWidthReader'
    : byName;
}

async function guessReader(path: string, named: Reader | undefined): Promise<Source> {
  const files = (await filesOf({ path, reader: 'csvReader', settings: {} })).slice(0, MOST_FILES);
  const extension = extensionOf(files[0]);
  if (!named && OTHER_SPREADSHEETS.includes(extension)) {
    const message = `A .${extension} file cannot be read. Save it as an Excel workbook (.xlsx) or as CSV.`;
    throw new StepwellError('unknown-format', message, { place: { file: files[0] } });
  }
  let reader = named ?? (readerFor(files[0]) as Reader);
  if (['excelReader', 'parquetReader', 'xmlReader'].includes(reader)) return { path, reader, settings: {} };

  const head = await headOf(files[0]);
  const encoding = await guessEncoding(files);
  const lines = await firstLines(head, encoding, 100).catch(() => []);
  if (!named && lines.some((line) => line.includes('\0'))) {
    const message = 'This is not a file of rows. Choose a CSV, Excel, JSON, XML, Parquet, text or log file.';
    throw new StepwellError('unknown-format', message, { place: { file: files[0] } });
  }
  if (!named && !['csv', 'tsv'].includes(extension) && reader !== 'jsonReader') reader = readerOfText(lines, reader);
  const preset = reader === 'lineReader' && guessPreset(lines);
  const settings = {
    ...(encoding && { encoding }),
    ...(preset && { preset }),
    ...(reader === 'jsonReader' && { flatten: 'true' }),
    ...(reader === 'fixedWidthReader' && { layout: guessLayout(lines).join(', ') || 'line 1-' }),
  };
  return { path, reader, settings };
}

/** A reader for the files, unless one is named, with the settings that it cannot find for itself in every file. */
export async function guessSource({ path, reader }: { path: string; reader?: Reader }): Promise<Source> {
  const source = await guessReader(path, reader);
  return { ...source, settings: { ...source.settings, ...(await usualSpelling(source)) } };
}
