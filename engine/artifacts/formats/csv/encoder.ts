import { ByteRow } from '../../../rows/byte-row.ts';
import type { Columns } from '../../../rows/columns.ts';
import { ComputedRow, MAX_PRINTED_NUMBER, printNumber, type SharedText } from '../../../rows/computed-row.ts';
import { numberReadings, plainNumber } from '../../../rows/numbers.ts';
import type { Row } from '../../../rows/row.ts';
import { ValueRow } from '../../../rows/value-row.ts';
import { OutputBuffer } from '../../files/output-buffer.ts';
import type { Encoder } from '../../files/output-format.ts';
import { Markup } from '../plain-cells.ts';
import type { CsvWriterSettings } from './properties.ts';
import { repeated, specialIn } from './specials.ts';

const LF = 10;
const CR = 13;
const QUOTE = 34;

/** After each cell there is room for a copy to overrun, and for the end of the line. */
const SLACK = 24;

/** The characters with which a cell that Excel runs as a formula may start. */
const FORMULA_STARTS = new Uint8Array(256).map((_, byte) => Number('=+-@\t\r'.includes(String.fromCharCode(byte))));

function defused(text: string): string {
  if (!FORMULA_STARTS[text.charCodeAt(0)]) return text;
  const { '.': withPoint, ',': withComma } = numberReadings(text);
  return /^[-+]/.test(text) && (withPoint ?? withComma) ? text : `'${text}`;
}

/** For each column, the last of those from it on that stand side by side in the source too. */
function runEnds(sources: Int32Array): Int32Array {
  const ends = Int32Array.from(sources.keys());
  for (let cell = sources.length - 2; cell >= 0; cell--) {
    if (sources[cell] >= 0 && sources[cell + 1] === sources[cell] + 1) ends[cell] = ends[cell + 1];
  }
  return ends;
}

/** Writes a delimiter after every cell, and then turns the last one into the end of the line. */
export class CsvEncoder implements Encoder {
  header = '';
  private readonly names: readonly string[];
  private readonly delimiter: string;
  /** -1 where no cell is simply copied: the delimiter has several bytes or could be in a number, or all get quotes. */
  private readonly delimiterByte: number;
  private readonly quoteAll: boolean;
  private readonly crlf: boolean;
  private readonly excel: boolean;
  private readonly inOrder: Int32Array;
  private sources: Int32Array;
  private runEnds: Int32Array;

  constructor(columns: Columns, settings: CsvWriterSettings & { delimiter: string }) {
    this.names = columns.names;
    this.delimiter = settings.delimiter;
    this.quoteAll = settings.quoting === 'all';
    this.delimiterByte = /^[\t -,/:-~]$/.test(this.delimiter) && !this.quoteAll ? this.delimiter.charCodeAt(0) : -1;
    this.excel = settings.dialect === 'excel';
    this.crlf = settings.lineEnd ? settings.lineEnd === 'crlf' : this.excel;
    this.inOrder = this.sources = Int32Array.from(columns.names.keys());
    this.runEnds = runEnds(this.sources);
    if (settings.header && this.names.length > 0) {
      const out = new OutputBuffer();
      this.write(new ValueRow(columns, columns.names, null), out);
      this.header = out.bytes.toString('utf8', 0, out.length);
    }
  }

  write(row: Row, out: OutputBuffer): void {
    const start = out.length;
    if (this.delimiterByte < 0 || this.names.length === 0) {
      this.writeSlowly(row, out);
    } else if (row instanceof ComputedRow && row.source instanceof ByteRow) {
      this.copyCells(row.source, row.projection.sources, row, out);
    } else if (row instanceof ByteRow) {
      this.copyCells(row, this.inOrder, undefined, out);
    } else {
      for (let cell = 0; cell < this.names.length; cell++) this.writeText(row.text(cell), out);
    }
    this.endLine(start, out);
  }

