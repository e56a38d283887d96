import fs from 'node:fs';
import { join } from 'node:path';
import { ConversionError, StepwellError } from '../../errors.ts';
import { ByteRow } from '../../rows/byte-row.ts';
import { columnKey, type Columns } from '../../rows/columns.ts';
import type { Row } from '../../rows/row.ts';
import { type ColumnType, convertCell, type DeclaredType, kindOfType } from '../../rows/types.ts';
import { ColumnProfile } from './column-profile.ts';
import { TransferWriter } from './transfer.ts';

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
    const text = nullIfEmpty(`coalesce(f${2 * this.index}, ${this.asWritten})`);
    const { wholeDigits, scale } = this.profile;
    // DuckDB reads a narrow decimal several times faster, and widens it for next to nothing.
    const narrow = type.startsWith('DECIMAL') && wholeDigits + scale <= 18 ? `::DECIMAL(18,${scale})` : '';
    return `(${text})${narrow}::${type}`;
  }
}

const EVERY_COLUMN: IntakeRules = { isNeeded: () => true, isComputed: () => false, types: [] };
const MAX_COLUMNS = 16_384;

/**
 * Takes rows on their way into DuckDB, and profiles their columns. Each cell is stored as written, after its canonical
 * spelling where that differs, because only the last row settles which of the two the column needs.
 */
export class Intake {
  readonly columns: IntakeColumn[] = [];
  /** The names of all columns, needed or not. */
  readonly names = new Set<string>();
  rows = 0;
  private readonly writer: TransferWriter;
  private readonly slots = new Map<string, number>();
  private readonly places = new WeakMap<Columns, number[]>();
  private shape: Columns | undefined;
  private cells: number[] = [];
  private ragged = false;

  constructor(
    folder: string,
    private readonly rules = EVERY_COLUMN,
  ) {
    this.writer = new TransferWriter(join(fs.mkdtempSync(join(folder, 'in-')), 'rows'));
  }

  /** Matches these columns, by name, with those met before. */
  expect(shape: Columns): void {
    this.shape = shape;
    this.cells = this.places.get(shape) ?? this.place(shape);
  }

  add(row: Row): void {
    if (row.columns !== this.shape) this.expect(row.columns);
    const { columns, cells, writer } = this;
    const byteRow = row instanceof ByteRow ? row : undefined;
    this.rows++;
    if (columns.length === 0) {
      writer.null();
      writer.null();
    }
    for (let slot = 0; slot < columns.length; slot++) {
      const cell = cells[slot];
      const { profile, type } = columns[slot];
      if (cell === undefined) {
        writer.null();
        writer.null();
      } else if (byteRow && profile.settled) {
        writer.null();
        if (!writer.bytes(byteRow, cell)) {
          const text = row.text(cell);
          if (text !== '') profile.add(text, 'text', row);
          writer.text(text);
        }
      } else if (type) this.addDeclared(columns[slot], type, row, cell);
      else this.addCell(profile, row.text(cell), row.kind(cell), row);
    }
    writer.endRow();
  }

  /** The SQL that reads the rows. */
  finish(): string {
    return this.writer.finish(2 * Math.max(1, this.columns.length), { ragged: this.ragged });
  }

  /** The size of the rows as text, once finished. */
  get bytes(): number {
    return this.writer.size;
  }

  close(): void {
    this.writer.close();
  }

  private addCell(profile: ColumnProfile, text: string, kind: ReturnType<Row['kind']>, row: Row): void {
    const { writer } = this;
    const canonical = text === '' ? undefined : profile.add(text, kind, row);
    if (canonical === undefined) writer.null();
    else writer.text(canonical);
    if (kind !== 'null') return writer.text(text);
    profile.hasNull = true;
    writer.null();
  }

  private addDeclared({ name, profile }: IntakeColumn, type: ColumnType, row: Row, cell: number): void {
    try {
      const spelling = row.kind(cell) === 'text' ? row.columns.spelling : { decimalMark: '.' as const };
      this.addCell(profile, convertCell(row.text(cell), type, spelling, name), kindOfType(type), row);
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
        const profile = new ColumnProfile(type ? kindOfType(type) : shape.kinds[cell], this.rules.isComputed(key));
        this.slots.set(id, this.columns.length);
        this.columns.push(new IntakeColumn(name, profile, type, this.columns.length));
        this.ragged ||= this.rows > 0;
      }
      cells[this.slots.get(id)!] = cell;
    });
    this.places.set(shape, cells);
    return cells;
  }
}
