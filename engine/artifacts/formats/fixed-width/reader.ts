import { ParseError } from '../../../errors.ts';
import { type ByteBlock, ByteRow } from '../../../rows/byte-row.ts';
import { Columns, type Spelling } from '../../../rows/columns.ts';
import type { Origin } from '../../../rows/row.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileReader } from '../../files/file-reader.ts';
import { MAX_TITLE_LINES } from '../../files/header.ts';
import type { InputFile } from '../../files/input-file.ts';
import type { Entry, InputFormat } from '../../files/input-format.ts';
import { type Parse, textBatches, type TextWindow } from '../../files/text-batches.ts';
import { CellText } from '../csv/cell-text.ts';
import { contentEnd, fillerKind, lineAfter, linesWithin, passedOver, splitLines } from '../lines/split-lines.ts';
import { Cutter } from './cutter.ts';
import type { FixedWidthReaderSettings } from './declarations.ts';
import { type Field, parseLayout } from './layout.ts';
import { Ruler } from './ruler.ts';

const SAMPLE_LINES = 300;

interface Settled {
  spelling: Spelling;
  /** The line that names the columns, and the last of it and the rule under it; 0 if there is none. */
  header: [number, number];
  /** Whether the spaces at the ends of lines have been removed, so that a short line is no fault. */
  trimmed: boolean;
}

/** The lines of one window, with room for the cells of `rows` of them. */
class LineBlock implements ByteBlock {
  readonly bytes: Buffer;
  readonly view: DataView;
  readonly offsets: Int32Array;
  readonly delimiter = -1;
  readonly quote = -1;
  private readonly cells: CellText;

  constructor(
    private readonly window: TextWindow,
    private readonly file: string,
    private readonly ends: number[],
    readonly columns: Columns,
    rows: number,
  ) {
    this.bytes = window.bytes;
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset);
    const size = rows * (2 * columns.names.length + 1);
    this.offsets = new Int32Array(window.borrow(4 * size), 0, size);
    this.cells = new CellText(this.bytes, '');
  }

  text(at: number): string {
    return this.cells.at(this.offsets, at);
  }

  origin(index: number): Origin {
    const line = this.offsets[index - 1] >> 1;
    const start = this.ends[line - 1] ?? 0;
    const raw = this.bytes.toString('utf8', start, contentEnd(this.bytes, start, this.ends[line]));
    return { file: this.file, line: this.window.firstLine + line, raw };
  }
}

function parser(file: InputFile, fields: Field[], cutter: Cutter, settings: FixedWidthReaderSettings): Parse {
  const names = fields.map(({ name }) => name);
  let columns: Columns | undefined;

  function settle(texts: string[], passed: unknown[], first: number): Settled {
    const named = texts.slice(0, MAX_TITLE_LINES + 1).findIndex((text) => cutter.isHeader(text));
    const isRow = (text: string, index: number): boolean => !passed[index] && Boolean(cutter.cellsOf(text, false));
    // A row may spell one name, or short ones, by chance. Then the rows above it are no title.
    const byChance = names.length === 1 || names.every((name) => name.length < 3);
    const header = named >= 0 && !(byChance && texts.slice(0, named).some(isRow)) ? named : -1;
    const ruled = header >= 0 && /^[-= +|]+$/.test(texts[header + 1] ?? '') ? header + 1 : header;
    const sample = texts.slice(0, SAMPLE_LINES).filter((text, index) => index > ruled && !passed[index]);
    const trimmed = cutter.looksTrimmed(sample);
    const spelling = file.spelling(sample.map((text) => cutter.cellsOf(text, trimmed) ?? []));
    return { spelling, trimmed, header: header < 0 ? [0, 0] : [first + header, first + ruled] };
  }

  return (window) => {
    const { texts, ends } = splitLines(window);
    if (texts.length === 0 && !window.last) return { entries: [], ends, used: 0 };
    const passed = passedOver(window, texts, settings);
    const { spelling, header, trimmed } = (file.settled ??= settle(texts, passed, window.firstLine)) as Settled;
    const [titles, heading] = [linesWithin(window, header[0] - 1), linesWithin(window, header[1])];
    columns ??= new Columns(names, spelling);
    const block = new LineBlock(window, file.path, ends, columns, passed.filter((kind) => !kind).length);
    const { bytes, offsets } = block;
    let slot = 1;
    const entries = texts.map((raw, line): Entry => {
      const kind = passed[line] ?? (line < titles ? 'title' : line < heading ? 'header' : undefined);
      if (kind) return kind;
      const start = line > 0 ? ends[line - 1] : 0;
      const fault = cutter.cut(bytes, start, contentEnd(bytes, start, ends[line]), trimmed, offsets, slot);
      if (fault) return new ParseError(fault, { place: { file: file.path, line: window.firstLine + line }, raw });
      const row = new ByteRow(block, slot);
      offsets[slot - 1] = 2 * line;
      slot += 2 * names.length + 1;
      return row;
    });
    return { entries, ends, used: ends.at(-1) ?? 0, columns, lineBreaks: texts.length };
  };
}

export function createReader(settings: FixedWidthReaderSettings, context: BuiltInContext): FileReader {
  const fields = parseLayout(settings.layout);
  const format: InputFormat = async function* (file) {
    // A byte order mark may name the encoding.
    await file.head(0);
    const rulers = { characters: await Ruler.of('characters'), bytes: await Ruler.of('bytes', file.encoding) };
    yield* textBatches(file, parser(file, fields, new Cutter(fields, settings, rulers), settings));
  };
  format.recordAfter = (file, offset) =>
    lineAfter(file, offset, (texts) => texts.findIndex((text) => !fillerKind(text, settings)));
  return new FileReader(settings, context, format);
}
