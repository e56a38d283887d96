import { ByteRow } from '../../../rows/byte-row.ts';
import { type CellKind, Columns } from '../../../rows/columns.ts';
import { POINTED, readsPoint } from '../../../rows/numbers.ts';
import { objectOf } from '../../../rows/objects.ts';
import { Row } from '../../../rows/row.ts';
import type { Encoder } from '../../files/output-format.ts';
import { copyCell, endRecord, putCell, readTransfer, type TransferCells } from '../../sql/transfer.ts';

// Rows are staged as a transfer file, which DuckDB reads as it stands. After the cells come two fields: a digit for
// each cell's kind, unless all are text, and a comma if the row has a `1.234` that may not be one and a bit.

const KINDS: CellKind[] = ['text', 'number', 'boolean', 'date', 'datetime', 'json', 'null'];
const ZERO = 0x30;

export const stagedFields = ({ names }: Columns): number => names.length + 2;

/** SQL for a staged cell. An empty one is null. */
export const stagedCell = (index: number): string => `f${index}`;

/** SQL for a staged cell, where empty text is not the same as null. */
export function stagedText(index: number, { names }: Columns): string {
  const isNull = `f${names.length}[${index + 1}] = '${KINDS.indexOf('null')}'`;
  return `CASE WHEN ${isNull} THEN NULL ELSE coalesce(f${index}, '') END`;
}

export function stagingEncoder({ names }: Columns): Encoder {
  return {
    // DuckDB would take a byte order mark off the first cell of a file.
    header: '\n',
    write(row, out) {
      const byteRow = row instanceof ByteRow && !row.columns.spelling.byColumn ? row : undefined;
      let kinds = '';
      let inDoubt = byteRow !== undefined && !readsPoint(row.columns.spelling);
      for (let index = 0; index < names.length; index++) {
        const text = byteRow && copyCell(byteRow, index, out) ? undefined : row.text(index);
        if (text !== undefined) putCell(text, out);
        const kind = row.kind(index);
        if (kind !== 'text') kinds = kinds.padEnd(index, '0') + KINDS.indexOf(kind);
        else if (text && !inDoubt) inDoubt = POINTED.test(text) && !readsPoint(row.spelling(index));
      }
      putCell(kinds, out);
      putCell(inDoubt ? ',' : '', out);
      endRecord(out);
    },
  };
}

class StagedRow extends Row {
  declare private readonly shape: Columns;
  declare private readonly cells: TransferCells;
  declare private readonly tag: string;

  constructor(shape: Columns, cells: TransferCells) {
    super();
    this.shape = shape;
    this.cells = cells;
    this.tag = cells.text(shape.names.length);
  }

  get columns(): Columns {
    return this.shape;
  }

  text(index: number): string {
    return this.cells.text(index);
  }

  kind(index: number): CellKind {
    const kind = index < this.tag.length ? KINDS[this.tag.charCodeAt(index) - ZERO] : 'text';
    return kind !== 'text' && this.cells.isNull(index) ? 'null' : kind;
  }

  origin(): null {
    return null;
  }

  toObject(): Record<string, unknown> {
    return objectOf(this);
  }
}

/** The staged rows, each batch with its size in bytes. */
export async function* readStaged(
  path: string,
  { names, kinds }: Columns,
  start = 1,
): AsyncGenerator<{ rows: Row[]; bytes: number }> {
  const [withPoint, withComma] = [{}, { decimalMark: ',' as const }].map(
    (spelling) => new Columns(names, spelling, kinds),
  );
  let offset = start;
  for await (const { records, next } of readTransfer(path, offset)) {
    const rows = records.map((cells) => new StagedRow(cells.isNull(names.length + 1) ? withPoint : withComma, cells));
    yield { rows, bytes: next - offset };
    offset = next;
  }
}
