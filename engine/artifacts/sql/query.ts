import { columnKey, type Spelling } from '../../rows/columns.ts';
import { readsPoint } from '../../rows/numbers.ts';
import { commonSpelling } from '../../rows/spelling.ts';
import type { PassedOver } from '../../runtime/executions.ts';
import { stampOf } from '../../storage/fingerprint.ts';
import { counted } from '../../wording.ts';
import type { BuiltInContext, InputState } from '../built-in.ts';
import { columnNames } from '../files/header.ts';
import { familyOf } from '../settings.ts';
import { ColumnUsage } from './column-usage.ts';
import { DatabaseError } from './database-error.ts';
import { exclusively, withDatabaseFile } from './database-file.ts';
import { type Bindings, type Database, quoteText, TRANSFER_LIMITS, withDatabase } from './database.ts';
import type { QuerySettings } from './declarations.ts';
import { spellOutGroups } from './group-by-all.ts';
import { type InputColumn, InputTables } from './input-tables.ts';
import { recordParameters } from './kept-results.ts';
import { explainQueryError, type Known, misfitParameter, spotIn } from './query-errors.ts';
import { copyStatement, describe, type ResultColumn } from './result.ts';
import { preamble, Rewriting, textBindings } from './rewriting.ts';
import { sourcesOf } from './sources.ts';
import { nodesOf, parse, type Syntax, unparse } from './syntax.ts';

/** Plain JSON. */
export interface QueryResult {
  columns: ResultColumn[];
  /** Of the cells that are still as their file wrote them. */
  spelling: Spelling;
  rows: number;
  rowsRead: number;
  inputs: InputState[];
  passedOver: PassedOver;
}

function styleOf({ name, type }: ResultColumn, tables: InputTables): ResultColumn['style'] {
  const behind = tables.behind(columnKey(name));
  const profiles = behind.map(({ profile }) => profile);
  if (type === 'DOUBLE') return behind.some((column) => column.type === type) ? undefined : 'computed';
  if (type === 'VARCHAR')
    return behind.length > 0 && profiles.every(({ declared }) => !declared) ? 'as-written' : undefined;
  return profiles.some(({ shortest }) => shortest) && !profiles.some(({ trailingZeros }) => trailingZeros)
    ? 'shortest'
    : undefined;
}

/** A column that is passed on is spelled as its files are. Other text may be cut from any cell, or be a printed number. */
function spellingOf(columns: readonly ResultColumn[], tables: InputTables): Spelling {
  const spellingsIn = (inputs: InputColumn[]): Spelling[] => inputs.flatMap(({ profile }) => [...profile.spellings]);
  const names = columnNames(columns.map(({ name }) => name));
  const byColumn = columns.flatMap(({ name, type }, index): [string, Spelling][] => {
    const spellings = type === 'VARCHAR' ? spellingsIn(tables.behind(columnKey(name))) : [];
    return spellings.length > 0 ? [[columnKey(names[index]), commonSpelling(spellings)]] : [];
  });
  return { pointInDoubt: spellingsIn(tables.columns).every(readsPoint) ? undefined : true, byColumn };
}

class QueryRun {
  private known: Known;
  private syntax: Syntax | undefined;
  /** The statement that DuckDB was last given, into which its errors point. */
  private statement: string;
  private writtenBindings: Bindings = {};

  constructor(
    private readonly database: Database,
    private readonly settings: QuerySettings,
    private readonly context: BuiltInContext,
  ) {
    this.statement = settings.query;
    this.known = {
      tables: Object.keys(familyOf(settings, 'table')).filter((key) => !key.includes('.')),
      names: [],
      columns: [],
    };
  }

  async into(path: string): Promise<QueryResult> {
    try {
      return await this.run(path);
    } catch (error) {
      throw error instanceof DatabaseError ? await this.explain(error) : error;
    }
  }

