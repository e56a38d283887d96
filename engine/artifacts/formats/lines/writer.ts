import { StepwellError } from '../../../errors.ts';
import type { Columns } from '../../../rows/columns.ts';
import type { Row } from '../../../rows/row.ts';
import { convertCell } from '../../../rows/types.ts';
import type { BuiltInContext } from '../../built-in.ts';
import { FileWriter } from '../../files/file-writer.ts';
import type { Encoder } from '../../files/output-format.ts';
import { namedColumn, perShape, refuseLineBreak } from './cells.ts';
import type { LineWriterSettings } from './declarations.ts';
import { LINE_ENDS } from './properties.ts';
import { formatSlot, parsePrintf, parseTemplate, type Slot } from './template.ts';

type Part = (row: Row) => string;

function slotPart(slot: Slot, index: number, name: string): Part {
  const type = slot.conversion === 'd' ? 'integer' : slot.conversion === 'f' ? 'decimal' : 'text';
  return (row) => {
    const spelling = type === 'text' || row.kind(index) === 'number' ? {} : row.spelling(index);
    const text = convertCell(row.text(index), type, spelling, name);
    refuseLineBreak(text, name);
    return formatSlot(slot, text);
  };
}

function partsFor(columns: Columns, { template, format, columns: listed, lineEnd }: LineWriterSettings): Part[] {
  if (template === undefined && format === undefined && listed === undefined && columns.names.length !== 1) {
    const example = columns.names.map((name) => `{${name}}`).join(' ');
    throw new StepwellError(
      'bad-property',
      `lineWriter needs a template for rows of several columns, such as "${example}".`,
    );
  }
  const given = listed?.split(',').map((name) => namedColumn(columns, name.trim(), 'columns')) ?? [
    ...columns.names.keys(),
  ];
  const parsed =
    template === undefined ? parsePrintf(format ?? given.map(() => '%s').join(' ')) : parseTemplate(template);
  return parsed.map((part) => {
    if (typeof part === 'string') {
      const text = part.replace(/\r?\n/g, LINE_ENDS[lineEnd]);
      return () => text;
    }
    const index = typeof part.column === 'string' ? namedColumn(columns, part.column, 'template') : given[part.column];
    if (index === undefined) {
      throw new StepwellError(
        'missing-column',
        `The format "${format}" takes more values than the ${given.length} given.`,
      );
    }
    return slotPart(part, index, columns.names[index]);
  });
}

export function createWriter(settings: LineWriterSettings, context: BuiltInContext): FileWriter {
  if (settings.template !== undefined && settings.format !== undefined) {
    throw new StepwellError('bad-property', 'Give template or format, not both.');
  }
  const end = LINE_ENDS[settings.lineEnd];
  const [header, footer] = [settings.headerText, settings.footerText].map((text) => text && text + end);
  const partsOf = perShape((columns) => partsFor(columns, settings));

  function encoder(columns: Columns): Encoder {
    if (columns.names.length > 0) partsOf(columns);
    return {
      header,
      footer,
      write(row, out) {
        let line = '';
        for (const part of partsOf(row.columns)) line += part(row);
        out.text(line + end);
      },
    };
  }

  return new FileWriter(settings, context, { encoder });
}
