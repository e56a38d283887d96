import { isAscii } from 'node:buffer';
import fs from 'node:fs';
import { pipeline, Transform } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { StepwellError } from '../../errors.ts';
import { converterFor, isUtf8Name, markedEncoding } from './encodings.ts';
import { countLineBreaks, CR, LF } from './lines.ts';
import { isGzip } from './paths.ts';

/** A file's text as UTF-8 bytes, with its byte order mark if it has one. Bytes that were UTF-8 already go unchecked. */
export interface TextStream {
  readonly encoding: string;
  /** Whether the text is the file's own bytes, so that it can seek. */
  readonly plain: boolean;
  /** Bytes of the file for each byte of text, so far. */
  density(): number;
  /** Fills `into`, unless the text ends first, and gives the count. */
  read(into: Buffer): Promise<number>;
  skip(length: number): Promise<void>;
  close(): Promise<void>;
}

/** Spare bytes after a stretch of text, in the same `ArrayBuffer`, so that its end can be read a word at a time. */
export const PADDING = 16;

const CHUNK = 1 << 18;
/** Inflating waits for this thread after each chunk, so a chunk should last it through several of the reader's turns. */
const INFLATED_CHUNK = 1 << 20;

/** A chunk, and how much of the file has gone into it and those before. */
type Counted = [chunk: Buffer, fileBytes: number];

async function* counted(file: fs.ReadStream): AsyncGenerator<Counted> {
  for await (const chunk of file) yield [chunk, file.bytesRead];
}

/** Inflates on another core, a few chunks ahead of the reader. */
function inflated(file: fs.ReadStream): AsyncIterable<Counted> {
  const gunzip = createGunzip({ chunkSize: INFLATED_CHUNK });
  const queue = new Transform({
    readableObjectMode: true,
    readableHighWaterMark: 3,
    transform: (chunk, _, done) => done(null, [chunk, gunzip.bytesWritten]),
  });
  // The pipeline hands any failure on to the stream that is read.
  return pipeline(file, gunzip, queue, () => {});
}

/** The file's bytes, unpacked if it is gzip. */
export async function* unpacked(path: string, onRead?: (fileBytes: number) => void): AsyncGenerator<Buffer> {
  const file = fs.createReadStream(path, { highWaterMark: CHUNK });
  try {
    for await (const [chunk, fileBytes] of isGzip(path) ? inflated(file) : counted(file)) {
      onRead?.(fileBytes);
      yield chunk;
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith('Z_')) throw error;
    throw new StepwellError('bad-gzip', `This is not a complete gzip file (${message}). Get a fresh copy.`, {
      place: { file: path },
    });
  }
}

/** Decodes the file again, a line at a time, to say where it stops making sense. */
export async function wrongEncoding(path: string, encoding: string): Promise<StepwellError> {
  const decoder = (await converterFor(encoding)).getDecoder(encoding, { fatal: true });
  let line = 1;
  let last = '';
  try {
    for await (const chunk of unpacked(path)) {
      for (let start = 0, at = 0; at < chunk.length; at++) {
        // One byte past the break too: in UTF-16 that byte completes it.
        if (at > 0 && at < chunk.length - 1 && ![chunk[at], chunk[at - 1]].some((b) => b === LF || b === CR)) continue;
        const text = decoder.write(chunk.subarray(start, (start = at + 1)));
        const bytes = Buffer.from(text);
        line += countLineBreaks(bytes, last.endsWith('\r') && bytes[0] === LF ? 1 : 0, bytes.length);
        last = text || last;
      }
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  const example = isUtf8Name(encoding)
    ? ', such as windows-1252 for a file saved by Excel in Western Europe or the Americas'
    : '';
  return new StepwellError(
    'wrong-encoding',
    `This line is not valid ${encoding.toUpperCase()} text. Set the reader's property "encoding" to the file's encoding${example}.`,
    { place: { file: path, line } },
  );
}

/** Most encodings take any bytes, so they would garble a UTF-8 file without complaint. */
async function refuseUtf8(path: string, encoding: string): Promise<void> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for await (const chunk of unpacked(path)) decoder.decode(chunk, { stream: true });
    decoder.decode();
  } catch (error) {
    if (error instanceof TypeError) return;
    throw error;
  }
  throw new StepwellError(
    'mixed-encodings',
    `This file is UTF-8, and as ${encoding} its letters would be garbled. ` +
      'Set the reader\'s property "encoding" to utf-8, or save the file with a byte order mark (in Excel, as "CSV UTF-8").',
    { place: { file: path } },
  );
}

