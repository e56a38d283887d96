import { type Place, StepwellError } from '../../errors.ts';
import { Columns } from '../../rows/columns.ts';
import { ComputedRow, type Projection } from '../../rows/computed-row.ts';
import type { Row } from '../../rows/row.ts';
import { sameNames } from './piece.ts';

const BLANK = ['', 'null'];

function furtherColumns(table: Pick<Columns, 'names'>, columns: Columns): string[] {
  const used = new Set(table.names.map((name) => columns.indexOf(name)));
  return columns.names.filter((_, index) => !used.has(index));
}

export function refuseFurtherColumns(
  table: Pick<Columns, 'names'>,
  columns: Columns,
  place: () => Place,
  then = '',
): void {
  const [further] = furtherColumns(table, columns);
  if (further === undefined) return;
  throw new StepwellError(
    'further-column',
    `The column "${further}" is not among those of the first rows (${table.names.join(', ')}), so the output has no place ` +
      `for it. Give all rows the same columns, for example with the "select" of a transform${then}.`,
    { place: place() },
  );
}

export function placeOf(row: Row): Place {
  const { file, line } = row.origin() ?? {};
  return { file, line };
}

/** Puts rows of any shape into the columns of one table, by name. */
export class Alignment {
  private readonly table: Columns;
  private readonly projections = new WeakMap<Columns, Projection | null>();
  private shape: Columns | undefined;
  private projection: Projection | null = null;

  constructor(table: Columns) {
    this.table = table;
  }

  align(row: Row): Row {
    if (row.columns !== this.shape) this.turnTo(row);
    return this.projection ? new ComputedRow(row, this.projection, BLANK) : row;
  }

  /** The table with the further columns of such rows, if they have any. */
  widenedFor(columns: Columns): Columns | undefined {
    if (columns === this.shape || this.projections.has(columns)) return undefined;
    const further = furtherColumns(this.table, columns);
    return further.length > 0 ? new Columns([...this.table.names, ...further]) : undefined;
  }

  private turnTo(row: Row): void {
    const { columns } = row;
    if (!this.projections.has(columns)) this.projections.set(columns, this.plan(row));
    this.projection = this.projections.get(columns)!;
    this.shape = columns;
  }

  private plan(row: Row): Projection | null {
    const { names } = this.table;
    const { columns } = row;
    if (sameNames(this.table, columns)) return null;
    // -1 is also the first computed value, which is the blank.
    const sources = Int32Array.from(names, (name) => columns.indexOf(name));
    refuseFurtherColumns(this.table, columns, () => placeOf(row));
    if (sources.every((source, index) => source === index)) return null;
    const kinds = Array.from(sources, (source) => columns.kinds[source]);
    return { columns: new Columns(names, columns.spelling, kinds), sources };
  }
}
