import type { CellKind, Columns } from './columns.ts';
import { isPlain, madeFrom } from './lineage.ts';
import { plainNumber, trimZeros } from './numbers.ts';
import type { Row } from './row.ts';

type Builder = (row: Row) => Record<string, unknown>;

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

function fitsDouble(text: string): boolean {
  return (text.length <= 15 && !/e/i.test(text)) || plainNumber(Number(text)) === trimZeros(text);
}

function parseJson(text: string): unknown {
  if (!/[\d.]{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(
    text.replace(JSON_TOKEN, (token) =>
      token[0] === '"' || /e/i.test(token) || fitsDouble(token) ? token : `"${token}"`,
    ),
  );
}

/** A cell as a user's code sees it. Dates, and numbers that a double would change, stay text. */
export function naturalValue(text: string, kind: CellKind): unknown {
  if (kind === 'text') return text;
  if (kind === 'null' || text === '') return null;
  if (kind === 'number') return fitsDouble(text) ? Number(text) : text;
  if (kind === 'boolean') return text === 'true';
  return kind === 'json' ? parseJson(text) : text;
}

function compileBuilder({ names }: Columns): Builder {
  // A JSON string is a JavaScript string literal, so a name stays a name. Only a computed key can be `__proto__`.
  const members = names.map((name, index) => {
    const key = name === '__proto__' ? '["__proto__"]' : JSON.stringify(name);
    return `${key}: value(row.text(${index}), row.kind(${index}))`;
  });
  return new Function('value', `return (row) => ({ ${members.join(', ')} });`)(naturalValue) as Builder;
}

const builders = new WeakMap<Columns, Builder>();
let lastColumns: Columns | undefined;
let lastBuilder: Builder;
let lastIsPlain = false;

/** Any row as a plain object, through one object literal compiled for its columns. */
export function objectOf(row: Row, hasOwnSpellings = false): Record<string, unknown> {
  const { columns } = row;
  if (columns !== lastColumns) {
    lastBuilder = builders.get(columns) ?? compileBuilder(columns);
    builders.set(columns, lastBuilder);
    lastIsPlain = isPlain(columns);
    lastColumns = columns;
  }
  const item = lastBuilder(row);
  return lastIsPlain && !hasOwnSpellings ? item : madeFrom(item, row);
}
