import type { CellKind, Columns, Spelling } from './columns.ts';
import { objectOf } from './objects.ts';
import { type Origin, Row, type Speller } from './row.ts';

/** How one `select` maps one input shape. Writers cache their plans by its identity. */
export interface Projection {
  readonly columns: Columns;
  /** For each output column, the index of the source's cell; or, if negative, `~slot` of a computed value. */
  readonly sources: Int32Array;
  /** For each computed column that may be text: its spelling, or how that follows from the source. */
  readonly spellings?: readonly (Spelling | Speller | undefined)[];
}

/** The most bytes that `printNumber` writes. */
export const MAX_PRINTED_NUMBER = 32;

/** Prints `units / 10 ** scale` at `at`, with no trailing zeros, and returns the position after it. */
export function printNumber(units: number, scale: number, bytes: Uint8Array, at: number): number {
  if (units < 0) {
    bytes[at++] = 0x2d;
    units = -units;
  }
  if (units > 0x7fffffff) {
    const text = numberText(units, scale);
    for (let index = 0; index < text.length; index++) bytes[at++] = text.charCodeAt(index);
    return at;
  }
  let rest = units | 0;
  for (; scale > 0 && rest % 10 === 0; scale--) rest = (rest / 10) | 0;
  let digits = 1;
  for (let limit = 10; limit <= rest; limit *= 10) digits++;
  const end = at + (scale === 0 ? digits : Math.max(digits, scale + 1) + 1);
  const point = scale === 0 ? -1 : end - scale - 1;
  for (let position = end - 1; position >= at; position--) {
    if (position === point) {
      bytes[position] = 0x2e;
    } else {
      const higher = (rest / 10) | 0;
      bytes[position] = 0x30 + rest - higher * 10;
      rest = higher;
    }
  }
  return end;
}

/** The same digits as a string. */
export function numberText(units: number, scale: number): string {
  for (; scale > 0 && units % 10 === 0; scale--) units /= 10;
  if (scale === 0) return String(units);
  const digits = String(Math.abs(units)).padStart(scale + 1, '0');
  return `${units < 0 ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** A computed text that many rows share. A writer may keep its own form of it here, and copy that. */
export class SharedText {
  readonly text: string;
  readonly kind: CellKind;
  writer: object | undefined;
  written: unknown;

  constructor(text: string, kind: CellKind) {
    this.text = text;
    this.kind = kind;
  }
}

/** What `transform` gives: some cells of a source row, untouched, and some computed values. */
export class ComputedRow extends Row {
  declare readonly source: Row;
  declare readonly projection: Projection;
  /**
   * A value takes two entries, at `slot` and `slot + 1`: two numbers, the units (a safe integer) and scale of a
   * decimal, for `printNumber`; or its text, shared or not, and its kind.
   */
  declare readonly values: readonly (number | string | SharedText)[];

  constructor(source: Row, projection: Projection, values: ComputedRow['values']) {
    super();
    this.source = source;
    this.projection = projection;
    this.values = values;
  }

  get columns(): Columns {
    return this.projection.columns;
  }

  /**
   * Prints the computed value in `slot` if it is a plain number, and returns the position after it. Else returns -1,
   * and `text` has the cell. There must be room for `MAX_PRINTED_NUMBER` bytes.
   */
  printNumber(slot: number, bytes: Uint8Array, at: number): number {
    const units = this.values[slot];
    return typeof units === 'number' ? printNumber(units, this.values[slot + 1] as number, bytes, at) : -1;
  }

  text(index: number): string {
    const from = this.projection.sources[index];
    if (from >= 0) return this.source.text(from);
    const value = this.values[~from];
    if (typeof value === 'object') return value.text;
    return typeof value === 'string' ? value : numberText(value, this.values[~from + 1] as number);
  }

  kind(index: number): CellKind {
    const from = this.projection.sources[index];
    if (from >= 0) return this.source.kind(from);
    const tag = this.values[~from + 1];
    return typeof tag === 'number' ? 'number' : (tag as CellKind);
  }

  override spelling(index: number): Spelling {
    const { sources, spellings, columns } = this.projection;
    if (sources[index] >= 0) return this.source.spelling(sources[index]);
    const spelling = spellings?.[index] ?? columns.spellingAt(index);
    return typeof spelling === 'function' ? spelling(this.source) : spelling;
  }

  origin(): Origin | null {
    return this.source.origin();
  }

  toObject(): Record<string, unknown> {
    return objectOf(this, true);
  }
}
