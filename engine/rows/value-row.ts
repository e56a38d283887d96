import type { CellKind, Columns } from './columns.ts';
import { objectOf } from './objects.ts';
import { type Origin, Row } from './row.ts';

/** A row whose cells are already strings: that of every reader but CSV, and of a user's item. */
export class ValueRow extends Row {
  private readonly shape: Columns;
  private readonly texts: readonly string[];
  private readonly from: Origin | (() => Origin) | null;
  private readonly kinds: readonly (CellKind | undefined)[] | undefined;

  /** A cell with no kind of its own has its column's, or else is text. Cells past the end of `texts` are blank. */
  constructor(
    columns: Columns,
    texts: readonly string[],
    origin: Origin | (() => Origin) | null,
    kinds?: readonly (CellKind | undefined)[],
  ) {
    super();
    this.shape = columns;
    this.texts = texts;
    this.from = origin;
    this.kinds = kinds;
  }

  get columns(): Columns {
    return this.shape;
  }

  text(index: number): string {
    return this.texts[index] ?? '';
  }

  kind(index: number): CellKind {
    const kind = this.kinds?.[index] ?? this.shape.kinds[index] ?? 'text';
    return kind !== 'text' && this.text(index) === '' ? 'null' : kind;
  }

  origin(): Origin | null {
    return typeof this.from === 'function' ? this.from() : this.from;
  }

  toObject(): Record<string, unknown> {
    return objectOf(this);
  }
}
