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

/** Works in a DuckDB file, which is made if it is missing and `access` allows. Call it `exclusively`. */
export function withDatabaseFile<Result>(
  path: string,
  access: 'READ_ONLY' | 'READ_WRITE',
  context: BuiltInContext,
  limits: DatabaseLimits,
  use: (database: Database) => Promise<Result>,
): Promise<Result> {
  return withDatabase(context, limits, async (database) => {
    try {
      // A new file is one that every DuckDB since 1.0 can open.
      const version = fs.existsSync(path) || access === 'READ_ONLY' ? '' : ", STORAGE_VERSION 'v1.0.0'";
      // A row group is held in memory while it is written.
      const groups = access === 'READ_WRITE' ? ', ROW_GROUP_SIZE 32768' : '';
      await database.run(
        `ATTACH ${quoteText(path)} AS stepwell_file (TYPE duckdb, ${access}${version}${groups}); USE stepwell_file`,
      );
      return await use(database);
    } catch (error) {
      throw error instanceof DatabaseError ? error.about(path) : error;
    }
  });
}
