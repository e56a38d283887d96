import { ConversionError } from '../errors.ts';
import { type CellKind, Columns } from './columns.ts';
import { sourceOf } from './lineage.ts';
import { plainNumber } from './numbers.ts';
import { ProcessedRow, ProcessedShape } from './processed-row.ts';
import { Row } from './row.ts';
import { ValueRow } from './value-row.ts';

// From a user's item to a row. The way back is in `objects.ts`.

const MAX_NESTING = 200;
const MAX_SHAPES = 1000;

/** Like `JSON.stringify`, but a BigInt keeps its digits, and Maps and Sets their contents. */
function jsonOf(value: unknown, depth: number): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null || 'toJSON' in value) return JSON.stringify(value) ?? 'null';
  if (depth > MAX_NESTING) {
    throw new ConversionError(
      `The item holds itself, or is nested more than ${MAX_NESTING} deep. Return a flatter one.`,
    );
  }
  if (Array.isArray(value) || value instanceof Set) {
    return `[${Array.from(value, (member) => jsonOf(member, depth + 1)).join(',')}]`;
  }
  const members = (value instanceof Map ? [...value] : Object.entries(value))
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => `${JSON.stringify(String(key))}:${jsonOf(member, depth + 1)}`);
  return `{${members.join(',')}}`;
}

function cellOfObject(value: object): [string, CellKind] {
  if (value instanceof Date) {
    if (Number.isNaN(value.getTime())) throw new ConversionError('The item holds an invalid Date.');
    const text = value
      .toISOString()
      .replace(/(T00:00:00)?(\.000)?Z$/, (end, _, whole) => (whole ? '' : end.slice(0, -1)));
    return [text, text.includes('T') ? 'datetime' : 'date'];
  }
  if (value instanceof Promise) throw new ConversionError('The item holds a promise. Await it first.');
  // Decimal libraries, URLs and Temporal values say how they are written.
  const written: unknown = 'toJSON' in value && typeof value.toJSON === 'function' ? value.toJSON() : value;
  return typeof written === 'string' ? [written, 'text'] : [jsonOf(written, 0), 'json'];
}

/** Turns `cells`, a list of its own, into texts in place. */
function rowOfValues(columns: Columns, cells: unknown[], source?: Row): Row {
  let kinds: CellKind[] | undefined;
  for (let index = 0; index < cells.length; index++) {
    const value = cells[index];
    if (typeof value === 'string') continue;
    // oxlint-disable-next-line unicorn/no-new-array -- sized once, on the hot path
    kinds ??= new Array<CellKind>(cells.length);
    if (typeof value === 'number') {
      cells[index] = plainNumber(value);
      kinds[index] = Number.isFinite(value) ? 'number' : 'text';
    } else if (typeof value === 'bigint' || typeof value === 'boolean') {
      cells[index] = String(value);
      kinds[index] = typeof value === 'bigint' ? 'number' : 'boolean';
    } else {
      [cells[index], kinds[index]] = typeof value === 'object' && value !== null ? cellOfObject(value) : ['', 'null'];
    }
  }
  const texts = cells as string[];
  return source ? new ProcessedRow(columns, texts, kinds, source) : new ValueRow(columns, texts, null, kinds);
}

const gettersByClass = new WeakMap<object, string[]>();

function gettersOf(prototype: object | null): string[] {
  if (prototype === null || prototype === Object.prototype) return [];
  if (!gettersByClass.has(prototype)) {
    const own = Object.entries(Object.getOwnPropertyDescriptors(prototype)).flatMap(([name, { get }]) =>
      get ? name : [],
    );
    gettersByClass.set(prototype, [...gettersOf(Object.getPrototypeOf(prototype)), ...own]);
  }
  return gettersByClass.get(prototype)!;
}

/** A class that is ported from Java may show its private fields only through getters. */
function keysOf(item: object): string[] {
  const getters = gettersOf(Object.getPrototypeOf(item));
  return getters.length > 0 ? [...new Set([...Object.keys(item), ...getters])] : Object.keys(item);
}

const shapes = new Map<string, Columns>();
let lastShape = new Columns([]);

function columnsOf(names: readonly string[]): Columns {
  const known = lastShape.names;
  let same = known.length === names.length;
  for (let index = 0; same && index < names.length; index++) same = known[index] === names[index];
  if (same) return lastShape;
  if (shapes.size >= MAX_SHAPES) shapes.clear();
  const key = JSON.stringify(names);
  lastShape = shapes.get(key) ?? new Columns(names);
  shapes.set(key, lastShape);
  return lastShape;
}

/** By the object's keys, then by its source's columns. */
const processedShapes = new WeakMap<Columns, WeakMap<Columns, ProcessedShape>>();

function processedRow(item: Record<string, unknown>, source: Row): Row {
  const keys = columnsOf(keysOf(item));
  let bySource = processedShapes.get(keys);
  if (!bySource) processedShapes.set(keys, (bySource = new WeakMap()));
  let shape = bySource.get(source.columns);
  if (!shape) bySource.set(source.columns, (shape = new ProcessedShape(keys.names, source.columns)));
  const cells = shape.names.map((name) => item[name]);
  return rowOfValues(shape.columnsOf(item), cells, source);
}

/**
 * A `Row` as it is, or a user's item as one. An array's columns are `column1`, `column2`..., and a lone value's is
 * `value`. A Date is written in UTC.
 */
export function rowOf(item: unknown): Row {
  if (item instanceof Row) return item;
  if (typeof item !== 'object' || item === null || item instanceof Date) {
    return rowOfValues(columnsOf(['value']), [item]);
  }
  const source = sourceOf(item);
  if (Array.isArray(item)) {
    return rowOfValues(columnsOf(Array.from(item, (_, index) => `column${index + 1}`)), [...item], source);
  }
  if (item instanceof Map) return rowOfValues(columnsOf(Array.from(item.keys(), String)), [...item.values()], source);
  if (source) return processedRow(item as Record<string, unknown>, source);
  const keys = keysOf(item);
  return rowOfValues(
    columnsOf(keys),
    keys.map((key) => (item as Record<string, unknown>)[key]),
  );
}
