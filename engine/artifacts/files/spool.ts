import fs from 'node:fs';
import { type CellKind, Columns, type Spelling } from '../../rows/columns.ts';
import type { Row } from '../../rows/row.ts';
import { ValueRow } from '../../rows/value-row.ts';
import type { OutputFormat, Staged } from './output-format.ts';

// A spool has one line of JSON for each row: its texts, then a tag of a digit for each cell's kind and the spelling.

const KINDS: CellKind[] = ['text', 'number', 'boolean', 'date', 'datetime', 'json', 'null'];

/** One output's rows, for a format that is built at the end. */
export interface Spool extends Omit<Staged, 'path'> {
  /** Reads all rows from the start, with their kinds and their file's spelling. It may be called again. */
  batches(): AsyncIterable<Row[]>;
}

export interface SpooledFormat {
  /** Throws a `DataError`, while the row can still be rejected, for a value that the format cannot hold. */
  check?(row: Row): void;
  /** Writes the complete file at `path`, which does not exist yet. */
  build(spool: Spool, path: string): Promise<void>;
}

async function* readSpool(path: string, { names, kinds }: Columns): AsyncGenerator<Row[]> {
  const shapes = new Map<string, Columns>();
  const tags = new Map<string, { columns: Columns; kinds: CellKind[] }>();

  function rowOfLine(line: string): Row {
    const texts: string[] = JSON.parse(line);
    const tag = texts.pop()!;
    let shape = tags.get(tag);
    if (!shape) {
      const spelling = tag.slice(names.length);
      if (!shapes.has(spelling)) shapes.set(spelling, new Columns(names, parseSpelling(spelling), kinds));
      shape = { columns: shapes.get(spelling)!, kinds: names.map((_, index) => KINDS[Number(tag[index])]) };
      if (tags.size < 1000) tags.set(tag, shape);
    }
    return new ValueRow(shape.columns, texts, null, shape.kinds);
  }

  let rest = '';
  for await (const text of fs.createReadStream(path, { encoding: 'utf8', highWaterMark: 1 << 17 })) {
    const lines: string[] = text.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    yield lines.map(rowOfLine);
  }
}

function printSpelling({ decimalMark, pointInDoubt, dateOrder, dateFormat = '' }: Spelling): string {
  return `${decimalMark ?? (pointInDoubt ? '?' : '-')}${dateOrder ?? ''}${dateFormat && ` ${dateFormat}`}`;
}

function parseSpelling(text: string): Spelling {
  const [, mark, dateOrder, dateFormat] = /^(.)(\w+)?(?: (.*))?$/s.exec(text)!;
  const numbers = mark === '-' ? {} : mark === '?' ? { pointInDoubt: true } : { decimalMark: mark };
  return { ...numbers, ...(dateOrder && { dateOrder }), ...(dateFormat && { dateFormat }) } as Spelling;
}

/** The `OutputFormat` of a table that cannot grow row by row, such as a workbook. */
export function spooled({ check, build }: SpooledFormat): OutputFormat {
  return {
    encoder: ({ names }) => ({
      write(row, out) {
        check?.(row);
        const cells: string[] = [];
        let tag = '';
        for (let index = 0; index < names.length; index++) {
          cells.push(row.text(index));
          tag += KINDS.indexOf(row.kind(index));
        }
        cells.push(tag + printSpelling(row.columns.spelling));
        out.text(`${JSON.stringify(cells)}\n`);
      },
    }),
    table: { readBack: readSpool },
    build: ({ path, ...staged }, to) => build({ ...staged, batches: () => readSpool(path, staged.columns) }, to),
  };
}
