import { declare, type SettingsOf } from '../../declaration.ts';
import { textReaderProperties, textWriterProperties } from '../../files/properties.ts';
import { nameProblem } from './names.ts';

const reading = {
  ...textReaderProperties,
  encoding: {
    type: 'text',
    description: 'The encoding of a file that has no byte order mark. By default the one that it declares, else UTF-8.',
  },
  record: {
    type: 'text',
    description:
      'The element that holds one record, such as `order` or `open/order`; separate several by commas. By default the ' +
      'one that has the columns that the job uses, else the outermost one that repeats.',
  },
} as const;

const writing = {
  ...textWriterProperties,
  root: { type: 'text', default: 'records', check: nameProblem, description: 'The name of the root element.' },
  record: {
    type: 'text',
    default: 'record',
    check: nameProblem,
    description: "The name of each row's element. Its prefix, as in `ns:order`, goes on the columns' elements too.",
  },
  namespace: { type: 'text', description: 'The namespace of that prefix; with no prefix, the default namespace.' },
  attributes: { type: 'text', description: 'The columns to write as attributes, separated by commas.' },
  'rootAttribute.<name>': { type: 'text', description: 'An attribute of the root element.' },
  indent: { type: 'boolean', default: true, description: 'Puts each element on a line of its own.' },
} as const;

export type XmlReaderSettings = SettingsOf<typeof reading>;
export type XmlWriterSettings = SettingsOf<typeof writing>;

export const xmlReader = declare({
  name: 'xmlReader',
  role: 'reader',
  description:
    'Reads one row for each record element. Its attributes and children are the columns, nested ones as ' +
    '`address.city`, and one that repeats as a JSON list.',
  properties: reading,
  create: async (settings, context) => (await import('./reader.ts')).createReader(settings, context),
});

export const xmlWriter = declare({
  name: 'xmlWriter',
  role: 'writer',
  description: 'Writes one element for each row, with a child for each column.',
  properties: writing,
  create: async (settings, context) => (await import('./writer.ts')).createWriter(settings, context),
});
