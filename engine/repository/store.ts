import fs from 'node:fs';
import { join } from 'node:path';
import type { Database, Statement } from 'sql.js';
import { Journal, readJournal } from '../storage/journal.ts';
import { MIGRATIONS } from './schema.ts';
import { checkFormat, damage, readSnapshot, seal, writeSnapshot } from './snapshot.ts';
import { loadSqlite } from './sqlite.ts';

export type Value = string | number | null;
export type Row = Record<string, Value>;

export type Change =
  | { insert: string; row: Row }
  | { update: string; where: Row; set: Row }
  | { delete: string; where: Row };

/** A journal's first record has no changes: it says which state the others build on. */
interface JournalRecord {
  sequence: number;
  format?: number;
  changes: Change[];
}

export interface OpeningOptions {
  migrations?: readonly string[];
  /** May throw to refuse what was read, before any file is changed. */
  verify?(store: Store): void;
}

export const SNAPSHOT = 'repository.sqlite';
export const JOURNAL = 'repository.journal';

// Replaying a byte of journal costs about as much as loading fifty of snapshot.
const SNAPSHOT_SHARE = 1 / 50;
const SHORT_JOURNAL = 24 << 10;

function statementOf(change: Change): [sql: string, values: Value[]] {
  if ('insert' in change) {
    const columns = Object.keys(change.row);
    const sql = `INSERT INTO ${change.insert} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`;
    return [sql, Object.values(change.row)];
  }
  const equalities = (row: Row): string[] => Object.keys(row).map((column) => `${column} = ?`);
  const where = equalities(change.where).join(' AND ') || '1';
  if ('delete' in change) return [`DELETE FROM ${change.delete} WHERE ${where}`, Object.values(change.where)];
  // Spring counts a row's updates.
  const assignments = [...equalities(change.set), ...('LAST_UPDATED' in change.set ? ['VERSION = VERSION + 1'] : [])];
  const values = [...Object.values(change.set), ...Object.values(change.where)];
  return [`UPDATE ${change.update} SET ${assignments.join()} WHERE ${where}`, values];
}

/** An in-memory SQLite database made durable by a snapshot, and a journal of the row changes since. */
export class Store {
  private readonly statements = new Map<string, Statement>();
  private journal!: Journal<JournalRecord>;
  private sequence = 0;
  private snapshotSize = 0;
  private journalFailed = false;

  private constructor(
    private readonly folder: string,
    private readonly database: Database,
    private readonly migrations: readonly string[],
  ) {
    database.run('PRAGMA foreign_keys = ON; PRAGMA journal_mode = MEMORY; PRAGMA locking_mode = EXCLUSIVE');
    database.run('PRAGMA cache_size = -32000; PRAGMA secure_delete = ON');
  }

  /** Throws, having changed nothing, if the files are damaged or from a newer version. */
  static async open(folder: string, { migrations = MIGRATIONS, verify }: OpeningOptions = {}): Promise<Store> {
    const [snapshotFile, journalFile] = [join(folder, SNAPSHOT), join(folder, JOURNAL)];
    const snapshot = readSnapshot(snapshotFile, migrations.length);
    const { records, size } = readJournal<JournalRecord>(journalFile);
    if (snapshot && records.length === 0) {
      const state = fs.existsSync(journalFile) ? 'damaged' : 'missing';
      throw damage(journalFile, `The journal, which holds the latest runs, is ${state}.`);
    }
    const journalFormat = records[0]?.format ?? migrations.length;
    checkFormat(journalFile, journalFormat, migrations.length);
    const format = snapshot?.format ?? journalFormat;

    const store = new Store(folder, new (await loadSqlite()).Database(snapshot?.bytes), migrations);
    if (!snapshot) store.migrate(0, format);
    store.replay(records);
    store.migrate(format, migrations.length);
    verify?.(store);
    store.snapshotSize = snapshot?.bytes.length ?? 0;
    store.journal = new Journal(journalFile, size);
    // The journal comes first, so that a snapshot without one is always a sign of damage.
    if (records.length === 0) store.journal.append(store.firstRecord());
    const journalIsBehind = (records.at(-1)?.sequence ?? 0) < store.sequence;
    if (format < migrations.length || journalFormat < format || journalIsBehind) store.snapshot();
    else if (!snapshot) store.saveSnapshot();
    return store;
  }

