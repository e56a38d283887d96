import fs from 'node:fs';
import { ByteRow } from '../../../rows/byte-row.ts';
import type { Columns } from '../../../rows/columns.ts';
import { ComputedRow, MAX_PRINTED_NUMBER } from '../../../rows/computed-row.ts';
import { numberReadings } from '../../../rows/numbers.ts';
import type { Row } from '../../../rows/row.ts';
import { ValueRow } from '../../../rows/value-row.ts';
import { OutputBuffer } from '../../files/output-buffer.ts';
import type { Encoder, OutputFormat } from '../../files/output-format.ts';
import { extensionOf } from '../by-extension.ts';
import { CellText } from './cell-text.ts';
import { spelledOut } from './dialect.ts';
import type { CsvWriterSettings } from './properties.ts';
import { padded, RECORD_HEAD, Scanner } from './scanner.ts';

const LF = 10;
const CR = 13;
const QUOTE = 34;
// As in the scanner, these find a byte in a word.
const ONES = 0x01010101;
const QUOTES = 0x22222222;
const CONTROLS = 0x0e0e0e0e;
const HIGHS = 0x80808080 | 0;

/** The characters with which a cell that Excel runs as a formula may start. */
const FORMULA_STARTS = new Uint8Array(256).map((_, byte) => Number('=+-@\t\r'.includes(String.fromCharCode(byte))));

function defused(text: string): string {
  if (!FORMULA_STARTS[text.charCodeAt(0)]) return text;
  const { '.': withPoint, ',': withComma } = numberReadings(text);
  return /^[-+]/.test(text) && (withPoint ?? withComma) ? text : `'${text}`;
}

function delimiterOf({ delimiter, path }: CsvWriterSettings): string {
  return spelledOut(delimiter ?? '') || (['tsv', 'tab'].includes(extensionOf(path)) ? '\t' : ',');
}

/** Each cell is copied as it stands, and checked on the way; only one that turns out to need quotes is done again. */
class CsvEncoder implements Encoder {
  header = '';
  private readonly count: number;
  private readonly delimiter: string;
  /** The delimiter's byte, or -1 if cells cannot be copied: it has several, could be part of a number, or all get quotes. */
  private readonly delimiterByte: number;
  private readonly quoteAll: boolean;
  private readonly crlf: boolean;
  private readonly excel: boolean;
  private readonly inOrder: Int32Array;

  constructor(columns: Columns, settings: CsvWriterSettings) {
    this.count = columns.names.length;
    this.delimiter = delimiterOf(settings);
    this.quoteAll = settings.quoting === 'all';
    this.delimiterByte = /^[\t -,/:-~]$/.test(this.delimiter) && !this.quoteAll ? this.delimiter.charCodeAt(0) : -1;
    this.excel = settings.dialect === 'excel';
    this.crlf = settings.lineEnd ? settings.lineEnd === 'crlf' : this.excel;
    this.inOrder = Int32Array.from(columns.names.keys());
    if (settings.header && this.count > 0) {
      const out = new OutputBuffer();
      this.write(new ValueRow(columns, columns.names, null), out);
      this.header = out.bytes.toString('utf8', 0, out.length);
    }
  }

  write(row: Row, out: OutputBuffer): void {
    const start = out.length;
    if (this.delimiterByte < 0) this.writeSlowly(row, out);
    else if (row instanceof ComputedRow && row.source instanceof ByteRow)
      this.copyCells(row.source, row.projection.sources, row, out);
    else if (row instanceof ByteRow) this.copyCells(row, this.inOrder, undefined, out);
    else this.writeTexts(row, out);
    out.reserve(4);
    const { bytes } = out;
    let at = out.length;
    // An empty line would be read as no row at all.
    if (at === start) bytes[at++] = bytes[at++] = QUOTE;
    if (this.crlf) bytes[at++] = CR;
    bytes[at++] = LF;
    out.length = at;
  }

