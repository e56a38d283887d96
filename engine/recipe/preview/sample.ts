import { dirname, join } from 'node:path';
import { Row } from '../../rows/row.ts';
import { commonSpelling } from '../../rows/spelling.ts';
import { stampOf } from '../../storage/fingerprint.ts';
import { dataFilesIn } from '../input-path.ts';
import type { Source } from '../recipe.ts';
import type { SourceSample } from '../views.ts';
import { suggestColumns } from './column-types.ts';
import { firstLines, headOf } from './head.ts';
import { filesOf, readSource, sampledRow } from './reading.ts';

const HEAD_LINES = 12;

async function sheetsOf(path: string): Promise<string[]> {
  const { Workbook } = await import('../../artifacts/formats/excel/workbook.ts');
  const workbook = await Workbook.open(path);
  workbook.close();
  return workbook.sheets.filter(({ part }) => part).map(({ name }) => name);
}

async function linesOf(path: string, { reader, settings }: Source): Promise<string[]> {
  if (reader === 'excelReader' || reader === 'parquetReader') return [];
  return firstLines(await headOf(path), settings.encoding, HEAD_LINES);
}

/** What the files show beyond doubt, and a later one may not: a month's first days say nothing of their order. */
export async function usualSpelling(source: Source): Promise<Source['settings']> {
  const { names, evidence } = await readSource(source, await filesOf(source));
  const rows = evidence.filter((entry) => entry instanceof Row);
  const spellings = [...new Set(rows.map(({ columns }) => columns.spelling))];
  const { decimalMark, dateOrder } = commonSpelling(spellings);
  const isAsked = suggestColumns(names, rows).questions.some(({ setting }) => setting === 'usualDateOrder');
  return {
    // Points need no reminder, and taking them for granted would misread a later German file.
    ...(decimalMark === ',' && { usualDecimalMark: decimalMark }),
    ...(dateOrder && !isAsked && { usualDateOrder: dateOrder }),
  };
}

async function leftOutOf({ path, outputs = [] }: Source, matched: string[]): Promise<string[]> {
  if (stampOf(path)) return [];
  const known = new Set([...matched, ...outputs]);
  return (await dataFilesIn(dirname(path))).filter((name) => !known.has(join(dirname(path), name)));
}

export async function sampleSource(source: Source): Promise<SourceSample> {
  const paths = await filesOf(source);
  const { names, files, entries, evidence } = await readSource(source, paths);
  const shown = (files.find(({ problem }) => problem) ?? files[0]).path;
  return {
    files,
    fileCount: paths.length,
    bytes: paths.reduce((sum, path) => sum + (stampOf(path)?.size ?? 0), 0),
    ...suggestColumns(
      names,
      evidence.filter((entry) => entry instanceof Row),
    ),
    rows: entries.map((entry) => sampledRow(entry, names)),
    // Whatever keeps these from being read is already the file's problem.
    sheets: source.reader === 'excelReader' ? await sheetsOf(paths[0]).catch(() => []) : [],
    leftOut: await leftOutOf(source, paths).catch(() => []),
    head: await linesOf(shown, source).catch(() => []),
  };
}
