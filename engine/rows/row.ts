import type { CellKind, Columns, Spelling } from './columns.ts';

/** Where a row came from. */
export interface Origin {
  file: string;
  /** The line, or the sheet's row, on which it starts; else its number from 1. */
  line: number;
  raw: string;
}

const ROW = Symbol('row');

/** One record between built-ins. It never changes, and becomes a plain object only where it reaches a user's code. */
export abstract class Row {
  abstract get columns(): Columns;

  get [ROW](): true {
    return true;
  }

  /**
   * The cell as it was written; empty when blank. A cell whose kind is not `text` is spelled the one canonical way:
   * `-1200.50`, `true`, `2024-01-31`, `2024-01-31T09:30:00`, or JSON.
   */
  abstract text(index: number): string;

  abstract kind(index: number): CellKind;

  /** How a cell whose kind is `text` spells numbers and dates: as the file does that it came from. */
  spelling(index: number): Spelling {
    return this.columns.spellingAt(index);
  }

  /** Null for a row made from a user's item. It may be slow: only rejects, failures and a few formulas ask. */
  abstract origin(): Origin | null;

  abstract toObject(): Record<string, unknown>;
}

export type Speller = (row: Row) => Spelling;

/** For code that runs for every row: `instanceof` would walk up the prototypes each time. */
export function isRow(item: unknown): item is Row {
  return (item as Row | null | undefined)?.[ROW] === true;
}

/** An item as a user's code sees it. */
export function plainItem(item: unknown): unknown {
  return isRow(item) ? item.toObject() : item;
}
