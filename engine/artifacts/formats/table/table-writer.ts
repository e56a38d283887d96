import fs from 'node:fs';
import { basename } from 'node:path';
import type { Columns } from '../../../rows/columns.ts';
import { renameDurably, syncFile } from '../../../storage/disk.ts';
import { counted } from '../../../wording.ts';
import type { BuiltInContext, Publication, WriterCheckpoint } from '../../built-in.ts';
import { FileWriter } from '../../files/file-writer.ts';
import { stagingPath } from '../../files/target.ts';
import { exclusively, withDatabaseFile } from '../../sql/database-file.ts';
import { quoteName, quoteSource, TRANSFER_LIMITS } from '../../sql/database.ts';
import { parquetOutput } from '../parquet/output.ts';
import type { TableSettings } from './declarations.ts';

/** DuckDB fills whatever memory it has with blocks that loading never reads again. */
const LIMITS = { ...TRANSFER_LIMITS, memory: 96 };

/** A row group is held in memory while it is written, so wide rows get smaller ones. */
const ROW_GROUP = { leastRows: 2048, mostRows: 32_768, bytes: 16 << 20 };

function groupRowsFor(pieces: WriterCheckpoint[], built: Publication[]): number {
  const { leastRows, mostRows, bytes } = ROW_GROUP;
  const stagedBytes = pieces.flatMap(({ staged }) => staged).reduce((sum, { size }) => sum + size, 1);
  const fitting = (bytes / stagedBytes) * built.reduce((sum, { rows = 0 }) => sum + rows, 0);
  return Math.min(mostRows, leastRows * Math.max(1, Math.round(fitting / leastRows)));
}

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
      const access = { groupRows: ROW_GROUP.mostRows };
      if (fs.existsSync(path)) await withDatabaseFile(path, access, context, LIMITS, async () => {});
      await super.open(checkpoint, columns);
    });
  }

  /** Replacing the table again after a crash gives the same table, so there is nothing for the step to publish. */
  override assemble(pieces: WriterCheckpoint[]): Promise<Publication[]> {
    return exclusively(this.table.path, this.surroundings.signal, async () => {
      const built = await super.assemble(pieces);
      try {
        for (const { path, target, rows = 0 } of built) {
          await this.load(path, target, groupRowsFor(pieces, built));
          this.surroundings.note(`The table "${this.table.table}" of ${basename(target)} has ${counted(rows, 'row')}.`);
        }
        return [];
      } finally {
        for (const { path } of built) fs.rmSync(path, { force: true });
      }
    });
  }

  private async load(parquet: string, target: string, groupRows: number): Promise<void> {
    // A crash while a database is first made would leave a file that DuckDB refuses.
    const file = fs.existsSync(target) ? target : stagingPath(target, this.surroundings, 'new');
    if (file !== target) for (const left of [file, `${file}.wal`]) fs.rmSync(left, { force: true });
    const rows = `FROM read_parquet(${quoteSource(parquet)}, hive_partitioning = false)`;
    await withDatabaseFile(file, { groupRows }, this.surroundings, LIMITS, async (database) => {
      await database.run(`CREATE OR REPLACE TABLE ${quoteName(this.table.table.trim())} AS ${rows}`);
      await database.run('CHECKPOINT');
    });
    if (file === target) return;
    syncFile(file);
    renameDurably(file, target);
  }
}
