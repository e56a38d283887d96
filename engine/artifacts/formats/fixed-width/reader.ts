import { ParseError } from '../../../errors.ts';
import { columnKey, Columns, type Spelling } from '../../../rows/columns.ts';
import { ValueRow } from '../../../rows/value-row.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileReader } from '../../files/file-reader.ts';
import { MAX_TITLE_LINES } from '../../files/header.ts';
import type { InputFile } from '../../files/input-file.ts';
import type { Entry, InputFormat } from '../../files/input-format.ts';
import { type Parse, textBatches } from '../../files/text-batches.ts';
import { fillerKind, lineAfter, linesWithin, passedOver, splitLines } from '../lines/split-lines.ts';
import type { FixedWidthReaderSettings } from './declarations.ts';
import { type Field, parseLayout } from './layout.ts';
import { type Measured, type Ruler, rulerFor, type Unit } from './ruler.ts';

const SAMPLE_LINES = 300;

interface Settled {
  spelling: Spelling;
  /** The line that names the columns, and the last of it and the rule under it; 0 if there is none. */
  header: [number, number];
  /** Whether the spaces at the ends of lines have been removed, so that a short line is no fault. */
  trimmed: boolean;
}

/** Cuts lines into cells by one layout. */
class Cutter {
  private readonly fields: Field[];
  private readonly settings: FixedWidthReaderSettings;
  private readonly rulers: Record<Unit, Ruler>;
  /** The field that reaches furthest. */
  private readonly last: Field;
  private readonly shortest: number;

  constructor(fields: Field[], settings: FixedWidthReaderSettings, rulers: Record<Unit, Ruler>) {
    this.fields = fields;
    this.settings = settings;
    this.rulers = rulers;
    this.last = fields.reduce((furthest, field) => (field.end >= furthest.end ? field : furthest));
    this.shortest = this.last.end === Infinity ? this.last.start : this.last.end;
  }

  /** The cells of a line, or what is wrong with it. */
  cut(text: string, trimmed: boolean): string[] | string {
    const line = this.rulers[this.settings.unit](text);
    const fits = line.length >= this.shortest && line.length <= this.last.end;
    const fault = fits ? undefined : this.lengthFault(text, line, trimmed);
    if (fault) return fault;
    const cells: string[] = [];
    for (const { name, start, end } of this.fields) {
      const cell = line.slice(start, end);
      if (cell === null) return `A character lies across the edge of column "${name}". Check the layout and its unit.`;
      cells.push(this.settings.trim ? cell.trim() : cell);
    }
    return cells;
  }

  /** A name may be cut short to fit its column. */
  isHeader(text: string): boolean {
    const line = this.rulers[this.settings.unit](text);
    return this.fields.every(({ name, start, end }) => {
      return columnKey(line.slice(start, end) ?? '') === columnKey(name.slice(0, end - start));
    });
  }

  looksTrimmed(texts: string[]): boolean {
    const short = texts.filter((text) => this.rulers[this.settings.unit](text).length < this.shortest);
    return short.length > 1 && 10 * short.length > texts.length && !texts.some((text) => text.endsWith(' '));
  }

  private lengthFault(text: string, line: Measured, trimmed: boolean): string | undefined {
    const { unit, lineLength } = this.settings;
    if (lineLength === 'any') return undefined;
    const sizes = `This line has ${line.length} ${unit}, and the layout has ${this.shortest}.`;
    const other = unit === 'bytes' ? 'characters' : 'bytes';
    // In a trimmed file, a line that ends in text may have that many bytes by chance.
    const byChance = trimmed && line.length > this.last.start;
    if (this.rulers[other](text).length === this.shortest && !byChance) {
      return `${sizes} If the layout counts ${other}, set unit to "${other}".`;
    }
    if (lineLength === 'exact') return sizes;
    if (line.length > this.shortest) {
      const spare = line.slice(this.shortest, Infinity)?.trim() === '';
      return spare ? undefined : `${sizes} Add a column for the rest, or set lineLength to "any" to leave it out.`;
    }
    // Text in the last column may lack its padding. A number there may have lost digits.
    const lacksPadding = /\p{L}/u.test(line.slice(this.last.start, Infinity) ?? '');
    return trimmed || lacksPadding ? undefined : `${sizes} If it is complete, set lineLength to "any".`;
  }
}

function parser(file: InputFile, fields: Field[], cutter: Cutter, settings: FixedWidthReaderSettings): Parse {
  const names = fields.map(({ name }) => name);
  let columns: Columns | undefined;

  function settle(texts: string[], passed: unknown[], first: number): Settled {
    const named = texts.slice(0, MAX_TITLE_LINES + 1).findIndex((text) => cutter.isHeader(text));
    const isRow = (text: string, index: number): boolean => !passed[index] && Array.isArray(cutter.cut(text, false));
    // A row may spell one name, or short ones, by chance. Then the rows above it are no title.
    const byChance = names.length === 1 || names.every((name) => name.length < 3);
    const header = named >= 0 && !(byChance && texts.slice(0, named).some(isRow)) ? named : -1;
    const ruled = header >= 0 && /^[-= +|]+$/.test(texts[header + 1] ?? '') ? header + 1 : header;
    const sample = texts.slice(0, SAMPLE_LINES).filter((text, index) => index > ruled && !passed[index]);
    const trimmed = cutter.looksTrimmed(sample);
    const spelling = file.spelling(sample.map((text) => cutter.cut(text, trimmed)).filter(Array.isArray));
    return { spelling, trimmed, header: header < 0 ? [0, 0] : [first + header, first + ruled] };
  }

  return (window) => {
    const { texts, ends } = splitLines(window);
    if (texts.length === 0 && !window.last) return { entries: [], ends, used: 0 };
    const passed = passedOver(window, texts, settings);
    const { spelling, header, trimmed } = (file.settled ??= settle(texts, passed, window.firstLine)) as Settled;
    const [titles, heading] = [linesWithin(window, header[0] - 1), linesWithin(window, header[1])];
    const shape = (columns ??= new Columns(names, spelling));
    const entries = texts.map((raw, index): Entry => {
      const kind = passed[index] ?? (index < titles ? 'title' : index < heading ? 'header' : undefined);
      if (kind) return kind;
      const cells = cutter.cut(raw, trimmed);
      if (typeof cells !== 'string') {
        return new ValueRow(shape, cells, () => ({ file: file.path, line: window.firstLine + index, raw }));
      }
      return new ParseError(cells, { place: { file: file.path, line: window.firstLine + index }, raw });
    });
    return { entries, ends, used: ends.at(-1) ?? 0, columns, lineBreaks: texts.length };
  };
}

export function createReader(settings: FixedWidthReaderSettings, context: BuiltInContext): FileReader {
  const fields = parseLayout(settings.layout);
  const format: InputFormat = async function* (file) {
    // A byte order mark may name the encoding.
    await file.head(0);
    const rulers = { characters: await rulerFor('characters'), bytes: await rulerFor('bytes', file.encoding) };
    yield* textBatches(file, parser(file, fields, new Cutter(fields, settings, rulers), settings));
  };
  format.recordAfter = (file, offset) =>
    lineAfter(file, offset, (texts) => texts.findIndex((text) => !fillerKind(text, settings)));
  return new FileReader(settings, context, format);
}
