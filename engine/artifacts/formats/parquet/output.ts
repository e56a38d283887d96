import type { BuiltInContext } from '../../built-in.ts';
import type { OutputFormat } from '../../files/output-format.ts';
import { type Spool, spooled } from '../../files/spool.ts';
import { DatabaseError } from '../../sql/database-error.ts';
import { type Database, quoteName, quoteText, TRANSFER_LIMITS, withDatabase } from '../../sql/database.ts';
import { Intake, type IntakeColumn, nullIfEmpty } from '../../sql/intake.ts';
import { SHORTEST_COLUMNS } from './metadata.ts';

/** A row group is held in memory while it is written, so wide rows get smaller ones. */
const ROW_GROUP = { rows: 122_880, bytes: 24 << 20, cellBytes: 16 };

function cellOf(column: IntakeColumn): string {
  const { profile, asWritten } = column;
  const type = profile.changesAsType ? 'VARCHAR' : (profile.type(18) ?? 'VARCHAR');
  if (type !== 'VARCHAR') return column.as(type);
  // Where the input has no nulls of its own, as in CSV, an empty cell is its way to say null.
  return profile.hasNull || profile.declared === 'text' ? asWritten : nullIfEmpty(asWritten);
}

async function copy(
  database: Database,
  spool: Spool,
  path: string,
  compression: string,
  signal: AbortSignal,
): Promise<void> {
  const intake = new Intake(database.folder);
  try {
    intake.expect(spool.columns);
    for await (const rows of spool.batches()) {
      signal.throwIfAborted();
      for (const row of rows) intake.add(row);
    }
    const { columns } = intake;
    // Parquet cannot do without a column, even where there are no rows.
    const cells =
      columns.map((column) => `${cellOf(column)} AS ${quoteName(column.name)}`).join(', ') ||
      'NULL::VARCHAR AS column1';
    const rows = intake.finish();
    const rowBytes = intake.bytes / Math.max(1, intake.rows) + ROW_GROUP.cellBytes * (columns.length + 1);
    const shortest = columns.filter(({ profile }) => profile.shortest).map(({ name }) => name);
    const options = [
      'FORMAT parquet',
      `COMPRESSION ${compression === 'none' ? 'uncompressed' : compression}`,
      `ROW_GROUP_SIZE ${Math.min(ROW_GROUP.rows, Math.ceil(ROW_GROUP.bytes / rowBytes))}`,
      'USE_TMP_FILE false',
      ...(shortest.length > 0
        ? [`KV_METADATA {${quoteName(SHORTEST_COLUMNS)}: ${quoteText(JSON.stringify(shortest))}}`]
        : []),
    ];
    await database.run(`COPY (SELECT ${cells} FROM ${rows}) TO ${quoteText(path)} (${options.join(', ')})`);
  } catch (error) {
    throw error instanceof DatabaseError ? error.about(spool.target) : error;
  } finally {
    intake.close();
  }
}

export function parquetOutput(compression: string, context: BuiltInContext): OutputFormat {
  return spooled({
    build: (spool, path) =>
      withDatabase(context, TRANSFER_LIMITS, (database) => copy(database, spool, path, compression, context.signal)),
  });
}
