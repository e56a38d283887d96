import { ParseError } from '../../../errors.ts';
import { ByteRow } from '../../../rows/byte-row.ts';
import { Columns, type Spelling } from '../../../rows/columns.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileReader } from '../../files/file-reader.ts';
import { MAX_TITLE_LINES } from '../../files/header.ts';
import type { InputFile } from '../../files/input-file.ts';
import type { Entry, InputFormat } from '../../files/input-format.ts';
import { type Parse, textBatches, type TextWindow } from '../../files/text-batches.ts';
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
import { LineBlock } from './line-block.ts';
import { Ruler } from './ruler.ts';

const SAMPLE_LINES = 300;

interface Settled {
  spelling: Spelling;
  /** The line that names the columns, and the last of it and the rule under it; 0 if there is none. */
  header: [number, number];
  /** Whether the spaces at the ends of lines have been removed, so that a short line is no fault. */
  trimmed: boolean;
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
