import { ParseError, StepwellError } from '../../../errors.ts';
import { type ByteBlock, ByteRow } from '../../../rows/byte-row.ts';
import { Columns } from '../../../rows/columns.ts';
import type { Origin } from '../../../rows/row.ts';
import type { InputFile } from '../../files/input-file.ts';
import type { Entry, InputFormat } from '../../files/input-format.ts';
import { CR, LF } from '../../files/lines.ts';
import { type Parsed, textBatches, type TextWindow } from '../../files/text-batches.ts';
import { PADDING } from '../../files/text-stream.ts';
import { CellText } from './cell-text.ts';
import { recordAfter } from './cuts.ts';
import { type Layout, settleLayout } from './layout.ts';
import type { CsvReaderSettings } from './properties.ts';
import { MAX_COLUMNS, RECORD_HEAD, Scanner, UNCLOSED } from './scanner.ts';

/** With its offsets, this still fits a core's own cache. */
const WINDOW_SIZE = (1 << 18) - PADDING;
const NO_OFFSETS = new Int32Array();

class CsvBlock implements ByteBlock {
  readonly bytes: Buffer;
  readonly view: DataView;
  offsets: Int32Array = NO_OFFSETS;
  readonly columns: Columns;
  readonly delimiter: number;
  readonly quote: number;
  private readonly window: TextWindow;
  private readonly file: string;
  private readonly cells: CellText;

  constructor(window: TextWindow, file: string, columns: Columns, { dialect }: Layout, delimiter: number) {
    const { bytes } = window;
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset);
    this.columns = columns;
    this.delimiter = delimiter;
    this.quote = dialect.quote ? dialect.quote.charCodeAt(0) : -1;
    this.window = window;
    this.file = file;
    this.cells = new CellText(bytes, dialect.quote);
  }

  text(at: number): string {
    return this.cells.at(this.offsets, at);
  }

  origin(index: number, offsets = this.offsets): Origin {
    const start = offsets[index - RECORD_HEAD];
    const raw = this.bytes.toString('utf8', start, offsets[index - RECORD_HEAD + 1]);
    return { file: this.file, line: this.window.firstLine + (offsets[index - 1] >> 1), raw };
  }
}

/** Makes entries of the records of one file. */
class Records {
  private readonly file: InputFile;
  private readonly layout: Layout;
  private readonly columns: Columns;
  private readonly scanner: Scanner;
  private lineBreaks = 0;
  private lastCount = 0;

  constructor(file: InputFile, layout: Layout, columns: Columns) {
    this.file = file;
    this.layout = layout;
    this.columns = columns;
    this.scanner = new Scanner(layout.dialect);
  }

  parse(window: TextWindow): Parsed {
    const { scanner, layout, file } = this;
    const { bytes } = window;
    const start = Math.max(0, layout.bodyStart - window.start.offset);
    if (start > bytes.length) return { entries: [], ends: [], used: 0 };
    const entries: Entry[] = [];
    const ends: number[] = [];
    for (const [kind, lines] of start > 0 ? layout.above : []) {
      for (let line = 0; line < lines; line++) ends[entries.push(kind) - 1] = start;
    }
    const block = new CsvBlock(window, file.path, this.columns, layout, scanner.simpleDelimiter);
    const count = layout.names.length;
    scanner.load(bytes, window.last);
    this.lineBreaks = window.lineBreaksBefore(start);
    const stop = this.scanAll(block, start, window.last && file.reachesEnd ? bytes.length : -1, entries, ends);
    const parsed = {
      entries,
      ends,
      used: ends.at(-1) ?? start,
      lineBreaks: this.lineBreaks,
      failure: stop === UNCLOSED ? this.unclosed(window) : undefined,
      columns: count > 0 ? this.columns : undefined,
    };
    if (count === 1) this.settleEmptyLines(parsed, window, start);
    block.offsets = new Int32Array(window.borrow(4 * scanner.length), 0, scanner.length);
    block.offsets.set(scanner.offsets.subarray(0, scanner.length));
    return parsed;
  }

