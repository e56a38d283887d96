import { type CellKind, Columns, type Spelling } from './columns.ts';
import { isIndex } from './lineage.ts';
import { POINTED } from './numbers.ts';
import { objectOf } from './objects.ts';
import type { Origin, Row } from './row.ts';
import { CANONICAL } from './spelling.ts';
import { ValueRow } from './value-row.ts';

const FROM_CODE: Spelling = {};

/** Whether the text holds the part, and not as the start or the end of a longer number. */
function standsIn(text: string, part: string): boolean {
  const at = text.indexOf(part);
  return (
    at >= 0 && !/\d[.,]?$/.test(text.slice(Math.max(0, at - 2), at)) && !/^[.,]?\d/.test(text.slice(at + part.length))
  );
}

function inSourceOrder(keys: readonly string[], source: readonly string[]): string[] {
  const moved = new Set(source.filter((name) => isIndex(name) && keys.includes(name)));
  const names = keys.filter((name) => !moved.has(name));
  let at = 0;
  for (const name of moved.size > 0 ? source : []) {
    if (moved.has(name)) names.splice(at++, 0, name);
    else at = names.indexOf(name) + 1 || at;
  }
  return names;
}

/** The columns of objects that have these keys and were made from rows of that shape. */
export class ProcessedShape {
  readonly names: readonly string[];
  private readonly declaredAsText: readonly string[];
  private readonly variants = new Map<string, Columns>();

  constructor(keys: readonly string[], source: Columns) {
    this.names = inSourceOrder(keys, source.names);
    this.declaredAsText = source.names.filter((name, index) => source.kinds[index] === 'text' && keys.includes(name));
  }

  /** A column stays declared as text for as long as the user's code gives it no other type. */
  columnsOf(item: Record<string, unknown>): Columns {
    const { names, declaredAsText, variants } = this;
    const isText = (name: string): boolean => typeof (item[name] ?? '') === 'string';
    let key = '';
    for (const name of declaredAsText) key += Number(isText(name));
    if (!variants.has(key)) {
      const kinds = names.map((name) => (declaredAsText.includes(name) && isText(name) ? 'text' : undefined));
      variants.set(key, new Columns(names, FROM_CODE, kinds));
    }
    return variants.get(key)!;
  }
}

/** What a user's code made of a row. Text that it took from a cell is spelled as that cell is, and any other as code is. */
export class ProcessedRow extends ValueRow {
  private readonly source: Row;

  constructor(columns: Columns, texts: readonly string[], kinds: CellKind[] | undefined, source: Row) {
    super(columns, texts, null, kinds);
    this.source = source;
  }

  override spelling(index: number): Spelling {
    const { source } = this;
    const text = this.text(index);
    const holds = (cell: number): boolean => {
      const written = source.kind(cell) === 'text' || source.kind(cell) === 'json' ? source.text(cell) : '';
      return written === text || standsIn(written, text) || (/\d[-.,/]\d/.test(written) && standsIn(text, written));
    };
    const { names } = source.columns;
    const name = this.columns.names[index];
    const namesake = names[index] === name ? index : names.indexOf(name);
    const cell = namesake >= 0 && holds(namesake) ? namesake : names.findIndex((_, other) => holds(other));
    return cell >= 0 ? source.spelling(cell) : POINTED.test(text) ? CANONICAL : FROM_CODE;
  }

  override origin(): Origin | null {
    return this.source.origin();
  }

  override toObject(): Record<string, unknown> {
    return objectOf(this, true);
  }
}
