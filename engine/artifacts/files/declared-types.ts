import { ConversionError } from '../../errors.ts';
import type { Columns } from '../../rows/columns.ts';
import { Row } from '../../rows/row.ts';
import { type DeclaredType, parseTypes, TypedColumns } from '../../rows/types.ts';
import type { Batch } from './input-format.ts';

/** Applies a reader's `types` to the rows of any format. */
export class DeclaredTypes {
  private readonly types: DeclaredType[];
  private readonly shapes = new WeakMap<Columns, TypedColumns>();

  constructor(types: string) {
    this.types = parseTypes(types);
  }

  convert(batch: Batch): void {
    if (batch.columns) batch.columns = this.typed(batch.columns, true).columns;
    batch.entries = batch.entries.map((entry) => (entry instanceof Row ? this.converted(entry) : entry));
  }

  /** A header must have every declared column. A record that names its own columns, as in JSON, may lack some. */
  private typed(columns: Columns, isHeader: boolean): TypedColumns {
    let typed = this.shapes.get(columns);
    if (!typed) {
      const types = this.types.filter(({ column }) => isHeader || columns.indexOf(column) >= 0);
      typed = new TypedColumns(columns.names, columns.spelling, types, columns.kinds);
      this.shapes.set(columns, typed);
    }
    return typed;
  }

  private converted(row: Row): Row | ConversionError {
    const { names } = row.columns;
    try {
      return this.typed(row.columns, false).row(
        names.map((_, index) => row.text(index)),
        () => row.origin()!,
        names.map((_, index) => row.kind(index)),
      );
    } catch (error) {
      if (error instanceof ConversionError) return error;
      throw error;
    }
  }
}