  /** Adds the block's whole records to the lists, and gives what the scanner said last. */
  private scanAll(block: CsvBlock, start: number, fileEnd: number, entries: Entry[], ends: number[]): number {
    const { scanner } = this;
    const count = this.layout.names.length;
    const { length } = block.bytes;
    let at = start;
    let made = entries.length;
    // A list that grows by itself is copied a dozen times for each block.
    entries.length = ends.length = made + this.lastCount + (this.lastCount >> 4);
    while (at < length) {
      const index = scanner.length + RECORD_HEAD;
      at = scanner.scan(at);
      if (at < 0) break;
      scanner.offsets[index - 1] |= this.lineBreaks << 1;
      const ordinary = scanner.cells === count && scanner.flawedCell < 0 && !scanner.isBlankFrom(index, 0);
      entries[made] = ordinary ? new ByteRow(block, index) : this.unusual(block, index, at === fileEnd);
      ends[made++] = at;
      this.lineBreaks += scanner.lineBreaks;
    }
    this.lastCount = entries.length = ends.length = made;
    return at;
  }

  private unusual(block: CsvBlock, index: number, isLast: boolean): Entry {
    const { scanner } = this;
    const { cells, flawedCell } = scanner;
    const { names, width } = this.layout;
    if (cells === 0) return 'comment';
    if (flawedCell < 0 && names.length !== 1 && scanner.isBlankFrom(index, 0)) return 'blank';
    if (flawedCell < 0 && cells >= names.length && cells <= width && scanner.isBlankFrom(index, names.length)) {
      return new ByteRow(block, index);
    }
    const { file, line, raw } = block.origin(index, scanner.offsets);
    if (raw === '') return 'blank';
    return new ParseError(this.fault(isLast), { place: { file, line }, raw });
  }

  private fault(isLast: boolean): string {
    const { cells, flawedCell } = this.scanner;
    const wanted = this.layout.names.length;
    if (flawedCell >= 0) {
      return `Cell ${flawedCell + 1} has text after its closing quote. Write a quote inside a quoted value as two quotes.`;
    }
    const found = cells === 1 ? '1 cell' : `${cells > MAX_COLUMNS ? `over ${MAX_COLUMNS}` : cells} cells`;
    const remedy = cells > wanted ? 'Put quotes around a value that holds the separator.' : 'Add the missing ones.';
    const footer = isLast ? ' If it is a footer, set the reader\'s trailer to "*".' : '';
    return `This row has ${found}, and there should be ${wanted}. ${remedy}${footer}`;
  }

  /** In a file of one column, an empty line is an empty value if a row follows it, and a blank line if none does. */
  private settleEmptyLines(parsed: Parsed & { ends: number[] }, window: TextWindow, start: number): void {
    const { entries, ends } = parsed;
    if (window.last && !this.file.reachesEnd) return;
    const startOf = (entry: number): number => (entry > 0 ? ends[entry - 1] : start);
    const isEmpty = (entry: number): boolean =>
      entries[entry] instanceof ByteRow && [LF, CR].includes(window.bytes[startOf(entry)]);
    let kept = entries.length;
    while (kept > 0 && ends[kept - 1] > start && (isEmpty(kept - 1) || entries[kept - 1] === 'comment')) kept--;
    if (window.last && !parsed.failure) {
      for (let entry = kept; entry < entries.length; entry++) if (isEmpty(entry)) entries[entry] = 'blank';
    } else {
      entries.length = kept;
      parsed.used = startOf(kept);
      parsed.lineBreaks = undefined;
    }
  }

  private unclosed(window: TextWindow): StepwellError {
    return new StepwellError(
      'unclosed-quote',
      'A quote opens on this line and is not closed, so the rows after it cannot be told apart. Close or remove it, ' +
        'or set the reader\'s quote to "none" if quotes are ordinary characters in this file.',
      { place: { file: this.file.path, line: window.lineAt(this.scanner.quoteAt) } },
    );
  }
}

export function csvInput(settings: CsvReaderSettings, { windowSize = WINDOW_SIZE } = {}): InputFormat {
  // Files of one shape share their `Columns`, so that what is compiled for the first serves them all.
  const shapes = new Map<string, Columns>();
  const format: InputFormat = async function* (file) {
    const layout = (file.settled ??= await settleLayout(file, settings)) as Layout;
    const shape = JSON.stringify([layout.names, layout.spelling]);
    if (!shapes.has(shape)) shapes.set(shape, new Columns(layout.names, layout.spelling));
    const records = new Records(file, layout, shapes.get(shape)!);
    const tooLong = 'Most likely a quote opens in it and is not closed. Close or remove the quote.';
    yield* textBatches(file, (window) => records.parse(window), { tooLong, windowSize });
  };
  format.recordAfter = recordAfter;
  return format;
}
