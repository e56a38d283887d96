import fs from 'node:fs';
import { explainFileError, StepwellError } from '../../errors.ts';
import type { ByteRow } from '../../rows/byte-row.ts';
import type { OutputBuffer } from '../files/output-buffer.ts';
import { PADDING } from '../files/text-stream.ts';
import { CellText } from '../formats/csv/cell-text.ts';
import { MAX_COLUMNS, RECORD_HEAD, Scanner } from '../formats/csv/scanner.ts';
import { quoteSource } from './database.ts';

// Rows pass into and out of DuckDB as files, which it reads and writes in bulk. They are CSV with control characters
// for the separator and the quote, so that hardly any cell needs quoting. Nothing is NULL, and two quotes are ''.

const SEPARATOR = '\x1f';
const QUOTE = '\x1e';
const [SEPARATOR_BYTE, QUOTE_BYTE, NEWLINE_BYTE] = [0x1f, 0x1e, 0x0a];
// oxlint-disable-next-line no-control-regex
const SPECIAL = /[\n\r\x1e\x1f]/;
const BLOCK = 1 << 18;
/** Staged rows have two fields of their own. */
const TOO_WIDE = `The rows have more than ${MAX_COLUMNS - 2} columns. Select fewer.`;

export const TRANSFER_OPTIONS = `FORMAT csv, HEADER false, COMPRESSION none, DELIMITER '${SEPARATOR}', QUOTE '${QUOTE}', ESCAPE '${QUOTE}', NEW_LINE '\\n'`;

export function putNull(out: OutputBuffer): void {
  out.reserve(1);
  out.bytes[out.length++] = SEPARATOR_BYTE;
}

export function putText(text: string, out: OutputBuffer): void {
  out.reserve(text.length + 1);
  const { bytes } = out;
  let at = out.length;
  let index = 0;
  // For short ASCII cells this loop beats a call to the encoder.
  for (let code; index < text.length && (code = text.charCodeAt(index)) >= 0x20 && code < 0x80; index++) {
    bytes[at++] = code;
  }
  if (index > 0 && index === text.length) out.length = at;
  else out.text(text === '' || SPECIAL.test(text) ? QUOTE + text.replaceAll(QUOTE, QUOTE + QUOTE) + QUOTE : text);
  putNull(out);
}

/** An empty cell is null. */
export function putCell(text: string, out: OutputBuffer): void {
  if (text === '') putNull(out);
  else putText(text, out);
}

/** As `putCell`, without decoding the cell. False, with nothing written, if it needs quoting. */
export function copyCell(row: ByteRow, cell: number, out: OutputBuffer): boolean {
  if (row.escaped(cell)) return false;
  const source = row.bytes;
  const start = row.start(cell);
  const end = row.end(cell);
  out.reserve(end - start + 1);
  const { bytes } = out;
  let at = out.length;
  for (let index = start; index < end; index++) {
    if ((bytes[at++] = source[index]) < 0x20) return false;
  }
  bytes[at] = SEPARATOR_BYTE;
  out.length = at + 1;
  return true;
}

export function endRecord(out: OutputBuffer): void {
  out.bytes[out.length - 1] = NEWLINE_BYTE;
}

export interface TransferLayout {
  fields: number;
  /** No record has more bytes. */
  longest: number;
  /** Lines before the first record. */
  skip?: number;
  /** Early records have fewer fields. */
  ragged?: boolean;
}

/** The SQL that reads a transfer file as text columns `f0`, `f1`... */
export function scanTransfer(path: string, { fields, longest, skip = 0, ragged }: TransferLayout): string {
  const columns = Array.from({ length: fields }, (_, index) => `f${index}: 'VARCHAR'`).join(', ');
  const line = Math.max(BLOCK, longest + 16);
  return (
    `read_csv(${quoteSource(path)}, columns = {${columns}}, auto_detect = false, header = false, skip = ${skip}, ` +
    `delim = '${SEPARATOR}', quote = '${QUOTE}', escape = '${QUOTE}', new_line = '\\n', allow_quoted_nulls = false, ` +
    `hive_partitioning = false, max_line_size = ${line}, buffer_size = ${Math.max(16 * BLOCK, 2 * line)}` +
    `${ragged ? ', null_padding = true, parallel = false' : ''})`
  );
}

interface TransferBlock {
  bytes: Buffer;
  offsets: Int32Array;
  texts: CellText;
}

/** A view of one record. A cell is decoded only when it is asked for. */
export class TransferCells {
  declare private readonly block: TransferBlock;
  declare private readonly index: number;

  constructor(block: TransferBlock, index: number) {
    this.block = block;
    this.index = index;
  }

  /** Empty for a null too. */
  text(cell: number): string {
    return this.block.texts.at(this.block.offsets, this.index + 2 * cell);
  }

  isNull(cell: number): boolean {
    const { bytes, offsets } = this.block;
    const start = offsets[this.index + 2 * cell];
    return start === offsets[this.index + 2 * cell + 1] && bytes[start] !== QUOTE_BYTE;
  }
}

/** The whole records at the start of the bytes, and how many bytes they take. */
function scanRecords(bytes: Buffer): { records: TransferCells[]; used: number } {
  const scanner = new Scanner({ delimiter: SEPARATOR, spaced: false, quote: QUOTE, comment: '' });
  const block = { bytes, offsets: scanner.offsets, texts: new CellText(bytes, QUOTE) };
  const records: TransferCells[] = [];
  let used = 0;
  scanner.load(bytes, false);
  for (let index = 0, next; used < bytes.length && (next = scanner.scan(used)) >= 0; used = next) {
    if (scanner.cells > MAX_COLUMNS) throw new StepwellError('limit', TOO_WIDE);
    records.push(new TransferCells(block, index + RECORD_HEAD));
    index = scanner.length;
  }
  block.offsets = scanner.offsets.slice(0, scanner.length);
  return { records, used };
}

/** The records of a file that DuckDB wrote, from the byte `offset` on, each batch with the offset of the next. */
export async function* readTransfer(
  path: string,
  offset = 0,
): AsyncGenerator<{ records: TransferCells[]; next: number }> {
  const file = await fs.promises.open(path).catch((error: unknown) => Promise.reject(explainFileError(error, path)));
  try {
    for (let size = BLOCK / 4; ;) {
      const block = Buffer.allocUnsafeSlow(size + PADDING);
      const { bytesRead } = await file.read(block, 0, size, offset);
      const { records, used } = scanRecords(block.subarray(0, bytesRead));
      if (used > 0) yield { records, next: (offset += used) };
      else if (bytesRead < size) return;
      else size *= 2;
    }
  } finally {
    await file.close();
  }
}
