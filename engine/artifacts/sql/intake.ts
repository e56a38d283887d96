import fs from 'node:fs';
import { join } from 'node:path';
import { ConversionError, StepwellError } from '../../errors.ts';
import { ByteRow } from '../../rows/byte-row.ts';
import { type CellKind, columnKey, type Columns } from '../../rows/columns.ts';
import type { Row } from '../../rows/row.ts';
import { CANONICAL } from '../../rows/spelling.ts';
import { type ColumnType, convertCell, type DeclaredType, kindOfType } from '../../rows/types.ts';
import { GrowingFile } from '../../storage/disk.ts';
import { OutputBuffer } from '../files/output-buffer.ts';
import { ColumnProfile } from './column-profile.ts';
import { copyCell, endRecord, putCell, putNull, putText, scanTransfer } from './transfer.ts';

export interface IntakeRules {
  /** Both take a column's key. */
  isNeeded(key: string): boolean;
  isComputed(key: string): boolean;
  types: readonly DeclaredType[];
}

/** Not `nullif`, which would fold the case of every cell to compare it. */
export const nullIfEmpty = (sql: string): string => `CASE WHEN strlen(${sql}) > 0 THEN ${sql} END`;

export class IntakeColumn {
  constructor(
    readonly name: string,
    readonly profile: ColumnProfile,
    readonly type: ColumnType | undefined,
    private readonly index: number,
  ) {}

  /** SQL for the cell as it was written. */
  get asWritten(): string {
    return `f${2 * this.index + 1}`;
  }

  /** SQL for the cell as a value of that type. */
  as(type: string): string {
    return this.profile.cast(nullIfEmpty(`coalesce(f${2 * this.index}, ${this.asWritten})`), type);
  }
}

const FLUSH_SIZE = 1 << 18;
const MAX_COLUMNS = 16_384;

const isPlainByte = (byte: number): boolean => byte > 0x20 && byte < 0x80;

/**
 * Takes rows on their way into DuckDB, and profiles their columns. Each cell is stored as written, after its canonical
 * spelling where that differs, because only the last row settles which of the two the column needs.
 */
export class Intake {
  readonly columns: IntakeColumn[] = [];
  /** The names of all columns, needed or not. */
  readonly names = new Set<string>();
  rows = 0;
  private readonly file: GrowingFile;
  private readonly out = new OutputBuffer();
  private longest = 0;
  private readonly slots = new Map<string, number>();
  private readonly places = new WeakMap<Columns, number[]>();
  private shape: Columns | undefined;
  private cells: number[] = [];
  private ragged = false;

  constructor(
    folder: string,
    private readonly rules: IntakeRules,
  ) {
    this.file = new GrowingFile(join(fs.mkdtempSync(join(folder, 'in-')), 'rows'), 0, 0o600);
  }

  /** Matches these columns, by name, with those met before. */
  expect(shape: Columns): void {
    this.shape = shape;
    this.cells = this.places.get(shape) ?? this.place(shape);
  }

  add(row: Row): void {
    if (row.columns !== this.shape) this.expect(row.columns);
    const { columns, cells, out } = this;
    const start = out.length;
    // A row counts even where the query needs none of its cells.
    for (let slot = 0; slot === 0 || slot < columns.length; slot++) {
      const cell = cells[slot];
      if (cell === undefined) {
        putNull(out);
        putNull(out);
        continue;
      }
      const column = columns[slot];
      if (column.profile.settled && row instanceof ByteRow && this.copy(row, cell)) continue;
      if (column.type) this.addDeclared(column, column.type, row, cell);
      else this.addCell(column.profile, row.text(cell), row.kind(cell), row, cell);
    }
    endRecord(out);
    this.rows++;
    this.longest = Math.max(this.longest, out.length - start);
    if (out.length >= FLUSH_SIZE) this.flush();
  }

  /** The SQL that reads the rows. */
  finish(): string {
    this.flush();
    const { longest, ragged } = this;
    return scanTransfer(this.file.path, { fields: 2 * Math.max(1, this.columns.length), longest, ragged });
  }

  close(): void {
    this.file.close();
  }

  private flush(): void {
    this.file.append(this.out.bytes.subarray(0, this.out.length));
    this.out.length = 0;
  }

  /** Of a text column the profile needs to see only the cells that may have outer spaces. */
  private copy(row: ByteRow, cell: number): boolean {
    if (!isPlainByte(row.bytes[row.start(cell)]) || !isPlainByte(row.bytes[row.end(cell) - 1])) return false;
    putNull(this.out);
    if (copyCell(row, cell, this.out)) return true;
    this.out.length--;
    return false;
  }

  private addCell(profile: ColumnProfile, text: string, kind: CellKind, row: Row, cell: number): void {
    const { out } = this;
    const canonical = text === '' ? undefined : profile.add(text, kind, row, cell);
    if (canonical === undefined) putNull(out);
    else putText(canonical, out);
    putCell(text, out);
  }

  private addDeclared({ name, profile }: IntakeColumn, type: ColumnType, row: Row, cell: number): void {
    try {
      const spelling = row.kind(cell) === 'text' ? row.spelling(cell) : CANONICAL;
      this.addCell(profile, convertCell(row.text(cell), type, spelling, name), kindOfType(type), row, cell);
    } catch (error) {
      if (error instanceof ConversionError) error.place = { file: row.origin()?.file, line: row.origin()?.line };
      throw error;
    }
  }

  private place(shape: Columns): number[] {
    const cells: number[] = [];
    shape.names.forEach((name, cell) => {
      this.names.add(name.trim());
      const key = columnKey(name);
      if (!this.rules.isNeeded(key)) return;
      let id = key;
      // Names that differ only in their case or spaces are separate columns within one file.
      while (cells[this.slots.get(id) ?? -1] !== undefined) id += '\0';
      if (!this.slots.has(id)) {
        if (this.columns.length === MAX_COLUMNS) {
          throw new StepwellError('too-many-columns', `The rows have more than ${MAX_COLUMNS} different columns.`);
        }
        const type = this.rules.types.find(({ column }) => columnKey(column) === key)?.type;
        const profile = new ColumnProfile(type ? kindOfType(type) : shape.kinds[cell], {
          computed: this.rules.isComputed(key),
        });
        this.slots.set(id, this.columns.length);
        this.columns.push(new IntakeColumn(name, profile, type, this.columns.length));
        this.ragged ||= this.rows > 0;
      }
      const slot = this.slots.get(id)!;
      cells[slot] = cell;
      this.columns[slot].profile.spellings.add(shape.spellingAt(cell));
    });
    this.places.set(shape, cells);
    return cells;
  }
}
