import type { PropertyDeclarations, SettingsOf } from '../../declaration.ts';
import { textReaderProperties, textWriterProperties } from '../../files/properties.ts';

function delimiterProblem(value: string): string | undefined {
  return /[\r\n"]/.test(value) ? 'A separator cannot hold a quote or a line break.' : undefined;
}

export const csvReaderProperties = {
  ...textReaderProperties,
  delimiter: {
    type: 'text',
    check: delimiterProblem,
    description:
      'The separator between cells: any text, `tab`, `space` or `none`. By default the comma, semicolon, tab or ' +
      'bar of the header.',
  },
  quote: {
    type: 'text',
    default: '"',
    check: (value) => (/^([!-~]|none)$/i.test(value) ? undefined : 'Give one character, or none.'),
    description: 'The character around cells that hold separators or line breaks, or `none`.',
  },
  header: {
    type: 'boolean',
    description: 'Whether the file has a header. By default it has, unless `columns` is set.',
  },
  columns: {
    type: 'text',
    description:
      'Names for the columns, such as `id, name, amount`. With no header either they are `column1`, `column2`...',
  },
  skipLines: {
    type: 'integer',
    description: 'How many lines to pass over at the start of each file. By default a title above the header is found.',
  },
  comment: { type: 'text', description: 'Lines that start with this text, such as `#`, are passed over.' },
} as const satisfies PropertyDeclarations;

export const csvWriterProperties = {
  ...textWriterProperties,
  delimiter: {
    type: 'text',
    check: delimiterProblem,
    description:
      'The separator between cells: any text, `tab` or `space`. By default a comma, or a tab in a `.tsv` file.',
  },
  header: { type: 'boolean', default: true, description: 'Whether the first line names the columns.' },
  quoting: { type: 'choice', choices: ['needed', 'all'], default: 'needed', description: 'Which cells get quotes.' },
  lineEnd: { type: 'choice', choices: ['lf', 'crlf'], description: 'By default `lf`, or `crlf` for Excel.' },
  dialect: {
    type: 'choice',
    choices: ['standard', 'excel'],
    default: 'standard',
    description:
      '`excel` adds a byte order mark and CRLF, and puts an apostrophe before text that Excel would run as a formula.',
  },
} as const satisfies PropertyDeclarations;

export type CsvReaderSettings = SettingsOf<typeof csvReaderProperties>;
export type CsvWriterSettings = SettingsOf<typeof csvWriterProperties>;