  writeObject(item: Record<string, unknown>, out: OutputBuffer): boolean {
    const { names } = this;
    const start = out.length;
    let cell = 0;
    if (this.delimiterByte < 0) return false;
    for (const name in item) {
      const value = item[name];
      if (name !== names[cell++]) return false;
      if (typeof value === 'string') this.writeText(value, out);
      else if (Number.isFinite(value)) this.writeNumber(value as number, out);
      else return false;
    }
    if (cell < names.length || cell === 0) return false;
    this.endLine(start, out);
    return true;
  }

  private endLine(start: number, out: OutputBuffer): void {
    const { bytes } = out;
    let at = out.length - 1;
    // An empty line would be read as no row at all.
    if (at === start) bytes[at++] = bytes[at++] = QUOTE;
    if (this.crlf) bytes[at++] = CR;
    bytes[at++] = LF;
    out.length = at;
  }

  private copyCells(row: ByteRow, sources: Int32Array, computed: ComputedRow | undefined, out: OutputBuffer): void {
    if (sources !== this.sources) this.runEnds = runEnds((this.sources = sources));
    const { block } = row;
    const asItStands = row.tidy && block.delimiter === this.delimiterByte && block.quote === QUOTE && !this.excel;
    for (let cell = 0; cell < sources.length; cell++) {
      const source = sources[cell];
      if (source < 0) this.writeComputed(computed!, cell, out);
      else if (asItStands) this.copyRun(row, source, sources[(cell = this.runEnds[cell])], out);
      else this.copyCell(row, source, out);
    }
  }

  /** Copies neighbouring cells in one go, with their quotes and the delimiters between them. */
  private copyRun(row: ByteRow, first: number, last: number, out: OutputBuffer): void {
    const { view: from } = row.block;
    let start = row.start(first);
    let end = row.end(last);
    if (start > 0 && from.getUint8(start - 1) === QUOTE) start--;
    if (from.getUint8(end) === QUOTE) end++;
    out.reserve(end - start + SLACK);
    const { view: to, length } = out;
    for (let at = length, next = start; next < end; at = (at + 16) | 0, next = (next + 16) | 0) {
      to.setInt32(at, from.getInt32(next, true), true);
      to.setInt32((at + 4) | 0, from.getInt32((next + 4) | 0, true), true);
      to.setInt32((at + 8) | 0, from.getInt32((next + 8) | 0, true), true);
      to.setInt32((at + 12) | 0, from.getInt32((next + 12) | 0, true), true);
    }
    this.endCell(length + end - start, out);
  }

  /** Copies a cell's content and checks it on the way. Only one that turns out to need quotes is done again. */
  private copyCell(row: ByteRow, cell: number, out: OutputBuffer): void {
    const { view: from } = row.block;
    const delimiters = repeated(this.delimiterByte);
    const start = row.start(cell);
    const length = row.end(cell) - start;
    out.reserve(length + SLACK);
    const { view: to, length: at } = out;
    let found = 0;
    for (let done = 0; done < length; done = (done + 4) | 0) {
      const word = from.getInt32((start + done) | 0, true);
      to.setInt32((at + done) | 0, word, true);
      const special = specialIn(word, delimiters, repeated(QUOTE));
      found |= length - done < 4 ? special & ((1 << ((length - done) << 3)) - 1) : special;
    }
    if (this.excel && FORMULA_STARTS[from.getUint8(start)]) this.writeText(row.text(cell), out);
    else if (found === 0 && !row.escaped(cell)) this.endCell(at + length, out);
    else if (this.keepsQuotes(row, start, start + length)) this.copyRun(row, cell, cell, out);
    else this.writeText(row.text(cell), out);
  }

  /** Whether the content stands in double quotes, and needs them here too. */
  private keepsQuotes({ bytes, block }: ByteRow, start: number, end: number): boolean {
    if (block.quote !== QUOTE || start === 0 || bytes[start - 1] !== QUOTE) return false;
    for (let at = start; at < end; at++) {
      const byte = bytes[at];
      if (byte === this.delimiterByte || byte === QUOTE || byte === LF || byte === CR) return true;
    }
    return false;
  }

