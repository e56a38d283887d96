import fs from 'node:fs';
import { createRequire } from 'node:module';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import type { DuckDBConnection, DuckDBInstance, DuckDBType, DuckDBValue } from '@duckdb/node-api';
import { explainFileError } from '../../errors.ts';
import { makeFolder } from '../../storage/disk.ts';
import type { BuiltInContext } from '../built-in.ts';
import { DatabaseError } from './database-error.ts';

export interface DatabaseLimits {
  /** In megabytes. What does not fit is spilled to disk. */
  memory: number;
  /** Whether a statement that can neither fit nor spill is tried again with more, up to half of the machine's. */
  mayGrow: boolean;
  threads: number;
}

/** Keeps a chunk step small. One thread is what makes the bytes the same every time. */
export const TRANSFER_LIMITS: DatabaseLimits = { memory: 160, mayGrow: true, threads: 1 };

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
    private limits: DatabaseLimits,
  ) {}

  static async open(
    { scratchFolder, signal }: Pick<BuiltInContext, 'scratchFolder' | 'signal'>,
    limits: DatabaseLimits,
  ): Promise<Database> {
    // `import` would first scan this CommonJS package's many files for their exports.
    const { DuckDBInstance }: typeof import('@duckdb/node-api') = createRequire(import.meta.url)('@duckdb/node-api');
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
      memory_limit: `${limits.memory}MiB`,
      threads: String(limits.threads),
      temp_directory: join(folder, 'spill'),
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      allow_community_extensions: 'false',
      enable_external_file_cache: 'false',
    });
    const connection = await instance.connect();
    await connection.run("SET errors_as_json = true; SET TimeZone = 'UTC'");
    return new Database(instance, connection, folder, signal, limits);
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
      const failure = DatabaseError.from(error as Error);
      const memory = Math.min(2 * this.limits.memory, Math.floor(totalmem() / 2 ** 21));
      if (failure.code !== 'out-of-memory' || !this.limits.mayGrow || memory <= this.limits.memory) throw failure;
      this.limits = { ...this.limits, memory };
    } finally {
      clearInterval(watch);
    }
    await this.connection.run(`SET memory_limit = '${this.limits.memory}MiB'`);
    return this.run(sql, bindings);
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
