import { Columns } from '../../../rows/columns.ts';
import type { Row } from '../../../rows/row.ts';
import { unreadable } from '../../../rows/types.ts';
import { ValueRow } from '../../../rows/value-row.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileWriter } from '../../files/file-writer.ts';
import { OutputBuffer } from '../../files/output-buffer.ts';
import type { Encoder } from '../../files/output-format.ts';
import { namedColumn, perShape, refuseLineBreak } from '../lines/cells.ts';
import { LINE_ENDS } from '../lines/properties.ts';
import { copyPlain, Markup, specialBytes } from '../plain-cells.ts';
import type { FixedWidthWriterSettings } from './declarations.ts';
import { type Field, parseLayout, writingOrder } from './layout.ts';
import { Ruler } from './ruler.ts';

const SPECIAL = specialBytes();
const [SPACE, PLUS, MINUS, ZERO] = Buffer.from(' +-0');

/** Pads the cell that was written last, which begins at `start`. */
function pad(out: OutputBuffer, start: number, count: number, align: Field['align']): void {
  out.reserve(count);
  const { bytes, length } = out;
  const zeros = align === 'zeros' && length > start;
  const signed = zeros && (bytes[start] === PLUS || bytes[start] === MINUS);
  const gap = align === 'left' ? length : signed ? start + 1 : start;
  for (let at = length - 1; at >= gap; at--) bytes[at + count] = bytes[at];
  for (let at = gap, filler = zeros ? ZERO : SPACE; at < gap + count; at++) bytes[at] = filler;
  out.length = length + count;
}

export async function createWriter(settings: FixedWidthWriterSettings, context: BuiltInContext): Promise<FileWriter> {
  const fields = writingOrder(parseLayout(settings.layout));
  const ruler = await Ruler.of(settings.unit, settings.encoding);
  const spacesFor = (places: number): number => Math.floor(places / ruler.space);
  const gaps = fields.map(({ start }, at) => new Markup(' '.repeat(spacesFor(start - (fields[at - 1]?.end ?? 0)))));
  const lineEnd = new Markup(LINE_ENDS[settings.lineEnd]);
  const indexesOf = perShape((columns) => fields.map(({ name }) => namedColumn(columns, name, 'layout')));

  function writeCell(field: Field, row: Row, index: number, out: OutputBuffer): void {
    const start = out.length;
    if (!copyPlain(row, index, SPECIAL, out)) {
      const text = row.text(index);
      refuseLineBreak(text, field.name);
      out.text(text);
    }
    if (field.end === Infinity) return;
    const width = field.end - field.start;
    const length = ruler.measure(out.bytes, start, out.length);
    if (length > width) {
      const why = `has ${length} ${settings.unit}, and the layout allows ${width}. Widen the column.`;
      throw unreadable(row.text(index), field.name, why);
    }
    pad(out, start, spacesFor(width - length), field.align ?? (row.kind(index) === 'number' ? 'right' : 'left'));
  }

  function write(row: Row, out: OutputBuffer, layout = fields): void {
    const indexes = indexesOf(row.columns);
    for (let at = 0; at < layout.length; at++) {
      gaps[at].put(out);
      writeCell(layout[at], row, indexes[at], out);
    }
    lineEnd.put(out);
  }

  function heading({ name, start, end }: Field): string {
    const characters = [...name];
    while (ruler.measure(Buffer.from(characters.join(''))) > end - start) characters.pop();
    return characters.join('');
  }

  function header(): string {
    const out = new OutputBuffer();
    const row = new ValueRow(new Columns(fields.map(({ name }) => name)), fields.map(heading), null);
    write(
      row,
      out,
      fields.map((field) => ({ ...field, align: field.align === 'right' ? 'right' : 'left' })),
    );
    return out.bytes.toString('utf8', 0, out.length);
  }

  function encoder(columns: Columns): Encoder {
    if (columns.names.length > 0) indexesOf(columns);
    return { header: settings.header ? header() : undefined, write };
  }

  return new FileWriter(settings, context, { encoder });
}
