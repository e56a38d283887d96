import type { DataError } from '../../errors.ts';
import type { Columns } from '../../rows/columns.ts';
import type { Row } from '../../rows/row.ts';
import type { SheetPlace } from '../built-in.ts';
import type { InputFile } from './input-file.ts';

// What a format supplies in order to be read: `new FileReader(settings, context, format)` does the rest.

/** A record, a bad record (with its place and raw text), or the kind of a line passed over: `blank`, `title`... */
export type Entry = Row | DataError | string;

/** A point between two records of a file's text. */
export interface TextPosition {
  offset: number;
  /** CRC-32 of the text before it. */
  checksum: number;
  lineBreaks: number;
  /** Whether the text stops here in mid-line, so that more text would change the last record. */
  unterminated?: boolean;
}

export interface Batch {
  /** The reader takes the list over. It may be empty. */
  entries: Entry[];
  /** The columns of the file, where a header or a schema gives them. The first batch should say. */
  columns?: Columns;
  /** Only from a workbook. */
  sheet?: SheetPlace;
  /** The part of the file, from 0 to 1, that is done after this batch. `textBatches` and `file.text()` see to it. */
  done?: number;
  /** Only from `textBatches`: where the text stands after the first `count` entries. */
  positionAfter?(count: number): TextPosition;
  /** Only from `textBatches`: says that nothing will look at this batch or its rows again. */
  release?(): void;
}

/**
 * Gives the entries of one file, in batches of some hundreds, and lets go of it in a `finally`.
 *
 * A format that can start at any record of a text returns `textBatches(file, parse)`, and a resume seeks. Any other
 * reads `file.text()` or `file.path` from the start, the same way each time, and a resume skips by count.
 */
export interface InputFormat {
  (file: InputFile): AsyncIterable<Batch>;
  /**
   * Present if `fileRanges` may cut a file of this format, whose first batch has been read. Gives the start of a record
   * soon after `offset`, or undefined if none is certain. Each part is then read as a resume reads, with `file.settled`.
   */
  recordAfter?(file: InputFile, offset: number): number | undefined;
}