  /** The SQL is prepared once and kept, so all that varies belongs in `values`. */
  all<Result = Row>(sql: string, ...values: Value[]): Result[] {
    const names = this.prepared(sql).getColumnNames();
    return this.select(sql, values).map(
      (cells) => Object.fromEntries(names.map((name, at) => [name, cells[at]])) as Result,
    );
  }

  /** The first column of every row. */
  column<Result extends Value>(sql: string, ...values: Value[]): Result[] {
    return this.select(sql, values).map(([first]) => first as Result);
  }

  /** All or nothing, and durable when it returns. */
  commit(changes: Change[]): void {
    // What a failed append left in the file is unknown, so the journal starts afresh before it takes more.
    if (this.journalFailed) this.snapshot();
    this.transaction(() => {
      this.apply(changes);
      this.journalFailed = true;
      this.journal.append({ sequence: this.sequence + 1, changes });
      this.journalFailed = false;
    });
    this.sequence++;
  }

  /** Takes a snapshot if the journal has grown long enough to slow the next opening. */
  tidy(): void {
    if (this.journal.size < SHORT_JOURNAL + this.snapshotSize * SNAPSHOT_SHARE) return;
    try {
      this.snapshot();
    } catch {
      // The journal still holds everything, and the next commit says so if the disk is at fault.
    }
  }

  /** Gives the room of deleted rows back, and drops them from both files. */
  compact(): void {
    this.database.run('VACUUM');
    this.snapshot();
  }

  /** The current state as a SQLite file. */
  export(): Buffer {
    this.prepared('UPDATE STEPWELL_JOURNAL SET SEQUENCE = ?').run([this.sequence]);
    return seal(this.database.export(), this.migrations.length);
  }

  close(): void {
    this.journal.close();
    this.database.close();
  }

  private snapshot(): void {
    this.saveSnapshot();
    this.journalFailed = true;
    this.journal.restart([this.firstRecord()]);
    this.journalFailed = false;
  }

  private saveSnapshot(): void {
    const bytes = this.export();
    writeSnapshot(join(this.folder, SNAPSHOT), bytes);
    this.snapshotSize = bytes.length;
  }

  private firstRecord(): JournalRecord {
    return { sequence: this.sequence, format: this.migrations.length, changes: [] };
  }

  private migrate(from: number, to: number): void {
    for (const sql of this.migrations.slice(from, to)) this.transaction(() => this.database.exec(sql));
  }

  private replay(records: JournalRecord[]): void {
    [this.sequence] = this.column<number>('SELECT SEQUENCE FROM STEPWELL_JOURNAL');
    if (records.length > 0 && records[0].sequence > this.sequence) {
      throw damage(join(this.folder, SNAPSHOT), 'The history is missing, or older than its journal.');
    }
    this.transaction(() => {
      // A crash between a snapshot and the journal's restart leaves records that the snapshot already holds.
      for (const { sequence, changes } of records.filter((record) => record.sequence > this.sequence)) {
        if (sequence !== ++this.sequence) throw damage(join(this.folder, JOURNAL), 'The journal lacks a record.');
        this.apply(changes);
      }
    });
  }

  private select(sql: string, values: Value[]): unknown[][] {
    const statement = this.prepared(sql);
    const rows: unknown[][] = [];
    statement.bind(values);
    while (statement.step()) rows.push(statement.get());
    return rows;
  }

  private apply(changes: Change[]): void {
    for (const [sql, values] of changes.map(statementOf)) this.prepared(sql).run(values);
  }

  private transaction(action: () => void): void {
    this.prepared('BEGIN').run();
    try {
      action();
      this.prepared('COMMIT').run();
    } catch (error) {
      this.database.run('ROLLBACK');
      throw error;
    }
  }

  private prepared(sql: string): Statement {
    let statement = this.statements.get(sql);
    if (!statement) this.statements.set(sql, (statement = this.database.prepare(sql)));
    return statement;
  }
}
