import * as z from 'zod/mini';

// A recipe is what someone chose in "New job from a file". The job's XML is written from it, and it is kept beside
// that XML so that the choices can be opened again.

const text = z.string();
const id = text;

export const sourceSchema = z.object({
  /** Absolute: a file or a pattern. */
  path: text,
  reader: z.enum([
    'csvReader',
    'excelReader',
    'jsonReader',
    'xmlReader',
    'parquetReader',
    'fixedWidthReader',
    'lineReader',
  ]),
  /** The reader's other properties. An empty one is not set. */
  settings: z.record(text, text),
  /** What the job wrote when it last ran, which a pattern must not take for input. */
  outputs: z.optional(z.array(text)),
});

const fileColumn = z.object({
  kind: z.literal('file'),
  id,
  name: text,
  /** Its name in the file. */
  source: text,
  keep: z.boolean(),
  type: z.enum(['asIs', 'text', 'decimal', 'integer', 'date', 'datetime', 'boolean']),
  /** What its first values look like. */
  holds: z.enum(['text', 'number', 'date']),
});

const formulaColumn = z.object({ kind: z.literal('formula'), id, name: text, formula: text });

const lookupColumn = z.object({
  kind: z.literal('lookup'),
  id,
  name: text,
  file: text,
  sheet: text,
  encoding: text,
  /** The column of the recipe whose value is looked for in the other file's `keyColumn`. */
  key: id,
  keyColumn: text,
  valueColumn: text,
  type: z.enum(['asIs', 'decimal', 'date']),
  /** What a row with no match gets; null makes it a bad row. */
  fallback: z.nullable(text),
});

const filter = z.object({
  id,
  column: id,
  test: z.enum(['=', '!=', '>', '>=', '<', '<=', 'contains', 'lacks', 'starts', 'blank', 'filled', 'formula']),
  value: text,
});

const total = z.object({
  id,
  of: z.enum(['sum', 'avg', 'min', 'max', 'count', 'distinct']),
  /** Not used by `count`. */
  column: id,
  name: text,
});

export const recipeSchema = z.object({
  name: text,
  input: sourceSchema,
  columns: z.array(z.discriminatedUnion('kind', [fileColumn, formulaColumn, lookupColumn])),
  /** A row is kept if it passes all. */
  filters: z.array(filter),
  summary: z.nullable(z.object({ groups: z.array(id), totals: z.array(total) })),
  output: z.object({
    format: z.enum(['xlsx', 'csv', 'csvForExcel', 'json', 'jsonl', 'xml', 'parquet']),
    folder: text,
    /** Without its extension. */
    name: text,
    /** The column for each of whose values there is a file. */
    splitBy: z.nullable(id),
  }),
  /** How many bad rows are set aside. One more stops the job. */
  badRows: z.int().check(z.gte(0), z.lte(1_000_000_000)),
});

export type Source = z.infer<typeof sourceSchema>;
export type Recipe = z.infer<typeof recipeSchema>;
export type RecipeColumn = Recipe['columns'][number];
export type FileColumn = z.infer<typeof fileColumn>;
export type LookupColumn = z.infer<typeof lookupColumn>;
export type RowFilter = z.infer<typeof filter>;
export type Total = z.infer<typeof total>;