  private writeComputed(row: ComputedRow, cell: number, out: OutputBuffer): void {
    const slot = ~this.sources[cell];
    const value = row.values[slot];
    if (typeof value === 'string') return this.writeText(value, out);
    if (typeof value === 'object') return this.writeShared(value, out);
    out.reserve(MAX_PRINTED_NUMBER + SLACK);
    this.endCell(row.printNumber(slot, out.bytes, out.length), out);
  }

  private writeShared(shared: SharedText, out: OutputBuffer): void {
    if (shared.writer === this) return (shared.written as Markup).put(out);
    const start = out.length;
    this.writeText(shared.text, out);
    shared.written = new Markup(out.bytes.toString('utf8', start, out.length));
    shared.writer = this;
  }

  private writeText(text: string, out: OutputBuffer): void {
    const safe = this.excel ? defused(text) : text;
    out.reserve(3 * safe.length + SLACK);
    let end = this.encode(safe, out.bytes, out.length, false);
    if (end < 0) {
      out.bytes[out.length] = QUOTE;
      end = this.encode(safe, out.bytes, out.length + 1, true);
      out.bytes[end++] = QUOTE;
    }
    this.endCell(end, out);
  }

  /** Gives the end of the encoded text, or -1 if it needs quotes that it has not got. A cell is too short for a native call. */
  private encode(text: string, bytes: Buffer, start: number, quoted: boolean): number {
    const { delimiterByte } = this;
    let at = start;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code < 0x80) {
        if (code === delimiterByte || (code <= QUOTE && (code === QUOTE || code === LF || code === CR))) {
          if (!quoted) return -1;
          if (code === QUOTE) bytes[at++] = QUOTE;
        }
        bytes[at++] = code;
      } else if (code < 0x800) {
        bytes[at++] = 0xc0 | (code >> 6);
        bytes[at++] = 0x80 | (code & 0x3f);
      } else if (code < 0xd800) {
        bytes[at++] = 0xe0 | (code >> 12);
        bytes[at++] = 0x80 | ((code >> 6) & 0x3f);
        bytes[at++] = 0x80 | (code & 0x3f);
      } else {
        const character = String.fromCodePoint(text.codePointAt(index)!);
        at += bytes.write(character, at);
        index += character.length - 1;
      }
    }
    return at;
  }

  /** Most numbers are whole or have few decimals, and are printed without becoming a string. */
  private writeNumber(value: number, out: OutputBuffer): void {
    out.reserve(MAX_PRINTED_NUMBER + SLACK);
    for (let scale = 0, factor = 1; scale <= 4; scale += 2, factor *= 100) {
      const units = Math.round(value * factor);
      if (Math.abs(units) < 2 ** 31 && units / factor === value) {
        return this.endCell(printNumber(units | 0, scale, out.bytes, out.length), out);
      }
    }
    this.writeText(plainNumber(value), out);
  }

  private endCell(at: number, out: OutputBuffer): void {
    out.bytes[at] = this.delimiterByte;
    out.length = at + 1;
  }

  private writeSlowly(row: Row, out: OutputBuffer): void {
    const cells = row.columns.names.map((_, cell) => (this.excel ? defused(row.text(cell)) : row.text(cell)));
    out.text(cells.map((text) => this.quoted(text)).join(this.delimiter));
    out.reserve(SLACK);
    out.length++;
  }

  private quoted(text: string): string {
    const { delimiter } = this;
    // With `::` between cells, the value `a:` would make a delimiter start one character early.
    const needed = this.quoteAll || /["\r\n]/.test(text) || (text + delimiter).indexOf(delimiter) < text.length;
    return needed ? `"${text.replaceAll('"', '""')}"` : text;
  }
}
