import type { Columns } from './columns.ts';
import { readsPoint } from './numbers.ts';
import type { Row } from './row.ts';

// A plain object cannot say how its file spells numbers, which columns are declared as text, or where a column named
// `2025` stands. So it remembers its row, in a private field that no user's code can see. A WeakMap is far slower.

/** JavaScript lists such keys first, in rising order, wherever they were written. */
export const isIndex = (name: string): boolean => /^(?:0|[1-9]\d{0,8})$/.test(name);

/** Whether an object says all that such a row does. Remembering costs a tenth of a simple processor's time. */
export function isPlain({ names, kinds, spelling }: Columns): boolean {
  const ordersDates = spelling.dateOrder ?? spelling.dateFormat;
  return readsPoint(spelling) && !ordersDates && !spelling.byColumn && !kinds.includes('text') && !names.some(isIndex);
}

// oxlint-disable-next-line typescript/no-extraneous-class -- a subclass adds its fields to the object given
class Given {
  constructor(item: object) {
    return item;
  }
}

class Descendant extends Given {
  #source: Row;

  constructor(item: object, source: Row) {
    super(item);
    this.#source = source;
  }

  static sourceOf(item: unknown): Row | undefined {
    return typeof item === 'object' && item !== null && #source in item ? item.#source : undefined;
  }

  static adopt(item: object, source: Row): void {
    if (#source in item) item.#source = source;
    else if (Object.isExtensible(item)) void new Descendant(item, source);
  }
}

/** The row that a user's item was made from, if that is known. */
export const { sourceOf } = Descendant;

/** For an object that has just been made of the row. */
export function madeFrom<Item extends object>(item: Item, source: Row): Item {
  return new Descendant(item, source) as object as Item;
}

/** Takes what a processor returned as made from the same row as its input. */
export function inheriting<Result>(result: Result, input: unknown): Result {
  const source = result === input ? undefined : sourceOf(input);
  if (source && typeof result === 'object' && result !== null) Descendant.adopt(result, source);
  return result;
}
