import { typesProblem } from '../../rows/types.ts';
import { declare, type PropertyDeclarations, type SettingsOf } from '../declaration.ts';
import { readerProperties } from '../files/properties.ts';

const atLeast = (least: number) => (value: string) => (Number(value) < least ? `The least is ${least}.` : undefined);

/** XML turns the line ends of an attribute into spaces, so a `--` would silently hide a WHERE on the next line. */
function commentProblem(query: string): string | undefined {
  const tokens = query.match(/'[^']*'?|"[^"]*"?|\/\*[^]*?(?:\*\/|$)|--.*\n?/g) ?? [];
  if (query.includes('\n') || !tokens.some((token) => token.startsWith('--'))) return undefined;
  return 'A -- comment would hide all the rest of the query, which XML puts on one line. Write it as /* ... */.';
}

export const queryProperties = {
  query: {
    type: 'sql',
    required: true,
    check: commentProblem,
    description: "A DuckDB SELECT. `from 'orders.csv'` reads a file or a pattern, and `$name` is a job parameter.",
  },
  'table.<name>': { type: 'input', description: 'A file or pattern that the query knows as the table `<name>`.' },
  'table.<name>.<property>': {
    type: 'text',
    description: "A property of that table's reader, such as `table.ledger.sheet`. `reader` chooses the reader itself.",
  },
  types: {
    type: 'text',
    check: typesProblem,
    description: 'The types of columns, in whichever table has them, such as `reference text, amount decimal`.',
  },
  decimalMark: readerProperties.decimalMark,
  dateFormat: readerProperties.dateFormat,
  database: { type: 'input', description: 'A DuckDB file whose tables the query may read.' },
  memory: {
    type: 'integer',
    check: atLeast(64),
    description:
      'The most megabytes that DuckDB may use. By default it keeps small, spills to disk, and takes more only if it must.',
  },
  threads: {
    type: 'integer',
    default: 1,
    check: atLeast(1),
    description: "DuckDB's threads. With more than one, whatever order the query leaves open may differ between runs.",
  },
} as const satisfies PropertyDeclarations;

export type QuerySettings = SettingsOf<typeof queryProperties>;

export const sqlReader = declare({
  name: 'sqlReader',
  role: 'reader',
  description: 'Reads the rows of a query over files or a DuckDB database.',
  properties: queryProperties,
  create: async (settings, context) => new (await import('./sql-reader.ts')).SqlReader(settings, context),
});
