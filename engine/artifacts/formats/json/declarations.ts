import { declare, type SettingsOf } from '../../declaration.ts';
import { textReaderProperties, textWriterProperties } from '../../files/properties.ts';

const reading = {
  ...textReaderProperties,
  records: {
    type: 'text',
    description:
      'The list that holds the records, such as `data.orders`; `.` if each object at the top is a record. By default ' +
      'the one list of objects, or the one that has the columns that the job uses.',
  },
  flatten: {
    type: 'boolean',
    default: false,
    description: 'Gives the members of a nested object columns of their own, such as `address.city`.',
  },
} as const;

const writing = {
  ...textWriterProperties,
  format: {
    type: 'choice',
    choices: ['array', 'lines'],
    description: 'By default `lines` if the name ends in `.jsonl` or `.ndjson`, else `array`.',
  },
} as const;

export type JsonReaderSettings = SettingsOf<typeof reading>;
export type JsonWriterSettings = SettingsOf<typeof writing>;

export const jsonReader = declare({
  name: 'jsonReader',
  role: 'reader',
  description:
    'Reads a JSON array, JSON Lines, or a list inside an object. The columns are all the keys that the records have, ' +
    'and numbers keep every digit.',
  properties: reading,
  create: async (settings, context) => (await import('./reader.ts')).createReader(settings, context),
});

export const jsonWriter = declare({
  name: 'jsonWriter',
  role: 'writer',
  description:
    'Writes a JSON array or JSON Lines. Text stays a string: a column is a number if a formula computed it, its source ' +
    "held a number, or the reader's `types` says so.",
  properties: writing,
  create: async (settings, context) => (await import('./writer.ts')).createWriter(settings, context),
});
