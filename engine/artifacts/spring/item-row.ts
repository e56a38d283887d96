import type { CellKind, Columns } from '../../rows/columns.ts';
import { rowOf } from '../../rows/items.ts';
import { type Origin, Row } from '../../rows/row.ts';

/** The item that a mapper made of a line. It reaches users' code as it is, and a reject still knows its line. */
export class ItemRow extends Row {
  private cells: Row | undefined;

  constructor(
    private readonly item: unknown,
    private readonly line: Row,
  ) {
    super();
  }

  get columns(): Columns {
    return this.row.columns;
  }

  text(index: number): string {
    return this.row.text(index);
  }

  kind(index: number): CellKind {
    return this.row.kind(index);
  }

  origin(): Origin | null {
    return this.line.origin();
  }

  toObject(): Record<string, unknown> {
    return this.item as Record<string, unknown>;
  }

  private get row(): Row {
    return (this.cells ??= rowOf(this.item));
  }
}