  private copyCells(row: ByteRow, sources: Int32Array, computed: ComputedRow | undefined, out: OutputBuffer): void {
    const { block, index } = row;
    const { view: from, offsets } = block;
    const { delimiterByte, excel } = this;
    const delimiters = Math.imul(delimiterByte, ONES);
    for (let cell = 0; cell < sources.length; cell++) {
      const source = sources[cell];
      if (source < 0) {
        out.reserve(MAX_PRINTED_NUMBER + 1);
        const end = computed!.printNumber(~source, out.bytes, out.length);
        if (end >= 0) out.length = end;
        else this.writeText(computed!.text(cell), out);
        out.bytes[out.length++] = delimiterByte;
        continue;
      }
      const start = offsets[index + 2 * source];
      const end = offsets[index + 2 * source + 1];
      const length = (end ^ (end >> 31)) - start;
      out.reserve(length + 8);
      const { view: to, length: at } = out;
      let found = 0;
      let done = 0;
      for (;;) {
        const word = from.getInt32(start + done, true);
        to.setInt32(at + done, word, true);
        const special =
          (((word ^ delimiters) - ONES) | 0 | (((word ^ QUOTES) - ONES) | 0) | ((word - CONTROLS) | 0)) & ~word & HIGHS;
        if (length - done < 4) {
          found |= special & ((1 << ((length - done) << 3)) - 1);
          break;
        }
        found |= special;
        done += 4;
      }
      if (found === 0 && end >= 0 && !(excel && FORMULA_STARTS[from.getUint8(start)])) out.length = at + length;
      else this.requote(row, source, out);
      out.bytes[out.length++] = delimiterByte;
    }
    out.length--;
  }

  /** A cell that stood in double quotes is valid as it stood, so it need not be decoded. */
  private requote(row: ByteRow, cell: number, out: OutputBuffer): void {
    const { bytes, block } = row;
    const start = row.start(cell);
    const end = row.end(cell);
    const wasQuoted = block.quote === QUOTE && bytes[start - 1] === QUOTE;
    if (!wasQuoted || (this.excel && FORMULA_STARTS[bytes[start]])) return this.writeText(row.text(cell), out);
    const { bytes: to, length } = out;
    let needed = false;
    for (let at = start; at < end; at++) {
      const byte = (to[length + 1 + at - start] = bytes[at]);
      needed ||= byte === this.delimiterByte || byte === QUOTE || byte === LF || byte === CR;
    }
    if (!needed) return this.writeText(row.text(cell), out);
    to[length] = to[length + 1 + end - start] = QUOTE;
    out.length += end - start + 2;
  }

  private writeTexts(row: Row, out: OutputBuffer): void {
    for (let cell = 0; cell < this.count; cell++) {
      this.writeText(row.text(cell), out);
      if (cell + 1 < this.count) out.bytes[out.length++] = this.delimiterByte;
    }
  }

  /** Leaves room for a delimiter. Short ASCII is copied here, which is quicker than a call to the encoder. */
  private writeText(given: string, out: OutputBuffer): void {
    const text = this.excel ? defused(given) : given;
    const { length } = text;
    out.reserve(3 * length + 4);
    const { bytes, length: at } = out;
    const { delimiterByte } = this;
    let done = 0;
    for (; done < length; done++) {
      const code = text.charCodeAt(done);
      if (code > 127 || code === delimiterByte || code === QUOTE || code <= CR) break;
      bytes[at + done] = code;
    }
    out.length += done === length ? length : bytes.write(this.quoted(text), at);
  }

  private writeSlowly(row: Row, out: OutputBuffer): void {
    const cells = row.columns.names.map((_, cell) => (this.excel ? defused(row.text(cell)) : row.text(cell)));
    out.text(cells.map((text) => this.quoted(text)).join(this.delimiter));
  }

  private quoted(text: string): string {
    const { delimiter } = this;
    // With `::` between cells, the value `a:` would make a delimiter start one character early.
    const needed = this.quoteAll || /["\r\n]/.test(text) || (text + delimiter).indexOf(delimiter) < text.length;
    return needed ? `"${text.replaceAll('"', '""')}"` : text;
  }
}

async function* readBack(path: string, columns: Columns, start: number, delimiter: string): AsyncGenerator<Row[]> {
  const scanner = new Scanner({ delimiter, spaced: false, quote: '"', comment: '' });
  let rest: Buffer = Buffer.alloc(0);
  for await (const block of fs.createReadStream(path, { start, highWaterMark: 1 << 18 })) {
    const bytes = padded(Buffer.concat([rest, block]));
    const text = new CellText(bytes, '"');
    const rows: Row[] = [];
    let used = 0;
    for (scanner.load(bytes, false); used < bytes.length; scanner.length = 0) {
      const next = scanner.scan(used);
      if (next < 0) break;
      rows.push(
        new ValueRow(
          columns,
          columns.names.map((_, cell) => text.at(scanner.offsets, RECORD_HEAD + 2 * cell)),
          null,
        ),
      );
      used = next;
    }
    rest = bytes.subarray(used);
    yield rows;
  }
}

export function csvOutput(settings: CsvWriterSettings): OutputFormat {
  return {
    encoder: (columns) => new CsvEncoder(columns, settings),
    table: { readBack: (path, columns, start) => readBack(path, columns, start, delimiterOf(settings)) },
  };
}
