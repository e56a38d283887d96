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
import {
  contentEnd,
  fillerKind,
  lineAfter,
  lineEnds,
  linesWithin,
  passedOver,
  splitLines,
} from '../lines/split-lines.ts';
import { Cutter, trimmedEnd } from './cutter.ts';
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

/** The lines of one window, and where their cells are. */
class LineBlock implements ByteBlock {
  readonly bytes: Buffer;
  readonly view: DataView;
  offsets: Int32Array;
  readonly delimiter = -1;
  readonly quote = -1;
  private readonly cells: CellText;
  private size = 0;

  constructor(
    private readonly window: TextWindow,
    private readonly file: string,
    private readonly ends: number[],
    readonly columns: Columns,
  ) {
    this.bytes = window.bytes;
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset);
    this.offsets = new Int32Array(window.borrow(1 << 18));
    this.cells = new CellText(this.bytes, '');
  }

  /** Makes room for the cells of a line, and gives where they go. */
  add(line: number): number {
    const start = this.size;
    this.size += 1 + 2 * this.columns.names.length;
    if (this.size > this.offsets.length) {
      const { offsets } = this;
      this.offsets = new Int32Array(this.window.borrow(8 * this.size));
      this.offsets.set(offsets);
    }
    this.offsets[start] = 2 * line;
    return start + 1;
  }

  removeLast(): void {
    this.size -= 1 + 2 * this.columns.names.length;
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

  function settle(window: TextWindow): Settled {
    const { texts } = splitLines(window);
    const passed = passedOver(window, texts, settings);
    const first = window.firstLine;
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

  /** Decoding costs more than cutting, so it is spared a line that is clearly a record. */
  function fillerAt(bytes: Buffer, start: number, end: number): string | undefined {
    const doubtful = settings.comment || trimmedEnd(bytes, start, end) <= start + 1;
    return doubtful ? fillerKind(bytes.toString('utf8', start, end), settings) : undefined;
  }

  return (window) => {
    const { bytes } = window;
    const ends = lineEnds(window);
    if (ends.length === 0 && !window.last) return { entries: [], ends, used: 0 };
    const { spelling, header, trimmed } = (file.settled ??= settle(window)) as Settled;
    const [skipped, titles, heading] = [settings.skipLines, header[0] - 1, header[1]].map((count) =>
      linesWithin(window, count),
    );
    const block = new LineBlock(window, file.path, ends, (columns ??= new Columns(names, spelling)));
    const entries = ends.map((next, line): Entry => {
      const start = line > 0 ? ends[line - 1] : 0;
      const end = contentEnd(bytes, start, next);
      const kind = line < skipped ? 'title' : fillerAt(bytes, start, end);
      if (kind || line < heading) return kind ?? (line < titles ? 'title' : 'header');
      const slot = block.add(line);
      const fault = cutter.cut(bytes, start, end, trimmed, block.offsets, slot);
      if (!fault) return new ByteRow(block, slot);
      const { raw, ...place } = block.origin(slot);
      block.removeLast();
      return new ParseError(fault, { place, raw });
    });
    return { entries, ends, used: ends.at(-1) ?? 0, columns, lineBreaks: ends.length };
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
