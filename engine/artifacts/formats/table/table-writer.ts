import fs from 'node:fs';
import { basename } from 'node:path';
import type { Columns } from '../../../rows/columns.ts';
import { renameDurably, syncFile } from '../../../storage/disk.ts';
import type { BuiltInContext, Publication, WriterCheckpoint } from '../../built-in.ts';
import { FileWriter } from '../../files/file-writer.ts';
import { stagingPath } from '../../files/target.ts';
import { exclusively, withDatabaseFile } from '../../sql/database-file.ts';
import { quoteName, quoteSource, TRANSFER_LIMITS } from '../../sql/database.ts';
import { parquetOutput } from '../parquet/output.ts';
import type { TableSettings } from './declarations.ts';

/** Stages its rows as for a Parquet file, and loads that file into the table in place of publishing it. */
export class TableWriter extends FileWriter {
  constructor(
    private readonly table: TableSettings,
    private readonly surroundings: BuiltInContext,
  ) {
    super(table, surroundings, parquetOutput('snappy', surroundings));
  }

  override async open(checkpoint: WriterCheckpoint | null, columns: Columns | null): Promise<void> {
    const { path } = this.table;
    const context = this.surroundings;
    await exclusively(path, context.signal, async () => {
      // Says now, and not after the last row, that the file is in use or is no database.
      if (fs.existsSync(path)) await withDatabaseFile(path, 'READ_WRITE', context, TRANSFER_LIMITS, async () => {});
      await super.open(checkpoint, columns);
    });
  }

  /** Replacing the table again after a crash gives the same table, so there is nothing for the step to publish. */
  override assemble(pieces: WriterCheckpoint[]): Promise<Publication[]> {
    return exclusively(this.table.path, this.surroundings.signal, async () => {
      const built = await super.assemble(pieces);
      try {
        for (const { path, target, rows } of built) {
          await this.load(path, target);
          this.surroundings.note(
            `The table "${this.table.table}" of ${basename(target)} has ${rows} ${rows === 1 ? 'row' : 'rows'}.`,
          );
        }
        return [];
      } finally {
        for (const { path } of built) fs.rmSync(path, { force: true });
      }
    });
  }

  private async load(parquet: string, target: string): Promise<void> {
    // A crash while a database is first made would leave a file that DuckDB refuses.
    const file = fs.existsSync(target) ? target : stagingPath(target, this.surroundings, 'new');
    if (file !== target) for (const left of [file, `${file}.wal`]) fs.rmSync(left, { force: true });
    const rows = `FROM read_parquet(${quoteSource(parquet)}, hive_partitioning = false)`;
    await withDatabaseFile(file, 'READ_WRITE', this.surroundings, TRANSFER_LIMITS, async (database) => {
      await database.run(`CREATE OR REPLACE TABLE ${quoteName(this.table.table.trim())} AS ${rows}`);
      await database.run('CHECKPOINT');
    });
    if (file === target) return;
    syncFile(file);
    renameDurably(file, target);
  }
}