async function* recoded(chunks: AsyncIterable<Buffer>, path: string, encoding: string): AsyncGenerator<Buffer> {
  const decoder = (await converterFor(encoding)).getDecoder(encoding, { fatal: true, stripBOM: false });
  let held = '';
  let onlyAscii = true;
  try {
    for await (const chunk of chunks) {
      if (onlyAscii && !(onlyAscii = isAscii(chunk))) await refuseUtf8(path, encoding);
      const text = held + decoder.write(chunk);
      // Half a surrogate pair waits for the other half.
      held = /[\uD800-\uDBFF]/.test(text.slice(-1)) ? text.slice(-1) : '';
      yield Buffer.from(text.slice(0, text.length - held.length));
    }
    yield Buffer.from(held + (decoder.end() ?? ''));
  } catch (error) {
    throw error instanceof TypeError ? await wrongEncoding(path, encoding) : error;
  }
}

function streamedText(path: string, encoding: string): TextStream {
  let fileBytes = 0;
  let textBytes = 0;
  const bytes = unpacked(path, (count) => (fileBytes = count));
  const chunks = encoding === 'utf-8' ? bytes : recoded(bytes, path, encoding);
  let chunk: Buffer = Buffer.alloc(0);

  async function take(length: number, into?: Buffer): Promise<number> {
    let done = 0;
    while (done < length) {
      if (chunk.length === 0) {
        const next = await chunks.next();
        if (next.done) break;
        chunk = next.value;
        textBytes += chunk.length;
      }
      const count = Math.min(chunk.length, length - done);
      if (into) chunk.copy(into, done, 0, count);
      chunk = chunk.subarray(count);
      done += count;
    }
    return done;
  }

  return {
    encoding,
    plain: false,
    density: () => fileBytes / Math.max(1, textBytes),
    read: (into) => take(into.length, into),
    skip: async (length) => void (await take(length)),
    close: async () => void (await chunks.return(undefined)),
  };
}

function plainText(path: string): TextStream {
  const descriptor = fs.openSync(path, 'r');
  let position = 0;
  return {
    encoding: 'utf-8',
    plain: true,
    density: () => 1,
    async read(into) {
      let done = 0;
      for (let count = -1; count !== 0 && done < into.length; done += count) {
        count = fs.readSync(descriptor, into, done, into.length - done, position + done);
      }
      position += done;
      return done;
    },
    skip: async (length) => void (position += length),
    close: async () => fs.closeSync(descriptor),
  };
}

type Signature = [hexStart: RegExp, message: string];

// The first bytes of files that would pass for text, or be blamed on the wrong thing.
const NOT_TEXT: Signature[] = [
  [
    /^(504b0304|d0cf11e0)/,
    'This is a workbook or an archive, not text. Save it as CSV, or read an .xlsx with excelReader.',
  ],
  [/^1f8b/, 'This is a gzip file. Give it a name that ends in .gz.'],
  [/^5041523115/, 'This is a Parquet file, not text. Read it with parquetReader.'],
  [/^255044462d/, 'This is a PDF document, not text. Export the data as CSV or as a workbook.'],
];
const NOT_UTF8: Signature[] = [
  ...NOT_TEXT,
  [/^..00..00/, 'This looks like UTF-16 with no byte order mark. Set the reader\'s property "encoding" to utf-16le.'],
  [/^00..00/, 'This looks like UTF-16 with no byte order mark. Set the reader\'s property "encoding" to utf-16be.'],
];

/** A byte order mark outranks the declared encoding, and with neither the text is UTF-8. */
export async function openText(path: string, declared: string | undefined): Promise<TextStream> {
  const open = (): TextStream => (isGzip(path) ? streamedText(path, 'utf-8') : plainText(path));
  const start = Buffer.alloc(5);
  const probe = open();
  const length = await probe.read(start).finally(probe.close);
  const encoding = markedEncoding(start.subarray(0, length)) ?? declared;
  const isUtf8 = !encoding || isUtf8Name(encoding);
  const message = (isUtf8 ? NOT_UTF8 : NOT_TEXT).find(([bytes]) => bytes.test(start.toString('hex', 0, length)))?.[1];
  if (message) throw new StepwellError('wrong-encoding', message, { place: { file: path, line: 1 } });
  return isUtf8 ? open() : streamedText(path, encoding);
}
