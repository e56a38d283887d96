import fs from 'node:fs';
import type { Columns } from '../../../rows/columns.ts';
import type { Row } from '../../../rows/row.ts';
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

function addToSurvey(survey: Survey, rows: Row[], bytes: number): void {
  const { profiles, nulls } = survey;
  survey.longest = Math.max(survey.longest, bytes);
  for (const row of rows) {
    for (let index = 0; index < profiles.length; index++) {
      const kind = row.kind(index);
      if (kind === 'null') nulls[index] = true;
      const text = profiles[index].settled ? '' : row.text(index);
      if (text !== '') profiles[index].add(text, kind, row, index);
    }
  }
}

function cellOf(index: number, { profiles, nulls }: Survey, columns: Columns): string {
  const profile = profiles[index];
  const type = profile.changesAsType ? 'VARCHAR' : (profile.type(18) ?? 'VARCHAR');
  if (type !== 'VARCHAR') return profile.cast(stagedCell(index), type);
  // Where the input has no nulls of its own, as in CSV, an empty cell is its way to say null.
  return nulls[index] || profile.declared === 'text' ? stagedText(index, columns) : stagedCell(index);
}

function copyStatement(staged: Staged, survey: Survey, path: string, compression: string): string {
  const { columns } = staged;
  const cells = columns.names.map((name, index) => `${cellOf(index, survey, columns)} AS ${quoteName(name)}`);
  const rows = scanTransfer(staged.path, { fields: stagedFields(columns), longest: survey.longest, skip: 1 });
  const rowBytes = fs.statSync(staged.path).size / Math.max(1, staged.rows) + ROW_GROUP.cellBytes * cells.length;
  const shortest = columns.names.filter((_, index) => survey.profiles[index].shortest);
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
  return `COPY (${query}) TO ${quoteText(path)} (${options.join(', ')})`;
}

/** A statement that runs on another core, and may turn out not to be wanted. */
class Attempt {
  readonly done: Promise<unknown>;
  private readonly stop = new AbortController();

  constructor(
    readonly statement: string,
    context: BuiltInContext,
  ) {
    const signal = AbortSignal.any([context.signal, this.stop.signal]);
    this.done = withDatabase({ ...context, signal }, TRANSFER_LIMITS, (database) => database.run(statement));
    this.done.catch(() => {});
  }

  async cancel(): Promise<void> {
    this.stop.abort();
    await this.done.catch(() => {});
  }
}

/** Every row has a say in the types. The first rows nearly always show them, so DuckDB starts on that guess. */
async function build(staged: Staged, path: string, compression: string, context: BuiltInContext): Promise<void> {
  const { names, kinds } = staged.columns;
  const profiles = names.map((_, index) => new ColumnProfile(kinds[index], { computed: false }));
  const survey: Survey = { profiles, nulls: names.map(() => false), longest: 0 };
  const statement = (): string => copyStatement(staged, survey, path, compression);
  let attempt: Attempt | undefined;
  try {
    for await (const { rows, bytes } of readStaged(staged.path, staged.columns)) {
      context.signal.throwIfAborted();
      addToSurvey(survey, rows, bytes);
      attempt ??= new Attempt(statement(), context);
    }
    if (attempt?.statement !== statement()) {
      await attempt?.cancel();
      attempt = new Attempt(statement(), context);
    }
    await attempt.done;
  } catch (error) {
    await attempt?.cancel();
    throw error instanceof DatabaseError ? error.about(staged.target) : error;
  }
}

export function parquetOutput(compression: string, context: BuiltInContext): OutputFormat {
  return {
    encoder: stagingEncoder,
    table: {
      async *readBack(path, columns, start) {
        for await (const { rows } of readStaged(path, columns, start)) yield rows;
      },
    },
    build: (staged, path) => build(staged, path, compression, context),
  };
}
