import fs from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { StepwellError } from '../../../errors.ts';
import type { BuiltInContext } from '../../built-in.ts';
import type { InputFile } from '../../files/input-file.ts';
import type { Batch, InputFormat } from '../../files/input-format.ts';
import { isGzip } from '../../files/paths.ts';
import { DatabaseError } from '../../sql/database-error.ts';
import { Database, quoteSource, quoteText, TRANSFER_LIMITS } from '../../sql/database.ts';
import { copyStatement, describe, type ResultColumn, ResultShape } from '../../sql/result.ts';
import { readTransfer, type TransferCells } from '../../sql/transfer.ts';
import { SHORTEST_COLUMNS } from './metadata.ts';

const ROWS_AT_ONCE = 100_000;
const ROW_NUMBER = 'file_row_number';

/** Many files called `.parquet.gz` are plain Parquet, with only their columns packed. */
async function unpacked(path: string, folder: string): Promise<string> {
  if (!isGzip(path)) return path;
  const plain = join(folder, 'unpacked');
  try {
    await pipeline(fs.createReadStream(path), createGunzip(), fs.createWriteStream(plain));
    return plain;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code?.startsWith('Z_')) return path;
    throw error;
  }
}

async function columnsOf(database: Database, source: string, query: string): Promise<ResultColumn[]> {
  // DuckDB would round such a column to floating point.
  const [tooLong] = await database.run(`SELECT name FROM parquet_schema(${source}) WHERE precision > 38`);
  if (tooLong) {
    const message = `The column "${tooLong[0]}" is a decimal of more than 38 digits, which cannot be read exactly. Ask for it as text.`;
    throw new StepwellError('wrong-format', message);
  }
  const listed = await database.run(
    `SELECT unnest(try(decode(value)::JSON::VARCHAR[])) FROM parquet_kv_metadata(${source}) ` +
      `WHERE key = ${quoteText(SHORTEST_COLUMNS)}::BLOB`,
  );
  const shortest = new Set(listed.flat());
  return (await describe(database, query)).map((column) =>
    shortest.has(column.name) ? { ...column, style: 'shortest' } : column,
  );
}

/** The row numbers at which to cut the file, so that no row group is decoded twice. The last is its row count. */
async function cutsOf(database: Database, source: string): Promise<number[]> {
  const groups = await database.run(
    `SELECT row_group_num_rows FROM parquet_metadata(${source}) WHERE column_id = 0 ORDER BY row_group_id`,
  );
  const cuts = [0];
  let start = 0;
  for (const [rows] of groups) {
    if (cuts.at(-1)! - start >= ROWS_AT_ONCE) cuts.push((start = cuts.at(-1)!));
    cuts[cuts.length - 1] += Number(rows);
  }
  return cuts;
}

/** Has DuckDB write the file's rows a part at a time, each on another core while the one before is being read. */
async function* partsOf(
  database: Database,
  query: string,
  columns: ResultColumn[],
  cuts: number[],
): AsyncGenerator<{ path: string; end: number }> {
  const pathOf = (part: number): string => join(database.folder, `rows-${part % 2}`);
  const copy = (part: number): Promise<unknown> => {
    const range = `WHERE ${ROW_NUMBER} >= ${cuts[part - 1] ?? 0} AND ${ROW_NUMBER} < ${cuts[part]}`;
    const copied = database.run(copyStatement(cuts.length > 1 ? `${query} ${range}` : query, columns, pathOf(part)));
    // A failure waits its turn, after the rows before it.
    copied.catch(() => {});
    return copied;
  };
  let copying = copy(0);
  try {
    for (const [part, end] of cuts.entries()) {
      await copying;
      if (part + 1 < cuts.length) copying = copy(part + 1);
      yield { path: pathOf(part), end };
    }
  } finally {
    await copying.catch(() => {});
  }
}

async function* batchesOf(database: Database, file: InputFile): AsyncGenerator<Batch> {
  const source = quoteSource(await unpacked(file.path, database.folder));
  const query = `FROM read_parquet(${source}, hive_partitioning = false)`;
  const columns = await columnsOf(database, source, query);
  const cuts = await cutsOf(database, source);
  const total = cuts.at(-1)!;
  // A column of the file's own would hide DuckDB's row number.
  const canCut = !columns.some(({ name }) => name.toLowerCase() === ROW_NUMBER);
  const textsOf = (cells: TransferCells): string[] =>
    columns.map(({ type }, at) => (type === 'VARCHAR' ? cells.text(at) : ''));
  let shape: ResultShape | undefined;
  let row = 0;
  for await (const { path, end } of partsOf(database, query, columns, canCut ? cuts : [total])) {
    for await (const { records } of readTransfer(path)) {
      shape ??= new ResultShape(columns, file.spelling(records.map(textsOf)));
      const entries = records.map((cells) => shape!.row(cells, file.path, ++row));
      yield { entries, columns: shape.columns, done: row / total };
    }
    if (row !== end) throw new StepwellError('file-error', 'The file holds fewer rows than it says. Get a new copy.');
  }
  if (!shape) yield { entries: [], columns: new ResultShape(columns, {}).columns };
}

export function parquetInput({ scratchFolder }: BuiltInContext): InputFormat {
  return async function* (file) {
    // Each statement is short, and Stop is better heard between two rows, where the step can commit.
    const database = await Database.open({ scratchFolder, signal: new AbortController().signal }, TRANSFER_LIMITS);
    try {
      yield* batchesOf(database, file);
    } catch (error) {
      throw error instanceof DatabaseError ? error.about(file.path) : error;
    } finally {
      database.close();
    }
  };
}
