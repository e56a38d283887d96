import { isUtf8 } from 'node:buffer';
import { crc32 } from 'node:zlib';
import { StepwellError } from '../../errors.ts';
import type { Columns } from '../../rows/columns.ts';
import { UTF8_MARK } from './encodings.ts';
import type { InputFile } from './input-file.ts';
import type { Batch, Entry, TextPosition } from './input-format.ts';
import { countLineBreaks } from './lines.ts';
import { PADDING, wrongEncoding } from './text-stream.ts';

export const RECORD_LIMIT = 16 << 20;
const WINDOW_SIZE = (1 << 17) - PADDING;

/** A stretch of a file's text, as UTF-8, that starts where a record starts. It lasts as long as its rows. */
export class TextWindow {
  readonly bytes: Buffer;
  /** Whether no text follows. */
  readonly last: boolean;
  readonly start: TextPosition;
  private readonly file: InputFile;
  private readonly buffers: ArrayBuffer[];
  private countedTo = 0;
  private counted = 0;
  private summedTo = 0;
  private sum: number;

  constructor(file: InputFile, bytes: Buffer, start: TextPosition, last: boolean) {
    this.file = file;
    this.bytes = bytes;
    this.start = start;
    this.last = last;
    this.sum = start.checksum;
    this.buffers = [bytes.buffer as ArrayBuffer];
  }

  /** Uninitialised memory that lasts as long as the window. */
  borrow(size: number): ArrayBuffer {
    this.buffers.push(this.file.spares.take(size));
    return this.buffers.at(-1)!;
  }

  release(): void {
    for (const buffer of this.buffers.splice(0)) this.file.spares.giveBack(buffer);
  }

  /** The line of the file on which the window starts. In a range it is slow at first, so ask only when it is needed. */
  get firstLine(): number {
    return this.file.firstLine() + this.start.lineBreaks;
  }

  /** The line of the file on which this byte stands. Asking in rising order is cheap. */
  lineAt(at: number): number {
    return this.firstLine + this.lineBreaksBefore(at);
  }

  positionAt(at: number, lineBreaks = this.lineBreaksBefore(at)): TextPosition {
    const { bytes, start } = this;
    return {
      offset: start.offset + at,
      checksum: this.file.range ? start.checksum : this.checksumBefore(at),
      lineBreaks: start.lineBreaks + lineBreaks,
      unterminated: this.last && at === bytes.length && bytes[at - 1] !== 10,
    };
  }

  lineBreaksBefore(at: number): number {
    if (at >= this.countedTo) this.counted += countLineBreaks(this.bytes, this.countedTo, at);
    else this.counted -= countLineBreaks(this.bytes, at, this.countedTo);
    this.countedTo = at;
    return this.counted;
  }

  /** Asking in rising order is cheap. */
  private checksumBefore(at: number): number {
    if (at < this.summedTo) [this.summedTo, this.sum] = [0, this.start.checksum];
    if (at > this.summedTo) this.sum = crc32(this.bytes.subarray(this.summedTo, at), this.sum);
    this.summedTo = at;
    return this.sum;
  }
}

export interface Parsed {
  entries: Entry[];
  /** For each entry, where it ends in the window: a place from which parsing can start anew. */
  ends: ArrayLike<number>;
  /** Where the next window starts. With 0 the same text comes again, with more after it. */
  used: number;
  columns?: Columns;
  /** The line breaks in the used bytes, if the parser has counted them anyway. */
  lineBreaks?: number;
  /** What stops the parser at `used`. It is thrown once the entries have been read. */
  failure?: StepwellError;
}

/**
 * Parses the whole records at the start of a window; all of them if it is the last. After a resume, the first window
 * starts at the end of a record, and `file.settled` is what the format left there.
 */
export type Parse = (window: TextWindow) => Parsed;

export interface TextOptions {
  /** A sentence on why a record of this format may seem endless. */
  tooLong?: string;
  windowSize?: number;
}

/** Feeds a file's text to a parser, from the start or from the checkpoint, and keeps track of positions. */
export async function* textBatches(
  file: InputFile,
  parse: Parse,
  {
    tooLong = 'Check that the file has the format that this reader reads.',
    windowSize = WINDOW_SIZE,
  }: TextOptions = {},
): AsyncGenerator<Batch> {
  const text = await file.openText();
  try {
    let start = file.resumeAt ?? { offset: file.range?.start ?? 0, checksum: 0, lineBreaks: 0 };
    const end = text.plain ? (file.range?.end ?? file.stamp.size) : Infinity;
    await text.skip(start.offset);
    let rest: Buffer = Buffer.alloc(0);
    for (let last = false; !last;) {
      const wanted = Math.min(Math.max(windowSize, 2 * rest.length, 4), RECORD_LIMIT, end - start.offset);
      let bytes = Buffer.from(file.spares.take(wanted + PADDING));
      rest.copy(bytes);
      bytes = bytes.subarray(0, rest.length + (await text.read(bytes.subarray(rest.length, wanted))));
      last = bytes.length < wanted || start.offset + wanted === end;
      if (start.offset === 0 && UTF8_MARK.equals(bytes.subarray(0, 3))) {
        start = { offset: 3, checksum: crc32(UTF8_MARK), lineBreaks: 0 };
        bytes = bytes.subarray(3);
      }
      const window = new TextWindow(file, bytes, start, last);
      const { entries, ends, used, columns, lineBreaks, failure } = parse(window);
      if (!isUtf8(last ? bytes : bytes.subarray(0, used))) throw await wrongEncoding(file.path, text.encoding);
      if (failure && used === 0) throw failure;
      if (used === 0 && !last && bytes.length === RECORD_LIMIT) {
        const message = `The record that starts here is longer than ${RECORD_LIMIT >> 20} MB. ${tooLong}`;
        throw new StepwellError('record-too-long', message, { place: { file: file.path, line: window.lineAt(0) } });
      }
      start = last ? window.positionAt(bytes.length, 0) : window.positionAt(used, lineBreaks);
      rest = bytes.subarray(used);
      file.density = text.density();
      if (last && text.plain && !file.range) file.checksum = start.checksum;
      if (used === 0 && !last) continue;
      yield {
        entries,
        columns,
        positionAfter: (count) => window.positionAt(count > 0 ? ends[count - 1] : 0),
        release: () => window.release(),
      };
      if (failure) throw failure;
    }
  } finally {
    await text.close();
  }
}
