import { declare, type PropertyDeclarations, type SettingsOf } from '../../declaration.ts';

const properties = {
  path: {
    type: 'output',
    required: true,
    check: (value) => (/\.gz$/i.test(value) ? 'A database cannot be packed. Leave out the .gz.' : undefined),
    description: 'The DuckDB file. It is made if it is missing.',
  },
  table: { type: 'text', required: true, description: 'The table to make or replace.' },
} as const satisfies PropertyDeclarations;

export type TableSettings = SettingsOf<typeof properties>;

export const tableWriter = declare({
  name: 'tableWriter',
  role: 'writer',
  description: "Replaces one table of a DuckDB file in a single transaction, and leaves the file's other tables alone.",
  properties,
  create: async (settings, context) => new (await import('./table-writer.ts')).TableWriter(settings, context),
});
