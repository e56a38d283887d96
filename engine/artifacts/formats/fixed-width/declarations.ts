import { declare, type SettingsOf } from '../../declaration.ts';
import { textReaderProperties, textWriterProperties } from '../../files/properties.ts';
import { checkedBy, lineEndProperty, lineFilterProperties } from '../lines/properties.ts';
import { parseLayout, writingOrder } from './layout.ts';

const unit = {
  type: 'choice',
  choices: ['characters', 'bytes'],
  default: 'characters',
  description: "What the layout counts: characters, or bytes in the file's encoding.",
} as const;

const reading = {
  ...textReaderProperties,
  layout: {
    type: 'text',
    required: true,
    check: checkedBy(parseLayout),
    description:
      'The columns, with widths (`id 5, name 20`) or with places from 1 (`id 1-5, name 6-25`). `note 26-` takes the ' +
      'rest of the line.',
  },
  unit,
  lineLength: {
    type: 'choice',
    choices: ['auto', 'exact', 'any'],
    default: 'auto',
    description:
      '`exact` rejects a line that is longer or shorter than the layout, and `any` none. `auto` allows for spaces ' +
      'added to or trimmed from its end.',
  },
  trim: { type: 'boolean', default: true, description: 'Removes the spaces around each value.' },
  ...lineFilterProperties,
} as const;

const writing = {
  ...textWriterProperties,
  layout: {
    type: 'text',
    required: true,
    check: checkedBy((text) => writingOrder(parseLayout(text))),
    description:
      'The columns, with widths (`id 5, name 20`) or with places from 1 (`id 1-5, name 6-25`). Add `left`, `right` or ' +
      '`zeros` to align one; by default numbers go right and text left.',
  },
  unit,
  header: { type: 'boolean', default: false, description: 'Starts the file with the names of the columns.' },
  ...lineEndProperty,
} as const;

export type FixedWidthReaderSettings = SettingsOf<typeof reading>;
export type FixedWidthWriterSettings = SettingsOf<typeof writing>;

export const fixedWidthReader = declare({
  name: 'fixedWidthReader',
  role: 'reader',
  description:
    'Reads lines in which each column has a fixed place. A line that holds the names of the columns is passed over.',
  properties: reading,
  create: async (settings, context) => (await import('./reader.ts')).createReader(settings, context),
});

export const fixedWidthWriter = declare({
  name: 'fixedWidthWriter',
  role: 'writer',
  description: 'Writes lines in which each column has a fixed place. A value that does not fit is rejected, never cut.',
  properties: writing,
  create: async (settings, context) => (await import('./writer.ts')).createWriter(settings, context),
});
