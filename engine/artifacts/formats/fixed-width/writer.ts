import type { Columns } from '../../../rows/columns.ts';
import { unreadable } from '../../../rows/types.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileWriter } from '../../files/file-writer.ts';
import type { Encoder } from '../../files/output-format.ts';
import { namedColumn, perShape, refuseLineBreak } from '../lines/cells.ts';
import { LINE_ENDS } from '../lines/properties.ts';
import type { FixedWidthWriterSettings } from './declarations.ts';
import { type Field, parseLayout, writingOrder } from './layout.ts';
import { rulerFor } from './ruler.ts';

function padded(text: string, count: number, align: Field['align']): string {
  if (align === 'zeros' && text !== '') return text.replace(/^[-+]?/, (sign) => sign + '0'.repeat(count));
  return align === 'left' ? text + ' '.repeat(count) : ' '.repeat(count) + text;
}

export async function createWriter(settings: FixedWidthWriterSettings, context: BuiltInContext): Promise<FileWriter> {
  const fields = writingOrder(parseLayout(settings.layout));
  const measure = await rulerFor(settings.unit, settings.encoding);
  // A space is two bytes in UTF-16.
  const space = measure(' ').length;
  const gaps = fields.map(({ start }, index) => ' '.repeat((start - (fields[index - 1]?.end ?? 0)) / space));
  const end = LINE_ENDS[settings.lineEnd];
  const indexesOf = perShape((columns) => fields.map(({ name }) => namedColumn(columns, name, 'layout')));

  function cell(field: Field, text: string, align: Field['align']): string {
    refuseLineBreak(text, field.name);
    if (field.end === Infinity) return text;
    const width = field.end - field.start;
    const { length } = measure(text);
    if (length <= width) return padded(text, (width - length) / space, align);
    throw unreadable(
      text,
      field.name,
      `has ${length} ${settings.unit}, and the layout allows ${width}. Widen the column.`,
    );
  }

  function heading(field: Field, index: number): string {
    const characters = [...field.name];
    while (measure(characters.join('')).length > field.end - field.start) characters.pop();
    return gaps[index] + cell(field, characters.join(''), field.align === 'right' ? 'right' : 'left');
  }

  function encoder(columns: Columns): Encoder {
    if (columns.names.length > 0) indexesOf(columns);
    return {
      header: settings.header ? fields.map(heading).join('') + end : undefined,
      write(row, out) {
        const indexes = indexesOf(row.columns);
        let line = '';
        for (let at = 0; at < fields.length; at++) {
          const align = fields[at].align ?? (row.kind(indexes[at]) === 'number' ? 'right' : 'left');
          line += gaps[at] + cell(fields[at], row.text(indexes[at]), align);
        }
        out.text(line + end);
      },
    };
  }

  return new FileWriter(settings, context, { encoder });
}
