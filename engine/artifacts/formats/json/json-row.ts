import type { CellKind, Columns } from '../../../rows/columns.ts';
import { readNumber } from '../../../rows/numbers.ts';
import { objectOf } from '../../../rows/objects.ts';
import { type Origin, Row } from '../../../rows/row.ts';
import { OutputBuffer } from '../../files/output-buffer.ts';
import type { TextWindow } from '../../files/text-batches.ts';
import {
  ESCAPED,
  EXPONENT,
  FLAGS,
  JsonScanner,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  VALUE_END,
  VALUE_START,
} from './scanner.ts';
import type { Shape } from './shapes.ts';

/** The records of one window. */
export interface JsonBlock {
  file: string;
  window: TextWindow;
  scanner: JsonScanner;
  /** Whether its rows' columns are other than their records' keys. */
  flattened: boolean;
}

/** Bytes for a window's spans, at first. */
const SPAN_ROOM = 1 << 18;

export function blockOf(file: string, window: TextWindow, flattened: boolean): JsonBlock {
  return { file, window, scanner: new JsonScanner(window.bytes, window.borrow(SPAN_ROOM)), flattened };
}

const NULL = 0x6e;

/** Copies valid JSON without the spaces between its parts. */
export function copyCompact(from: Buffer, start: number, end: number, out: OutputBuffer): void {
  out.reserve(end - start);
  const to = out.bytes;
  let size = out.length;
  for (let at = start; at < end; at++) {
    let byte = from[at];
    if (byte > 0x20) to[size++] = byte;
    if (byte !== QUOTE) continue;
    do {
      byte = to[size++] = from[++at];
      if (byte === 0x5c) to[size++] = from[++at];
    } while (byte !== QUOTE);
  }
  out.length = size;
}

const nested = new OutputBuffer();

/** A view of one JSON record. A value is decoded only when it is asked for, and a number never becomes a double. */
export class JsonRow extends Row {
  declare readonly block: JsonBlock;
  declare readonly start: number;
  declare readonly end: number;
  declare private readonly shape: Shape;
  declare private readonly all: Columns;
  declare private readonly base: number;

  constructor(block: JsonBlock, columns: Columns, shape: Shape, base: number, start: number, end: number) {
    super();
    this.block = block;
    this.all = columns;
    this.shape = shape;
    this.base = base;
    this.start = start;
    this.end = end;
  }

  get columns(): Columns {
    return this.all;
  }

  text(index: number): string {
    const slot = this.shape.slots[index];
    if (slot === undefined) return '';
    const { scanner } = this.block;
    const { bytes, spans } = scanner;
    const start = spans[this.base + slot + VALUE_START];
    const end = spans[this.base + slot + VALUE_END];
    const flags = spans[this.base + slot + FLAGS];
    const first = bytes[start];
    if (first === QUOTE) {
      if (flags === 0) return scanner.latin1().slice(start + 1, end - 1);
      return flags & ESCAPED ? scanner.decode(start, end) : bytes.toString('utf8', start + 1, end - 1);
    }
    if (first === NULL) return '';
    if (first === OPEN_OBJECT || first === OPEN_ARRAY) {
      nested.length = 0;
      copyCompact(bytes, start, end, nested);
      return nested.bytes.toString('utf8', 0, nested.length);
    }
    const text = scanner.latin1().slice(start, end);
    return first <= 0x39 && flags === EXPONENT ? (readNumber(text, {}) ?? text) : text;
  }

  kind(index: number): CellKind {
    const slot = this.shape.slots[index];
    if (slot === undefined) return 'null';
    const { bytes, spans } = this.block.scanner;
    const first = bytes[spans[this.base + slot + VALUE_START]];
    if (first === QUOTE) return 'text';
    // A number of more digits than can be written out stays as it is spelled.
    if (first <= 0x39)
      return spans[this.base + slot + FLAGS] === EXPONENT && /e/i.test(this.text(index)) ? 'text' : 'number';
    return first === NULL ? 'null' : first === OPEN_OBJECT || first === OPEN_ARRAY ? 'json' : 'boolean';
  }

  origin(): Origin {
    const { file, window } = this.block;
    return { file, line: window.lineAt(this.start), raw: window.bytes.toString('utf8', this.start, this.end) };
  }

  toObject(): Record<string, unknown> {
    return objectOf(this);
  }
}
