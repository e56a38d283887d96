import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { explainFileError } from '../../errors.ts';
import type { BuiltInContext } from '../built-in.ts';
import { DatabaseError } from './database-error.ts';
import { type Database, type DatabaseLimits, quoteText, withDatabase } from './database.ts';

/** DuckDB's own lock keeps other processes out of a file, but not the other flows and partitions of this one. */
export async function exclusively<Result>(
  path: string,
  signal: AbortSignal,
  use: () => Promise<Result>,
): Promise<Result> {
  const lock = join(tmpdir(), `stepwell-${process.pid}-${crc32(path.toLowerCase())}.lock`);
  const processStart = Date.now() - process.uptime() * 1000;
  for (;;) {
    try {
      fs.mkdirSync(lock);
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw explainFileError(error);
      const made = fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      // A killed process that had the same number left it.
      if (made < processStart) fs.rmSync(lock, { recursive: true, force: true });
      await sleep(20, undefined, { signal });
    }
  }
  return use().finally(() => fs.rmSync(lock, { recursive: true, force: true }));
}

/** To write, with so many rows in a row group: a multiple of 2,048. */
export type Access = 'read' | { groupRows: number };

/** Works in a DuckDB file, which writing makes if it is missing. Call it `exclusively`. */
export function withDatabaseFile<Result>(
  path: string,
  access: Access,
  context: BuiltInContext,
  limits: DatabaseLimits,
  use: (database: Database) => Promise<Result>,
): Promise<Result> {
  return withDatabase(context, limits, async (database) => {
    try {
      // A new file is one that every DuckDB since 1.0 can open.
      const version = fs.existsSync(path) ? '' : ", STORAGE_VERSION 'v1.0.0'";
      const mode = access === 'read' ? 'READ_ONLY' : `READ_WRITE, ROW_GROUP_SIZE ${access.groupRows}${version}`;
      await database.run(`ATTACH ${quoteText(path)} AS stepwell_file (TYPE duckdb, ${mode}); USE stepwell_file`);
      return await use(database);
    } catch (error) {
      throw error instanceof DatabaseError ? error.about(path) : error;
    }
  });
}
