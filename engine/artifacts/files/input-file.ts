import fs from 'node:fs';
import { StepwellError } from '../../errors.ts';
import type { Spelling } from '../../rows/columns.ts';
import { settleSpelling } from '../../rows/spelling.ts';
import { type FileStamp, sameStamp, stampOf } from '../../storage/fingerprint.ts';
import type { TextPosition } from './input-format.ts';
import { lineBreaksBefore } from './lines.ts';
import type { ReaderSettings } from './properties.ts';
import { SpareBuffers } from './spare-buffers.ts';
import { openText, PADDING, type TextStream, wrongEncoding } from './text-stream.ts';
import { spelledAsWritten, type WrittenSpellings } from './written-spellings.ts';

/** A run of whole records in an uncompressed UTF-8 file. */
export interface ByteRange {
  start: number;
  end: number;
}

/** One file of a reader, as its format sees it. */
export class InputFile {
  readonly path: string;
  readonly stamp: FileStamp;
  /** The names that tell the header from a title: those the job needs, else those of the reader's first file. */
  readonly expectedColumns: readonly string[];
  /** The columns of the reader's first file; empty in that file. Records that name their own columns may lack some. */
  earlierColumns: readonly string[] = [];
  /** What the format has settled from the head of the file, as plain JSON. A resume that seeks finds it here again. */
  settled: unknown;
  /** Known once the text is open. */
  encoding: string | undefined;
  range: ByteRange | undefined;
  resumeAt: TextPosition | undefined;
  /** Whether its text is its own bytes, once the text is open. */
  plain = false;
  /** Set by a format that wants a header, if this is the reader's only file and holds nothing at all. */
  lacksHeader = false;
  /** Of the whole file, once known. */
  checksum: number | undefined;
  /** Bytes of the file for each byte of its text. */
  density = 1;
  /** How much text `text()` has given. */
  streamed = 0;
  /** How much text a format may look through for its columns before the first row. Only a preview limits it. */
  surveyLimit = Infinity;
  spares = new SpareBuffers();
  /** Present if an earlier step of the run wrote the file. */
  written: WrittenSpellings | undefined;
  private readonly settings: ReaderSettings;
  private lineOne: number | undefined;

  constructor(path: string, settings: ReaderSettings, expectedColumns: readonly string[]) {
    const stamp = stampOf(path);
    if (!stamp) {
      const message = 'This file was there when the run began, and is gone. Put it back, or start a new run.';
      throw new StepwellError('missing-file', message, { place: { file: path } });
    }
    if (!fs.statSync(path).isFile()) {
      const message = 'This is not an ordinary file. Give a file, or a pattern such as folder/*.csv.';
      throw new StepwellError('file-error', message, { place: { file: path } });
    }
    this.path = path;
    this.stamp = stamp;
    this.settings = settings;
    this.expectedColumns = expectedColumns;
    this.encoding = settings.encoding;
  }

  /** False for a range that another follows. */
  get reachesEnd(): boolean {
    return !this.range || this.range.end === this.stamp.size;
  }

  /** The same file, to be read again from its start. */
  fromStart(): InputFile {
    return Object.assign(new InputFile(this.path, this.settings, this.expectedColumns), { written: this.written });
  }

  /** How the file spells numbers and dates, by the reader's properties and the cells of its first rows. */
  spelling(sample: readonly (readonly string[])[], delimiter?: string): Spelling {
    const shown = this.shownSpelling(sample, delimiter);
    const { usualDecimalMark, usualDateOrder } = this.settings;
    return {
      ...shown,
      ...(usualDecimalMark && !shown.decimalMark && { decimalMark: usualDecimalMark, pointInDoubt: undefined }),
      ...(usualDateOrder && !shown.dateOrder && !shown.dateFormat && { dateOrder: usualDateOrder }),
    };
  }

  /** The same, without what the reader takes for usual. */
  shownSpelling(sample: readonly (readonly string[])[], delimiter?: string): Spelling {
    const { decimalMark, dateFormat } = this.settings;
    const guess = settleSpelling(sample, { decimalMark, dateFormat, delimiter });
    return this.written ? spelledAsWritten(guess, { decimalMark, dateFormat }, this.written) : guess;
  }

  /** A format that finds the encoding in the file itself, as XML does, sets `encoding` before it calls this. */
  async openText(): Promise<TextStream> {
    const text = await openText(this.path, this.encoding);
    this.encoding = text.encoding;
    this.plain = text.plain;
    return text;
  }

  /** The first bytes of the text, with its byte order mark if it has one; fewer only if that is all. */
  async head(length: number): Promise<Buffer> {
    const text = await this.openText();
    const bytes = Buffer.allocUnsafe(text.plain ? Math.min(length, this.stamp.size) : length);
    return bytes.subarray(0, await text.read(bytes).finally(text.close));
  }

  /** Some of the file's own bytes, with room after them as a window has. */
  bytesAt(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(length + PADDING);
    const descriptor = fs.openSync(this.path, 'r');
    try {
      return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, length, offset));
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** The whole text, in pieces, unpacked and decoded. */
  async *text(): AsyncGenerator<string> {
    const text = await this.openText();
    try {
      const decoder = new TextDecoder('utf-8', { fatal: true });
      const bytes = Buffer.allocUnsafe(1 << 16);
      for (let count = bytes.length; count === bytes.length;) {
        count = await text.read(bytes);
        this.streamed += count;
        this.density = text.density();
        let piece: string;
        try {
          piece = decoder.decode(bytes.subarray(0, count), { stream: count === bytes.length });
        } catch {
          throw await wrongEncoding(this.path, text.encoding);
        }
        yield piece;
      }
    } finally {
      await text.close();
    }
  }

  /** The line on which the range starts. Counting takes a pass over the file, so it waits until a line is asked for. */
  firstLine(): number {
    return (this.lineOne ??= 1 + (this.range ? lineBreaksBefore(this.path, this.range.start) : 0));
  }

  requireHeader(): void {
    if (!this.lacksHeader) return;
    const message = 'This file is empty: it has not even a header. Check that it was exported completely.';
    throw new StepwellError('empty-file', message, { place: { file: this.path } });
  }

  checkUnchanged(): void {
    if (sameStamp(stampOf(this.path), this.stamp)) return;
    throw new StepwellError(
      'input-changed',
      'This file changed while it was being read. Wait until it is complete, then run the job again.',
      { place: { file: this.path } },
    );
  }
}
