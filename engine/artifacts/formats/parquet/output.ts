import fs from 'node:fs';
import type { Columns } from '../../../rows/columns.ts';
import type { BuiltInContext } from '../../built-in.ts';
import type { OutputFormat, Staged } from '../../files/output-format.ts';
import { ColumnProfile } from '../../sql/column-profile.ts';
import { DatabaseError } from '../../sql/database-error.ts';
import { quoteName, quoteText, TRANSFER_LIMITS, withDatabase } from '../../sql/database.ts';
import { scanTransfer } from '../../sql/transfer.ts';
import { SHORTEST_COLUMNS } from './metadata.ts';
import { readStaged, stagedCell, stagedFields, stagedText, stagingEncoder } from './staged-rows.ts';

/** A row group is held in memory while it is written, so wide rows get smaller ones. */
const ROW_GROUP = { rows: 122_880, bytes: 24 << 20, cellBytes: 16 };

interface Survey {
  profiles: ColumnProfile[];
  /** For each column, whether it has nulls of its own. */
  nulls: boolean[];
  /** No row has more bytes. */
  longest: number;
}

async function survey({ path, columns }: Staged, signal: AbortSignal): Promise<Survey> {
  const profiles = columns.names.map((_, index) => new ColumnProfile(columns.kinds[index], { computed: false }));
  const nulls = profiles.map(() => false);
  let longest = 0;
  for await (const { rows, bytes } of readStaged(path, columns)) {
    signal.throwIfAborted();
    longest = Math.max(longest, bytes);
    for (const row of rows) {
      for (let index = 0; index < profiles.length; index++) {
        const kind = row.kind(index);
        if (kind === 'null') nulls[index] = true;
        const text = profiles[index].settled ? '' : row.text(index);
        if (text !== '') profiles[index].add(text, kind, row);
      }
    }
  }
  return { profiles, nulls, longest };
}

function cellOf(index: number, { profiles, nulls }: Survey, columns: Columns): string {
  const profile = profiles[index];
  const type = profile.changesAsType ? 'VARCHAR' : (profile.type(18) ?? 'VARCHAR');
  if (type !== 'VARCHAR') return profile.cast(stagedCell(index), type);
  // Where the input has no nulls of its own, as in CSV, an empty cell is its way to say null.
  return nulls[index] || profile.declared === 'text' ? stagedText(index, columns) : stagedCell(index);
}

async function build(staged: Staged, path: string, compression: string, context: BuiltInContext): Promise<void> {
  const { columns } = staged;
  const found = await survey(staged, context.signal);
  const cells = columns.names.map((name, index) => `${cellOf(index, found, columns)} AS ${quoteName(name)}`);
  const rows = scanTransfer(staged.path, { fields: stagedFields(columns), longest: found.longest, skip: 1 });
  const rowBytes = fs.statSync(staged.path).size / Math.max(1, staged.rows) + ROW_GROUP.cellBytes * cells.length;
  const shortest = columns.names.filter((_, index) => found.profiles[index].shortest);
  const options = [
    'FORMAT parquet',
    `COMPRESSION ${compression === 'none' ? 'uncompressed' : compression}`,
    `ROW_GROUP_SIZE ${Math.min(ROW_GROUP.rows, Math.ceil(ROW_GROUP.bytes / rowBytes))}`,
    'USE_TMP_FILE false',
    ...(shortest.length > 0
      ? [`KV_METADATA {${quoteName(SHORTEST_COLUMNS)}: ${quoteText(JSON.stringify(shortest))}}`]
      : []),
  ];
  // Parquet cannot do without a column, even where there are no rows.
  const query = `SELECT ${cells.join(', ') || 'NULL::VARCHAR AS column1'} FROM ${rows}`;
  try {
    await withDatabase(context, TRANSFER_LIMITS, (database) =>
      database.run(`COPY (${query}) TO ${quoteText(path)} (${options.join(', ')})`),
    );
  } catch (error) {
    throw error instanceof DatabaseError ? error.about(staged.target) : error;
  }
}

export function parquetOutput(compression: string, context: BuiltInContext): OutputFormat {
  return {
    encoder: stagingEncoder,
    table: {
      async *readBack(path, columns) {
        for await (const { rows } of readStaged(path, columns)) yield rows;
      },
    },
    build: (staged, path) => build(staged, path, compression, context),
  };
}
