import fs from 'node:fs';
import { join } from 'node:path';
import type { DuckDBConnection, DuckDBInstance, DuckDBType, DuckDBValue } from '@duckdb/node-api';
import { explainFileError } from '../../errors.ts';
import { makeFolder } from '../../storage/disk.ts';
import type { BuiltInContext } from '../built-in.ts';
import { DatabaseError } from './database-error.ts';

export interface DatabaseLimits {
  /** In megabytes. What does not fit is spilled to disk. */
  memory: number;
  threads: number;
}

/** For moving rows into or out of a file. One thread is what makes the bytes the same every time. */
export const TRANSFER_LIMITS: DatabaseLimits = { memory: 200, threads: 1 };

export type Bindings = Record<string, { value: DuckDBValue; type: DuckDBType }>;

export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;
export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** DuckDB takes every path that it reads for a glob, so the characters of one are made to match themselves. */
export const quoteSource = (path: string): string => quoteText(path.replace(/[*?[]/g, '[$&]'));

const FOLDER_PREFIX = 'duckdb-';

/** A private in-memory DuckDB that downloads nothing, spills to the step's scratch folder and obeys Stop. */
export class Database {
  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
    /** For files on their way in or out. Gone on `close`. */
    readonly folder: string,
    private readonly signal: AbortSignal,
  ) {}

  static async open(
    { scratchFolder, signal }: Pick<BuiltInContext, 'scratchFolder' | 'signal'>,
    { memory, threads }: DatabaseLimits,
  ): Promise<Database> {
    const { DuckDBInstance } = await import('@duckdb/node-api');
    makeFolder(scratchFolder, 0o700);
    const ours = `${FOLDER_PREFIX}${process.pid}-`;
    for (const name of fs.readdirSync(scratchFolder)) {
      // What a killed runner left.
      if (name.startsWith(FOLDER_PREFIX) && !name.startsWith(ours)) {
        fs.rmSync(join(scratchFolder, name), { recursive: true, force: true });
      }
    }
    const folder = fs.mkdtempSync(join(scratchFolder, ours));
    const instance = await DuckDBInstance.create(':memory:', {
      memory_limit: `${memory}MiB`,
      threads: String(threads),
      temp_directory: join(folder, 'spill'),
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      allow_community_extensions: 'false',
      enable_external_file_cache: 'false',
    });
    const connection = await instance.connect();
    await connection.run("SET errors_as_json = true; SET TimeZone = 'UTC'");
    return new Database(instance, connection, folder, signal);
  }

  /** Runs SQL and gives its few rows. Throws a `DatabaseError`, or the signal's reason after a Stop. */
  async run(sql: string, bindings?: Bindings): Promise<DuckDBValue[][]> {
    this.signal.throwIfAborted();
    const entries = Object.entries(bindings ?? {});
    const values =
      entries.length > 0 ? Object.fromEntries(entries.map(([name, { value }]) => [name, value])) : undefined;
    const types = Object.fromEntries(entries.map(([name, { type }]) => [name, type]));
    // An interrupt is lost if it comes just before the statement begins, so it is repeated.
    const watch = setInterval(() => this.signal.aborted && this.connection.interrupt(), 20);
    try {
      return (await this.connection.runAndReadAll(sql, values, types)).getRows();
    } catch (error) {
      this.signal.throwIfAborted();
      throw DatabaseError.from(error as Error);
    } finally {
      clearInterval(watch);
    }
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
    try {
      fs.rmSync(this.folder, { recursive: true, force: true });
    } catch (error) {
      throw explainFileError(error);
    }
  }
}

export async function withDatabase<Result>(
  context: BuiltInContext,
  limits: DatabaseLimits,
  use: (database: Database) => Promise<Result>,
): Promise<Result> {
  const database = await Database.open(context, limits);
  try {
    return await use(database);
  } finally {
    database.close();
  }
}
