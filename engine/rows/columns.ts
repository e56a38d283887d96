/** What a cell is known to be. CSV cells are `text` unless declared; `json` is a nested object or array. */
export type CellKind = 'text' | 'number' | 'boolean' | 'date' | 'datetime' | 'json' | 'null';

/** How one file spells numbers and dates. Absent means not settled: an ambiguous value is then an error. */
export interface Spelling {
  decimalMark?: '.' | ',';
  /** With no `decimalMark`, `1.234` is read with a decimal point, unless the file gives this reason to doubt it. */
  pointInDoubt?: true;
  dateOrder?: 'dmy' | 'mdy' | 'ymd';
  /** The reader's `dateFormat` property. */
  dateFormat?: string;
  /** The columns that are known to be spelled otherwise, by their keys. */
  byColumn?: [key: string, spelling: Spelling][];
}

/** Names match whatever their letter case, outer spaces and Unicode form. */
export function columnKey(name: string): string {
  return name.trim().normalize('NFC').toLowerCase();
}

/** The shape of a run of rows. Rows of one shape share one object, so consumers cache their plans by its identity. */
export class Columns {
  /** Distinct and not empty: the reader sees to that. */
  readonly names: readonly string[];
  readonly spelling: Spelling;
  /** Declared by `types`, or given by the format; undefined where nothing is said. */
  readonly kinds: readonly (CellKind | undefined)[];
  private readonly indexes = new Map<string, number>();
  private readonly spellings: readonly Spelling[] | undefined;

  constructor(names: readonly string[], spelling: Spelling = {}, kinds: readonly (CellKind | undefined)[] = []) {
    this.names = names;
    this.spelling = spelling;
    this.kinds = kinds;
    const { byColumn, ...usual } = spelling;
    const own = byColumn && new Map(byColumn);
    this.spellings = own && names.map((name) => own.get(columnKey(name)) ?? usual);
    names.forEach((name, index) => {
      if (!this.indexes.has(columnKey(name))) this.indexes.set(columnKey(name), index);
    });
  }

  spellingAt(index: number): Spelling {
    return this.spellings?.[index] ?? this.spelling;
  }

  /** The column of that name, an exact match first; -1 if there is none. */
  indexOf(name: string): number {
    const exact = this.names.indexOf(name);
    return exact >= 0 ? exact : (this.indexes.get(columnKey(name)) ?? -1);
  }
}
