import { type CellKind, Columns, type Spelling } from '../../rows/columns.ts';
import { plainNumber, trimZeros } from '../../rows/numbers.ts';
import { objectOf } from '../../rows/objects.ts';
import { type Origin, Row } from '../../rows/row.ts';
import { columnNames } from '../files/header.ts';
import { type Bindings, type Database, quoteText } from './database.ts';
import { TRANSFER_OPTIONS, type TransferCells } from './transfer.ts';

/** Plain JSON. */
export interface ResultColumn {
  name: string;
  /** As DuckDB names it. */
  type: string;
  /**
   * `as-written`: text that may hold numbers or dates, like a CSV cell. `shortest`: numbers lose the zeros that their
   * column's scale added. `computed`: floating point is rounded clear of binary noise.
   */
  style?: 'as-written' | 'shortest' | 'computed';
}

interface Conversion {
  kind: CellKind;
  sql?(column: string): string;
  /** Undefined for a value that has no canonical spelling, such as NaN, which is then text. */
  respell?(text: string): string | undefined;
}

const withUnit = (text: string): string => (text[0] === '.' ? `0${text}` : text.replace('-.', '-0.'));

function floating(text: string, digits?: number): string | undefined {
  const value = Number(text);
  if (!Number.isFinite(value)) return undefined;
  return plainNumber(
    digits && text.length > digits && Math.abs(value) < 1e15 ? Number(value.toPrecision(digits)) : value,
  );
}

function moment(text: string): string | undefined {
  if (text[4] !== '-' || text[10] !== ' ' || text[13] !== ':') return undefined;
  const time = text.slice(11, text.endsWith('+00') ? -3 : undefined);
  return `${text.slice(0, 10)}T${time.length > 8 ? time.padEnd(12, '0') : time}`;
}

function conversionOf({ type, style }: ResultColumn): Conversion {
  if (/\]$|^(?:STRUCT|MAP|UNION|TUPLE|VARIANT)/.test(type))
    return { kind: 'json', sql: (column) => `to_json(${column})` };
  if (/^U?(?:TINY|SMALL|BIG|HUGE)?INT(?:EGER)?$|^BIGNUM$/.test(type)) return { kind: 'number' };
  if (type.startsWith('DECIMAL')) {
    return { kind: 'number', respell: style === 'shortest' ? (text) => trimZeros(withUnit(text)) : withUnit };
  }
  if (type === 'DOUBLE' || type === 'FLOAT') {
    return { kind: 'number', respell: (text) => floating(text, style === 'computed' ? 15 : undefined) };
  }
  if (type === 'DATE') return { kind: 'date', respell: (text) => (text.length === 10 ? text : undefined) };
  if (type.startsWith('TIMESTAMP')) return { kind: 'datetime', respell: moment };
  if (type === 'BOOLEAN') return { kind: 'boolean' };
  if (type === 'JSON') return { kind: 'json' };
  // Older Parquet writers leave their text unmarked.
  if (type === 'BLOB') return { kind: 'text', sql: (column) => `coalesce(try(decode(${column})), ${column}::VARCHAR)` };
  return { kind: 'text' };
}

export async function describe(database: Database, query: string, bindings?: Bindings): Promise<ResultColumn[]> {
  const described = await database.run(`DESCRIBE ${query}`, bindings);
  return described.map(([name, type]) => ({ name: String(name), type: String(type) }));
}

/** The statement that writes a query's rows to a transfer file, and gives their number. */
export function copyStatement(query: string, columns: readonly ResultColumn[], path: string): string {
  const cells = columns.map(
    (column, index) => `${conversionOf(column).sql?.(`#${index + 1}`) ?? `#${index + 1}`} AS c${index}`,
  );
  return `COPY (SELECT ${cells.join(', ')} FROM (${query})) TO ${quoteText(path)} (${TRANSFER_OPTIONS}, USE_TMP_FILE false)`;
}

/** Makes rows of what DuckDB wrote. */
export class ResultShape {
  readonly columns: Columns;
  readonly respellings: Conversion['respell'][];

  constructor(columns: readonly ResultColumn[], spelling: Spelling) {
    const conversions = columns.map(conversionOf);
    this.respellings = conversions.map(({ respell }) => respell);
    const kinds = conversions.map(({ kind }, index) => (columns[index].style === 'as-written' ? undefined : kind));
    this.columns = new Columns(columnNames(columns.map(({ name }) => name)), spelling, kinds);
  }

  row(cells: TransferCells, file: string, line: number): Row {
    return new ResultRow(this, cells, file, line);
  }
}

class ResultRow extends Row {
  declare private readonly shape: ResultShape;
  declare private readonly cells: TransferCells;
  declare private readonly file: string;
  declare private readonly line: number;

  constructor(shape: ResultShape, cells: TransferCells, file: string, line: number) {
    super();
    this.shape = shape;
    this.cells = cells;
    this.file = file;
    this.line = line;
  }

  get columns(): Columns {
    return this.shape.columns;
  }

  text(index: number): string {
    const text = this.cells.text(index);
    return text && (this.shape.respellings[index]?.(text) ?? text);
  }

  kind(index: number): CellKind {
    const kind = this.columns.kinds[index];
    if (!kind) return 'text';
    if (this.cells.isNull(index)) return 'null';
    const respell = this.shape.respellings[index];
    return respell && respell(this.cells.text(index)) === undefined ? 'text' : kind;
  }

  origin(): Origin {
    const raw = JSON.stringify(Object.fromEntries(this.columns.names.map((name, at) => [name, this.text(at)])));
    return { file: this.file, line: this.line, raw };
  }

  toObject(): Record<string, unknown> {
    return objectOf(this);
  }
}
