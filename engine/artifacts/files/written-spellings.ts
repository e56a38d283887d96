import { columnKey, type Columns, type Spelling } from '../../rows/columns.ts';
import { ByteRow } from '../../rows/byte-row.ts';
import type { Row } from '../../rows/row.ts';
import { CANONICAL, commonSpelling } from '../../rows/spelling.ts';

// An output may hold a computed 1.125 beside a German 1.250, and its own rows cannot tell which is which. So a writer
// notes how each column is spelled, and a later step of the run reads the file by that.

/** For each column's key, the spellings of its cells. Plain JSON. */
export type WrittenSpellings = [key: string, spellings: Spelling[]][];

export class SpellingNotes {
  private readonly byColumn = new Map<string, Map<string, Spelling>>();
  private shape: Columns | undefined;
  /** The spelling that each column of `shape` had last. */
  private latest: (Spelling | undefined)[] = [];
  private listed: WrittenSpellings | undefined;

  constructor(...earlier: (WrittenSpellings | undefined)[]) {
    for (const [key, spellings] of earlier.flatMap((list) => list ?? [])) {
      for (const spelling of spellings) this.add(key, spelling);
    }
  }

  see(row: Row): void {
    const { columns } = row;
    if (columns === this.shape && row instanceof ByteRow) return;
    if (columns !== this.shape) [this.shape, this.latest] = [columns, []];
    const { latest } = this;
    for (let index = 0; index < columns.names.length; index++) {
      const kind = row.kind(index);
      if (kind !== 'text' && (kind !== 'number' || latest[index] === CANONICAL)) continue;
      const spelling = kind === 'text' ? row.spelling(index) : row.text(index).includes('.') ? CANONICAL : undefined;
      if (spelling && spelling !== latest[index]) this.add(columnKey(columns.names[index]), (latest[index] = spelling));
    }
  }

  list(): WrittenSpellings {
    return (this.listed ??= Array.from(this.byColumn, ([key, spellings]) => [key, [...spellings.values()]]));
  }

  private add(key: string, spelling: Spelling): void {
    const known = this.byColumn.get(key) ?? new Map<string, Spelling>();
    const id = JSON.stringify(spelling);
    if (known.has(id)) return;
    this.byColumn.set(key, known.set(id, spelling));
    this.listed = undefined;
  }
}

/** What the writer knew outranks what the file's first rows suggest. The reader's properties settle what it left open. */
export function spelledAsWritten(guess: Spelling, given: Spelling, written: WrittenSpellings): Spelling {
  const byColumn = written.map(([key, spellings]): [string, Spelling] => {
    const known = commonSpelling(spellings);
    const saysMark = known.decimalMark ?? (known.pointInDoubt && !given.decimalMark);
    const saysOrder = !given.dateFormat && spellings.some(({ dateOrder, dateFormat }) => dateOrder ?? dateFormat);
    const { decimalMark, pointInDoubt } = saysMark ? known : guess;
    const { dateOrder, dateFormat } = saysOrder ? known : guess;
    return [key, { decimalMark, pointInDoubt, dateOrder, dateFormat }];
  });
  return { ...guess, byColumn };
}
