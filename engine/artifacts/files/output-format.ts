import type { Columns } from '../../rows/columns.ts';
import type { Row } from '../../rows/row.ts';
import type { OutputBuffer } from './output-buffer.ts';

// What a format supplies in order to be written: `new FileWriter(settings, context, format)` does the rest.

/** Turns rows into UTF-8 text. It remembers nothing of earlier rows, which a rewind or a resume would undo. */
export interface Encoder {
  header?: string;
  /** Stands between two rows. */
  separator?: string;
  footer?: string;
  /** Throws a `DataError` for a value that the format cannot hold; what it wrote of the row is undone. */
  write(row: Row, out: OutputBuffer): void;
  /** A short cut for a user's plain object, with the bytes that `write` would give. False, at any point, declines it. */
  writeObject?(item: Record<string, unknown>, out: OutputBuffer): boolean;
}

/** The whole of one output as staged: header, rows and footer, in UTF-8. */
export interface Staged {
  path: string;
  /** Empty if there were no rows and nothing else told. */
  columns: Columns;
  rows: number;
  /** The file that the result will replace. */
  target: string;
}

export interface OutputFormat {
  /** `columns` are those that the writer was opened with, else those of the first row. */
  encoder(columns: Columns): Encoder;
  /**
   * Present where every row must have the same columns. Rows then reach the encoder in the order of its columns, with
   * blanks for those they lack, and a further column fails the step. Such an encoder has no `separator`.
   */
  table?: {
    /** Reads back the rows that an encoder wrote from byte `start` on, to join partitions whose columns differ. */
    readBack(path: string, columns: Columns, start: number): AsyncIterable<Row[]>;
  };
  /** Makes the output at `path` from what was staged. Without it, the staged text is the output. */
  build?(staged: Staged, path: string): Promise<void>;
}
