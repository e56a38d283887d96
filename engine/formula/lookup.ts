import { basename } from 'node:path';
import { StepwellError, ValidationError } from '../errors.ts';
import type { Spelling } from '../rows/columns.ts';
import type { Row } from '../rows/row.ts';
import { CANONICAL, commonSpelling } from '../rows/spelling.ts';
import { equalValues, fold, keysOf } from './values/comparison.ts';
import { type Cell, cellOf, type TextReader, type Value } from './values/value.ts';

/** The rows of a lookup file, numbered from 0, by one column. Keys match as two cells do under `=`. */
export class KeyIndex {
  readonly path: string;
  readonly column: string;
  readonly byText = new Map<string, number>();
  /** The keys that are numbers or dates, under each thing that they may mean. */
  private readonly byMeaning = new Map<string, { key: Cell; row: number }[]>();

  constructor(path: string, column: string) {
    this.path = path;
    this.column = column;
  }

  /** A row with a blank key can never be found. */
  add(key: Cell, number: number, row: Row): void {
    const text = fold(key.text);
    if (text === '') return;
    if (this.byText.has(text)) {
      const { file = this.path, line } = row.origin() ?? {};
      const message = `The key "${key.text}" is in column "${this.column}" more than once, so lookup cannot choose. Remove one.`;
      throw new StepwellError('duplicate-key', message, { place: { file, line } });
    }
    this.byText.set(text, number);
    for (const meaning of keysOf(key)) {
      // Most such keys are spelled as their meaning is, and `byText` finds those.
      if (meaning !== text) this.byMeaning.set(meaning, [...(this.byMeaning.get(meaning) ?? []), { key, row: number }]);
    }
  }

  /** The row whose key is the same number or date in another spelling. */
  findSpelledOtherwise(wanted: Cell): number | undefined {
    const rows = new Set<number>();
    for (const meaning of keysOf(wanted)) {
      const plain = this.byText.get(meaning);
      const candidates = [...(this.byMeaning.get(meaning) ?? [])];
      if (plain !== undefined) candidates.push({ key: cellOf(meaning, wanted.reader.canonical), row: plain });
      for (const { key, row } of candidates) if (equalValues(wanted, key, wanted.reader)) rows.add(row);
    }
    if (rows.size < 2) return [...rows][0];
    const message = `Several keys in column "${this.column}" equal ${wanted.text}, so lookup cannot choose. Remove all but one.`;
    throw new StepwellError('duplicate-key', message, { place: { file: this.path } });
  }
}

/** The cells of one column of a lookup file. */
export class LookupValues {
  readonly cells: Cell[] = [];
  private readonly spellings = new Set<Spelling>();
  private hasTyped = false;

  add(cell: Cell): void {
    this.cells.push(cell);
    if (cell.kind === 'text') this.spellings.add(cell.reader.spelling);
    else this.hasTyped ||= cell.kind !== 'null';
  }

  /** Of its text; if `printed`, of its numbers and dates too. */
  spelling(printed: boolean): Spelling | undefined {
    const spellings = [...this.spellings, ...(printed && this.hasTyped ? [CANONICAL] : [])];
    return spellings.length > 0 ? commonSpelling(spellings) : undefined;
  }
}

/** One column of a lookup file, by another. */
export class Lookup {
  private readonly keys: KeyIndex;
  readonly values: LookupValues;

  constructor(keys: KeyIndex, values: LookupValues) {
    this.keys = keys;
    this.values = values;
  }

  byText(key: string): Cell | undefined {
    const row = this.keys.byText.get(fold(key));
    return row === undefined ? undefined : this.values.cells[row];
  }

  byMeaning(key: Value, reader: TextReader): Cell | undefined {
    const row = this.keys.findSpelledOtherwise(cellOf(key, reader));
    return row === undefined ? undefined : this.values.cells[row];
  }

  refuse(key: string): never {
    const { path, column } = this.keys;
    const sought = key.trim() === '' ? 'A blank key' : `"${key.slice(0, 80)}"`;
    throw new ValidationError(`${sought} is not in column "${column}" of ${basename(path)}.`);
  }
}
