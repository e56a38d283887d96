import { Row } from '../../rows/row.ts';
import { stampOf } from '../../storage/fingerprint.ts';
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
    head: await linesOf(shown, source).catch(() => []),
  };
}
