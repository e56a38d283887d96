import { StepwellError } from '../../../errors.ts';
import { columnKey, Columns, type Spelling } from '../../../rows/columns.ts';
import { type JsonScanner, KEY_END, KEY_START, OPEN_ARRAY, OPEN_OBJECT, SPAN, VALUE_START } from './scanner.ts';

export const MAX_COLUMNS = 10_000;
/** The slots that remembered shapes may hold in all. */
const MAX_REMEMBERED = 1 << 22;

/** What records with the same keys, in the same order, have in common. */
export interface Shape {
  /** For each column, where its member is from the record's base in the spans; undefined if the record lacks it. */
  slots: (number | undefined)[];
  /** A key that the record has twice. */
  repeated: string | undefined;
}

interface Member {
  key: string;
  slot: number;
}

/** Gives each key of a file's records a column. A key that is new adds one. */
export class Shapes {
  private current: Columns;
  private readonly flatten: boolean;
  private readonly names: string[] = [];
  private readonly exact = new Map<string, number>();
  private readonly loose = new Map<string, number>();
  private readonly known = new Map<string, Shape>();
  private remembered = 0;
  private previous: { scanner: JsonScanner; model: number; shape: Shape } | undefined;

  constructor(flatten: boolean, names: readonly string[] = [], spelling: Spelling = {}) {
    this.flatten = flatten;
    for (const name of names) this.add(name);
    this.current = new Columns(names, spelling);
  }

  /** With every key so far. */
  get columns(): Columns {
    const { names, spelling } = this.current;
    return names.length === this.names.length ? this.current : (this.current = new Columns([...this.names], spelling));
  }

  /** The shape of the record at `start`, which is the last one scanned. */
  of(scanner: JsonScanner, start: number, base: number): Shape {
    const { size } = scanner;
    const { previous } = this;
    const isObject = scanner.bytes[start] === OPEN_OBJECT;
    if (isObject && previous?.scanner === scanner && previous.model === scanner.model) return previous.shape;
    const signature = this.signatureOf(scanner, start, base);
    let shape = this.known.get(signature);
    if (!shape) {
      scanner.size = size;
      shape = this.remember(signature, this.shapeOf(this.membersOf(scanner, start, base, base)));
    }
    this.previous = isObject && !this.flatten ? { scanner, model: scanner.model, shape } : undefined;
    return shape;
  }

  private signatureOf(scanner: JsonScanner, start: number, from: number): string {
    const end = scanner.size;
    let signature = scanner.bytes[start] === OPEN_OBJECT ? '{' : scanner.bytes[start] === OPEN_ARRAY ? '[' : '';
    for (let at = from; at < end; at += SPAN) {
      signature += `${scanner.latin1().slice(scanner.spans[at + KEY_START], scanner.spans[at + KEY_END])},`;
      const inner = scanner.size;
      if (this.unfold(scanner, at)) signature += this.signatureOf(scanner, scanner.spans[at + VALUE_START], inner);
    }
    return `${signature}}`;
  }

  private membersOf(
    scanner: JsonScanner,
    start: number,
    from: number,
    base: number,
    prefix = '',
    members: Member[] = [],
  ): Member[] {
    const end = scanner.size;
    for (let at = from; at < end; at += SPAN) {
      const own =
        scanner.bytes[start] === OPEN_OBJECT
          ? scanner.decode(scanner.spans[at + KEY_START], scanner.spans[at + KEY_END])
          : scanner.bytes[start] === OPEN_ARRAY
            ? `column${(at - from) / SPAN + 1}`
            : 'value';
      const key = prefix + (own.trim() === '' ? `unnamed${own}` : own);
      const inner = scanner.size;
      if (!this.unfold(scanner, at)) members.push({ key, slot: at - base });
      else this.membersOf(scanner, scanner.spans[at + VALUE_START], inner, base, `${key}.`, members);
    }
    return members;
  }

  /** Scans the members of a nested object that is to be flattened. */
  private unfold(scanner: JsonScanner, at: number): boolean {
    const start = scanner.spans[at + VALUE_START];
    if (!this.flatten || scanner.bytes[start] !== OPEN_OBJECT) return false;
    scanner.members(start);
    return true;
  }

  private shapeOf(members: Member[]): Shape {
    const slots: Shape['slots'] = [];
    const seen = new Set<string>();
    const repeated = members.find(({ key }) => seen.has(key) || !seen.add(key))?.key;
    const exactFirst = members.toSorted((a, b) => Number(this.exact.has(b.key)) - Number(this.exact.has(a.key)));
    for (const { key, slot } of exactFirst) {
      // "Name" in one record is "name" in another, unless a record has both.
      const similar = this.exact.get(key) ?? this.loose.get(columnKey(key));
      const free = similar !== undefined && (slots[similar] === undefined || this.exact.has(key));
      slots[free ? similar : this.add(key)] = slot;
    }
    return { slots, repeated };
  }

  private add(name: string): number {
    if (this.names.length === MAX_COLUMNS) {
      throw new StepwellError(
        'limit',
        `The records have more than ${MAX_COLUMNS} different keys. If the records are in a list further in, set "records".`,
      );
    }
    const index = this.names.push(name) - 1;
    this.exact.set(name, index);
    if (!this.loose.has(columnKey(name))) this.loose.set(columnKey(name), index);
    return index;
  }

  private remember(signature: string, shape: Shape): Shape {
    this.remembered += shape.slots.length + signature.length;
    if (this.remembered > MAX_REMEMBERED) {
      this.known.clear();
      this.remembered = 0;
    }
    // A copy: the signature is made of slices, which would keep their whole window alive.
    this.known.set(Buffer.from(signature, 'latin1').toString('latin1'), shape);
    return shape;
  }
}
