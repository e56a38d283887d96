import { columnKey } from '../../../rows/columns.ts';
import type { FixedWidthReaderSettings } from './declarations.ts';
import type { Field } from './layout.ts';
import { characterLength, perCharacter, type Ruler, type Unit } from './ruler.ts';

const isWideSpace = perCharacter((character) => character.trim() === '');

function isSpace(bytes: Buffer, at: number): boolean {
  const byte = bytes[at];
  return byte < 0x80 ? byte === 0x20 || (byte >= 9 && byte <= 13) : isWideSpace(bytes, at);
}

/** Where the text ends without its trailing spaces. */
export function trimmedEnd(bytes: Buffer, start: number, end: number): number {
  for (let at = end - 1; at >= start; at--) {
    if ((bytes[at] & 0xc0) === 0x80) continue;
    if (!isSpace(bytes, at)) break;
    end = at;
  }
  return end;
}

/** Cuts lines into cells by one layout. */
export class Cutter {
  private readonly fields: Field[];
  private readonly settings: FixedWidthReaderSettings;
  private readonly rulers: Record<Unit, Ruler>;
  private readonly ruler: Ruler;
  /** The field that reaches furthest. */
  private readonly last: Field;
  private readonly shortest: number;

  constructor(fields: Field[], settings: FixedWidthReaderSettings, rulers: Record<Unit, Ruler>) {
    this.fields = fields;
    this.settings = settings;
    this.rulers = rulers;
    this.ruler = rulers[settings.unit];
    this.last = fields.reduce((furthest, field) => (field.end >= furthest.end ? field : furthest));
    this.shortest = this.last.end === Infinity ? this.last.start : this.last.end;
  }

  /** Puts where each cell of a line starts and ends into `offsets`, from `slot` on; or says what is wrong with it. */
  cut(
    bytes: Buffer,
    start: number,
    end: number,
    trimmed: boolean,
    offsets: Int32Array,
    slot: number,
  ): string | undefined {
    const { ruler, fields } = this;
    const length = ruler.measure(bytes, start, end);
    const fits = length >= this.shortest && length <= this.last.end;
    const fault = fits ? undefined : this.lengthFault(bytes, start, end, length, trimmed);
    if (fault) return fault;
    for (let cell = 0; cell < fields.length; cell++) {
      let from = ruler.offsetOf(fields[cell].start);
      let to = ruler.offsetOf(fields[cell].end);
      if (from < 0 || to < 0) {
        return `A character lies across the edge of column "${fields[cell].name}". Check the layout and its unit.`;
      }
      if (this.settings.trim) {
        to = trimmedEnd(bytes, from, to);
        while (from < to && isSpace(bytes, from)) from += characterLength(bytes[from]);
      }
      offsets[slot + 2 * cell] = from;
      offsets[slot + 2 * cell + 1] = to;
    }
    return undefined;
  }

  /** The cells of a line, if it has no fault. */
  cellsOf(text: string, trimmed: boolean): string[] | undefined {
    const bytes = Buffer.from(text);
    const offsets = new Int32Array(2 * this.fields.length);
    if (this.cut(bytes, 0, bytes.length, trimmed, offsets, 0)) return undefined;
    return this.fields.map((_, cell) => bytes.toString('utf8', offsets[2 * cell], offsets[2 * cell + 1]));
  }

  /** A name may be cut short to fit its column. */
  isHeader(text: string): boolean {
    const bytes = Buffer.from(text);
    this.ruler.measure(bytes);
    return this.fields.every(({ name, start, end }) => {
      return columnKey(this.between(bytes, start, end) ?? '') === columnKey(name.slice(0, end - start));
    });
  }

  looksTrimmed(texts: string[]): boolean {
    const short = texts.filter((text) => this.ruler.measure(Buffer.from(text)) < this.shortest);
    return short.length > 1 && 10 * short.length > texts.length && !texts.some((text) => text.endsWith(' '));
  }

  /** The text between two places of the line last measured, unless a character lies across either. */
  private between(bytes: Buffer, start: number, end: number): string | undefined {
    const [from, to] = [this.ruler.offsetOf(start), this.ruler.offsetOf(end)];
    return from < 0 || to < 0 ? undefined : bytes.toString('utf8', from, to);
  }

  private lengthFault(bytes: Buffer, start: number, end: number, length: number, trimmed: boolean): string | undefined {
    const { unit, lineLength } = this.settings;
    if (lineLength === 'any') return undefined;
    const sizes = `This line has ${length} ${unit}, and the layout has ${this.shortest}.`;
    const other = unit === 'bytes' ? 'characters' : 'bytes';
    // In a trimmed file, a line that ends in text may have that many bytes by chance.
    const byChance = trimmed && length > this.last.start;
    if (!byChance && this.rulers[other].measure(bytes, start, end) === this.shortest) {
      return `${sizes} If the layout counts ${other}, set unit to "${other}".`;
    }
    if (lineLength === 'exact') return sizes;
    if (length > this.shortest) {
      const spare = this.between(bytes, this.shortest, Infinity)?.trim() === '';
      return spare ? undefined : `${sizes} Add a column for the rest, or set lineLength to "any" to leave it out.`;
    }
    // Text in the last column may lack its padding. A number there may have lost digits.
    const complete = trimmed || /\p{L}/u.test(this.between(bytes, this.last.start, Infinity) ?? '');
    return complete ? undefined : `${sizes} If it is complete, set lineLength to "any".`;
  }
}
