import type { BuiltInContext } from '../../artifacts/built-in.ts';
import type { FileReader } from '../../artifacts/files/file-reader.ts';
import type { Layout } from '../../artifacts/formats/csv/layout.ts';
import { DataError, explainFileError, messageOf, StepwellError } from '../../errors.ts';
import { columnKey, Columns } from '../../rows/columns.ts';
import type { Row } from '../../rows/row.ts';
import { stampOf } from '../../storage/fingerprint.ts';
import { givenSettings } from '../formulas.ts';
import { inputFiles } from '../output.ts';
import type { Source } from '../recipe.ts';
import type { SampledFile, SampledRow } from '../views.ts';
import { withContext } from './context.ts';

export const MOST_FILES = 100;
const ROWS = 100;
/** The columns of a pattern are those that most of its first few files have. */
const VOTERS = 5;
const REMEMBERED = 4;

export type Entry = Row | DataError;

interface FileReading {
  facts: SampledFile;
  columns: Columns | null;
  entries: Entry[];
}

export interface Reading {
  names: readonly string[];
  files: SampledFile[];
  /** About a hundred, taken evenly from the tops of the files. */
  entries: Entry[];
  /** All that were read, which say more about a column than those shown. */
  evidence: Entry[];
}

export function troubleOf(thrown: unknown): { code: string; message: string } {
  const error = explainFileError(thrown);
  return { code: error instanceof StepwellError ? error.code : 'unreadable', message: messageOf(error) };
}

export async function filesOf(source: Source): Promise<string[]> {
  const files = await inputFiles(source);
  if (files.length > 0) return files;
  throw new StepwellError('missing-file', 'No file is there. Check the path.', { place: { file: source.path } });
}

export function cellsOf(row: Row, names: readonly string[]): string[] {
  return names.map((name) => row.columns.indexOf(name)).map((index) => (index < 0 ? '' : row.text(index)));
}

export function sampledRow(entry: Entry, names: readonly string[]): SampledRow {
  if (!(entry instanceof DataError)) {
    const { file, line } = entry.origin()!;
    return { file, line, cells: cellsOf(entry, names) };
  }
  const { file = '', line = 0 } = entry.place;
  return { file, line, cells: [entry.raw ?? ''], fault: { reason: entry.message } };
}

async function readFile(
  { reader: ref, settings }: Source,
  path: string,
  expected: readonly string[],
  context: BuiltInContext,
): Promise<FileReading> {
  const facts: SampledFile = { path, linesAbove: 0, lacks: [], extra: [] };
  const entries: Entry[] = [];
  const reader = await context.create<FileReader>(ref, { ...givenSettings(settings), path }, expected);
  try {
    await reader.open(null);
    if (ref === 'csvReader' && reader.file) {
      const { dialect, above } = reader.file.settled as Layout;
      facts.delimiter = dialect.delimiter;
      facts.linesAbove = above.reduce((sum, [, lines]) => sum + lines, 0);
    }
    // With no mark, the reader keeps every row that it has given.
    while (entries.length < ROWS) {
      try {
        const row = await reader.readItem();
        if (!row) break;
        entries.push(row);
      } catch (error) {
        if (!(error instanceof DataError)) throw error;
        entries.push(error);
      }
    }
    const preamble = ref === 'excelReader' ? await reader.preambleOf(path) : undefined;
    if (preamble && 'sheet' in preamble) facts.sheet = preamble.sheet.name;
  } catch (error) {
    facts.problem = troubleOf(error);
  } finally {
    await reader.close();
  }
  const row = entries.find((entry): entry is Row => !(entry instanceof DataError));
  return { facts, entries, columns: reader.columns ?? row?.columns ?? null };
}

function commonestNames(readings: FileReading[]): readonly string[] {
  const lists = readings.flatMap(({ columns }) => (columns?.names.length ? [columns.names] : []));
  const keys = lists.map((names) => JSON.stringify(names.map(columnKey).sort()));
  const votes = keys.map((key) => keys.filter((other) => other === key).length);
  return lists[votes.indexOf(Math.max(...votes))] ?? [];
}

async function readFiles(source: Source, paths: string[], context: BuiltInContext): Promise<Reading> {
  const readings: FileReading[] = [];
  for (const path of paths.slice(0, VOTERS)) readings.push(await readFile(source, path, [], context));
  const names = commonestNames(readings);
  if (paths.length > 1) {
    const common = new Columns(names);
    for (const [index, path] of paths.entries()) {
      const { facts, columns } = (readings[index] = await readFile(source, path, names, context));
      // Among others, an empty file is one with no rows.
      if (facts.problem?.code === 'empty-file') delete facts.problem;
      if (columns?.names.length) facts.lacks = names.filter((name) => columns.indexOf(name) < 0);
      facts.extra = columns?.names.filter((name) => common.indexOf(name) < 0) ?? [];
    }
  }
  const count = (depth: number): number => readings.reduce((sum, one) => sum + Math.min(depth, one.entries.length), 0);
  let depth = 1;
  while (depth < ROWS && count(depth) < ROWS) depth++;
  return {
    names,
    files: readings.map(({ facts }) => facts),
    entries: readings.flatMap(({ entries }) => entries.slice(0, depth)),
    evidence: readings.flatMap(({ entries }) => entries.slice(0, 5 * depth)),
  };
}

const remembered = new Map<string, Reading>();

/** The first rows of each of the first files, through the reader that the job would use. */
export async function readSource(source: Source, allFiles: string[]): Promise<Reading> {
  const paths = allFiles.slice(0, MOST_FILES);
  const key = JSON.stringify([source.reader, givenSettings(source.settings), paths, paths.map(stampOf)]);
  const reading =
    remembered.get(key) ?? (await withContext({ previewing: true }, (context) => readFiles(source, paths, context)));
  remembered.delete(key);
  // A file that was locked or forbidden may be readable now, with the same stamp.
  if (!reading.files.some(({ problem }) => problem)) remembered.set(key, reading);
  if (remembered.size > REMEMBERED) remembered.delete(remembered.keys().next().value!);
  return reading;
}
