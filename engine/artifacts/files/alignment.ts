import { StepwellError } from '../../errors.ts';
import { Columns } from '../../rows/columns.ts';
import { ComputedRow, type Projection } from '../../rows/computed-row.ts';
import type { Row } from '../../rows/row.ts';
import { sameNames } from './piece.ts';

const BLANK = ['', 'null'];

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

  private turnTo(row: Row): void {
    const { columns } = row;
    if (!this.projections.has(columns)) this.projections.set(columns, this.plan(row));
    this.projection = this.projections.get(columns)!;
    this.shape = columns;
  }

  private plan(row: Row): Projection | null {
    const { names, kinds } = this.table;
    const { columns } = row;
    if (sameNames(this.table, columns)) return null;
    // -1 is also the first computed value, which is the blank.
    const sources = Int32Array.from(names, (name) => columns.indexOf(name));
    const used = new Set(sources);
    const further = columns.names.find((_, index) => !used.has(index));
    if (further !== undefined) {
      const { file, line } = row.origin() ?? {};
      throw new StepwellError(
        'further-column',
        `The column "${further}" is not among those of the first rows (${names.join(', ')}), so the output has no place ` +
          'for it. Give all rows the same columns, for example with the "select" of a transform.',
        { place: { file, line } },
      );
    }
    if (sources.every((source, index) => source === index)) return null;
    return { columns: new Columns(names, columns.spelling, kinds), sources };
  }
}
