import { ConversionError, StepwellError } from '../errors.ts';
import { didYouMean } from '../suggestion.ts';
import { type CellKind, Columns, type Spelling } from './columns.ts';
import { readDate, whyNotDate } from './dates.ts';
import { readNumber, trimZeros, whyNotNumber } from './numbers.ts';
import type { Origin } from './row.ts';
import { CANONICAL } from './spelling.ts';
import { ValueRow } from './value-row.ts';

export type ColumnType = 'text' | 'decimal' | 'integer' | 'boolean' | 'date' | 'datetime';

export interface DeclaredType {
  column: string;
  type: ColumnType;
}

const TYPE_NAMES = new Map(
  Object.entries({
    text: ['text', 'string', 'varchar'],
    decimal: ['decimal', 'number', 'numeric', 'double', 'float'],
    integer: ['integer', 'int', 'bigint', 'long'],
    boolean: ['boolean', 'bool'],
    date: ['date'],
    datetime: ['datetime', 'timestamp'],
  }).flatMap(([type, names]) => names.map((name) => [name, type as ColumnType] as const)),
);

export function kindOfType(type: ColumnType): CellKind {
  return type === 'decimal' || type === 'integer' ? 'number' : type;
}

/** Reads a reader's `types` property, such as `amount decimal, [Due, final] date`. */
export function parseTypes(text: string | undefined): DeclaredType[] {
  const entries = text?.match(/(?:\[[^\][]*\]|"[^"]*"|\([^()]*\)|[^,])+/g) ?? [];
  return entries
    .map((entry) => entry.trim())
    .filter(Boolean)
    .map((entry) => {
      const [, column, name] = /^(.*[^\s:])[\s:]+(\w+)(?: ?\([\d, ]*\))?$/s.exec(entry) ?? [];
      if (!column) {
        throw new StepwellError('bad-property', `"${entry}" needs a column and a type, as in "amount decimal".`);
      }
      const type = TYPE_NAMES.get(name.toLowerCase());
      if (!type) {
        const hint =
          didYouMean(name, [...TYPE_NAMES.keys()]) || ` Use ${[...new Set(TYPE_NAMES.values())].join(', ')}.`;
        throw new StepwellError('bad-property', `"${name}" is not a type.${hint}`);
      }
      return { column: /^(\[.*\]|".*")$/s.test(column) ? column.slice(1, -1) : column, type };
    });
}

/** The `check` of a reader's `types` property. */
export function typesProblem(text: string): string | undefined {
  try {
    parseTypes(text);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

export function readBoolean(text: string): boolean | undefined {
  const word = text.trim();
  if (/^(?:true|yes|t|y|1)$/i.test(word)) return true;
  return /^(?:false|no|f|n|0)$/i.test(word) ? false : undefined;
}

/** `"five" in column "n" is not a number.`, where `why` is all that follows the column. */
export function unreadable(text: string, column: string | undefined, why: string): ConversionError {
  const shown = text.length > 80 ? `${text.slice(0, 80)}…` : text;
  return new ConversionError(`"${shown}" ${column === undefined ? '' : `in column "${column}" `}${why}`);
}

/** A cell's canonical text as that type, or empty if it is blank. Throws a `ConversionError` that has no place yet. */
export function convertCell(text: string, type: ColumnType, spelling: Spelling, column: string): string {
  if (type === 'text') return text;
  if (text.trim() === '') return '';
  if (type === 'boolean') {
    const truth = readBoolean(text);
    if (truth === undefined) throw unreadable(text, column, 'is not true or false.');
    return String(truth);
  }
  if (type === 'decimal' || type === 'integer') {
    const number = readNumber(text, spelling);
    if (number === undefined) throw unreadable(text, column, whyNotNumber(text, spelling));
    if (type === 'decimal') return number;
    const whole = trimZeros(number);
    if (whole.includes('.')) throw unreadable(text, column, 'is not a whole number.');
    return whole;
  }
  const date = readDate(text, spelling);
  if (date === undefined) throw unreadable(text, column, whyNotDate(text, spelling));
  if (type === 'datetime') return date.length > 10 ? date : `${date}T00:00:00`;
  if (date.length > 10 && !date.endsWith('T00:00:00')) {
    throw unreadable(text, column, 'has a time of day, which a date would lose. Declare the column as datetime.');
  }
  return date.slice(0, 10);
}

/** A header with a reader's declared types, which makes that reader's rows. */
export class TypedColumns {
  readonly columns: Columns;
  private readonly declared: { index: number; type: ColumnType }[];

  /** Fails if a declared column is not among the names. `kinds` are those that the format gives. */
  constructor(
    names: readonly string[],
    spelling: Spelling,
    types: readonly DeclaredType[],
    kinds: readonly (CellKind | undefined)[] = [],
  ) {
    const allKinds = names.map((_, index) => kinds[index]);
    this.columns = new Columns(names, spelling, allKinds);
    this.declared = types.map(({ column, type }) => {
      const index = this.columns.indexOf(column);
      if (index < 0) {
        const hint = didYouMean(column, names) || ` The columns are ${names.join(', ')}.`;
        throw new StepwellError('missing-column', `There is no column "${column}", which "types" names.${hint}`);
      }
      allKinds[index] = kindOfType(type);
      return { index, type };
    });
  }

  /** Converts the declared cells in place. A `ConversionError` carries the origin's place and raw text. */
  row(texts: string[], origin: Origin | (() => Origin), kinds?: CellKind[]): ValueRow {
    const { columns } = this;
    try {
      for (const { index, type } of this.declared) {
        const asWritten = (kinds?.[index] ?? 'text') === 'text';
        texts[index] = convertCell(
          texts[index] ?? '',
          type,
          asWritten ? columns.spellingAt(index) : CANONICAL,
          columns.names[index],
        );
        if (kinds && kinds[index] !== 'null') kinds[index] = kindOfType(type);
      }
    } catch (error) {
      if (!(error instanceof ConversionError)) throw error;
      const { file, line, raw } = typeof origin === 'function' ? origin() : origin;
      throw new ConversionError(error.message, { place: { file, line }, raw });
    }
    return new ValueRow(this.columns, texts, origin, kinds);
  }
}