  private async run(path: string): Promise<QueryResult> {
    const { database, settings, context } = this;
    const { root } = (this.syntax = await parse(database, settings.query));
    const sources = sourcesOf(this.syntax, settings, context);
    const { parameters } = context.job;
    this.writtenBindings = textBindings(
      nodesOf(root).flatMap(({ identifier }) => identifier ?? []),
      parameters,
    );
    await database.run(preamble(context.clock));
    // Files come in through our readers only, where they are counted, checked and kept exact.
    await database.run(
      `SET allowed_directories = [${quoteText(database.folder)}]; SET allowed_paths = [${quoteText(path)}]; SET enable_external_access = false`,
    );
    const tables = new InputTables(database, new ColumnUsage(root), context);
    await tables.load(sources, settings.types);
    this.known = { ...tables, tables: [...this.known.tables, ...sources.map(({ name }) => name)] };

    const { bindings } = new Rewriting(root, {
      parameters,
      dateFormat: settings.dateFormat,
      isPadded: (key) => tables.behind(key).some(({ type, profile }) => type === 'VARCHAR' && profile.padded),
      nameOf: (key) => tables.columns.find((column) => column.key === key)?.name.trim(),
    });
    await spellOutGroups(database, root, bindings, new Set(tables.columns.map(({ key }) => key)));
    const query = await unparse(database, root);
    this.statement = `DESCRIBE ${query}`;
    const columns = (await describe(database, query, bindings)).map((column) => ({
      ...column,
      style: styleOf(column, tables),
    }));
    this.statement = copyStatement(query, columns, path);
    const [[rows]] = await database.run(this.statement, bindings);
    const { inputs, passedOver } = tables;
    return {
      columns,
      spelling: spellingOf(columns, tables),
      rows: Number(rows),
      rowsRead: tables.rows,
      inputs,
      passedOver,
    };
  }

  /** DuckDB ran a rewritten query. The place in the written one comes from binding that too, or from its text. */
  private async explain(error: DatabaseError): Promise<Error> {
    const { query } = this.settings;
    const misfit = misfitParameter(error, this.writtenBindings);
    if (misfit) return misfit;
    const spot = spotIn(this.statement, error);
    if (!this.syntax) return explainQueryError(error, query, spot?.at, this.known);
    const prefix = 'DESCRIBE ';
    const again: unknown = await describe(this.database, this.syntax.text, this.writtenBindings).catch(
      (thrown) => thrown,
    );
    const same = again instanceof DatabaseError && again.report.exception_type === error.report.exception_type;
    const written = same ? spotIn(prefix + query, again) : undefined;
    const found = spot?.text ? query.toLowerCase().indexOf(spot.text.toLowerCase()) : -1;
    const place = written ? written.at - prefix.length : found;
    const at = place >= 0 && place < query.length ? place : undefined;
    return explainQueryError(same ? again : error, query, at, this.known);
  }
}

/** A database that this job also writes changes by the job's own hand, so it is not watched as an input. */
function databaseInput(path: string, context: BuiltInContext): InputState[] {
  const written = context.declaredFiles().some((file) => file.direction === 'output' && file.path === path);
  return written ? [] : [{ path, stamp: stampOf(path)! }];
}

/** Runs a query over its files, and leaves the rows in a transfer file at `path`. */
export async function runQuery(
  settings: QuerySettings,
  context: BuiltInContext,
  path: string,
  usualMemory = TRANSFER_LIMITS.memory,
): Promise<QueryResult> {
  const { database: file, memory, threads } = settings;
  const limits = { memory: memory ?? usualMemory, mayGrow: memory === undefined, threads };
  recordParameters(settings.query, context);
  const run = (database: Database): Promise<QueryResult> => new QueryRun(database, settings, context).into(path);
  const result = await (file
    ? exclusively(file, context.signal, () => withDatabaseFile(file, 'read', context, limits, run))
    : withDatabase(context, limits, run));
  const read = result.inputs.slice(0, 20).map(({ path: input, rows = 0 }) => `${counted(rows, 'row')} of ${input}`);
  if (result.inputs.length > read.length) read.push(`${result.inputs.length - read.length} more files`);
  const passed = Object.entries(result.passedOver).map(([kind, lines]) => `${lines} ${kind}`);
  context.note(
    `The query ${read.length > 0 ? `read ${read.join(', ')} and ` : ''}gave ${counted(result.rows, 'row')}.` +
      (passed.length > 0 ? ` Lines passed over: ${passed.join(', ')}.` : ''),
  );
  if (file) result.inputs.push(...databaseInput(file, context));
  return result;
}
