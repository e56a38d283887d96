import type { CellKind, Columns } from './columns.ts';
import { objectOf } from './objects.ts';
import { Row, type Origin } from './row.ts';

/** Records as they stand in a delimited file, and where their cells are. */
export interface ByteBlock {
  readonly bytes: Buffer;
  /** The same bytes and at least sixteen more, so that a cell can be read a word at a time. */
  readonly view: DataView;
  /**
   * For each row, the start and end of each cell's content. An end is stored inverted (`~end`) if the cell is escaped.
   * The entry before a row's first cell is twice the line breaks of the block before the row, plus 1 if the row is tidy.
   */
  readonly offsets: Int32Array;
  readonly columns: Columns;
  /** The bytes that part and enclose cells; -1 where it is not one byte. */
  readonly delimiter: number;
  readonly quote: number;
  text(at: number): string;
  origin(index: number): Origin;
}

/** A view of one record of a block. Making one copies and decodes nothing. */
export class ByteRow extends Row {
  declare readonly block: ByteBlock;
  /** Where the row's first cell is in the block's offsets. */
  declare readonly index: number;

  constructor(block: ByteBlock, index: number) {
    super();
    this.block = block;
    this.index = index;
  }

  get columns(): Columns {
    return this.block.columns;
  }

  get bytes(): Buffer {
    return this.block.bytes;
  }

  /** Where the cell's UTF-8 content starts in `bytes`; outer quotes are left out. */
  start(cell: number): number {
    return this.block.offsets[this.index + 2 * cell];
  }

  end(cell: number): number {
    const end = this.block.offsets[this.index + 2 * cell + 1];
    return end ^ (end >> 31);
  }

  /** Whether the content holds doubled quotes, so that its bytes are not its text. */
  escaped(cell: number): boolean {
    return this.block.offsets[this.index + 2 * cell + 1] < 0;
  }

  /** Whether the record is as a writer of its dialect would write it, with quotes just where they are needed. */
  get tidy(): boolean {
    return (this.block.offsets[this.index - 1] & 1) === 1;
  }

  text(cell: number): string {
    return this.block.text(this.index + 2 * cell);
  }

  kind(_cell: number): CellKind {
    return 'text';
  }

  origin(): Origin {
    return this.block.origin(this.index);
  }

  toObject(): Record<string, unknown> {
    return objectOf(this);
  }
}
