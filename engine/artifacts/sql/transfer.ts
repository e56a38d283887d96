import fs from 'node:fs';
import { explainFileError } from '../../errors.ts';
import type { ByteRow } from '../../rows/byte-row.ts';
import type { OutputBuffer } from '../files/output-buffer.ts';
import { quoteSource } from './database.ts';

// Rows pass into and out of DuckDB as files, which it reads and writes in bulk. They are CSV with control characters
// for the separator and the quote, so that hardly any cell needs quoting. Nothing is NULL, and two quotes are ''.

const SEPARATOR = '\x1f';
const QUOTE = '\x1e';
const [SEPARATOR_BYTE, NEWLINE_BYTE] = [0x1f, 0x0a];
// oxlint-disable-next-line no-control-regex
const SPECIAL = /[\n\r\x1e\x1f]/;
const BLOCK = 1 << 18;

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

export type TransferCells = (string | null)[];

/** Reads a record that has quotes. Gives where it ends, or -1 if the text stops first. */
function readQuoted(text: string, start: number, cells: TransferCells): number {
  for (let at = start; ; at++) {
    let end = at;
    if (text[at] === QUOTE) {
      do end = text.indexOf(QUOTE, end + 1) + 1;
      while (end > 0 && text[end] === QUOTE);
      if (end === 0) return -1;
      cells.push(text.slice(at + 1, end - 1).replaceAll(QUOTE + QUOTE, QUOTE));
    } else {
      while (end < text.length && text[end] !== SEPARATOR && text[end] !== '\n') end++;
      cells.push(text.slice(at, end) || null);
    }
    if (end >= text.length) return -1;
    if (text[end] === '\n') return end;
    at = end;
  }
}

/** Reads the whole records of the text, and gives how much of it they took. */
function readRecords(text: string, records: TransferCells[]): number {
  let start = 0;
  let quote = text.indexOf(QUOTE);
  for (let end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
    const cells: TransferCells = [];
    if (quote >= 0 && quote < end) {
      if ((end = readQuoted(text, start, cells)) < 0) break;
      quote = text.indexOf(QUOTE, end);
    } else {
      const line = text.slice(start, end);
      let at = 0;
      for (let next; (next = line.indexOf(SEPARATOR, at)) >= 0; at = next + 1) cells.push(line.slice(at, next) || null);
      cells.push(line.slice(at) || null);
    }
    records.push(cells);
  }
  return start;
}

/** The records of a file that DuckDB wrote, from the byte `offset` on, each batch with the offset of the next. */
export async function* readTransfer(
  path: string,
  offset = 0,
): AsyncGenerator<{ records: TransferCells[]; next: number }> {
  const file = await fs.promises.open(path).catch((error: unknown) => Promise.reject(explainFileError(error, path)));
  try {
    let block = Buffer.allocUnsafe(BLOCK / 4);
    for (;;) {
      const { bytesRead } = await file.read(block, 0, block.length, offset);
      const lines = block.subarray(0, bytesRead).lastIndexOf(NEWLINE_BYTE) + 1;
      const text = block.toString('utf8', 0, lines);
      const records: TransferCells[] = [];
      const taken = readRecords(text, records);
      offset += lines - Buffer.byteLength(text.slice(taken));
      if (records.length > 0) yield { records, next: offset };
      else if (bytesRead < block.length) return;
      else block = Buffer.allocUnsafe(2 * block.length);
    }
  } finally {
    await file.close();
  }
}
