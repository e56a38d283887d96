import { declare, type SettingsOf } from '../../declaration.ts';
import { textReaderProperties, textWriterProperties } from '../../files/properties.ts';
import { compilePattern } from './pattern.ts';
import { checkedBy, lineEndProperty, lineFilterProperties } from './properties.ts';
import { parsePrintf, parseTemplate } from './template.ts';

const reading = {
  ...textReaderProperties,
  pattern: {
    type: 'text',
    check: checkedBy(compilePattern),
    description: 'A regular expression with a named group for each column, such as `^(?<level>\\w+) (?<message>.*)`.',
  },
  preset: {
    type: 'choice',
    choices: ['common', 'combined'],
    description:
      'A web log format of Apache and nginx, in place of `pattern`. `common` gives host, identity, user, time, method, ' +
      'path, protocol, status and bytes; `combined` adds referrer and agent.',
  },
  unmatched: {
    type: 'choice',
    choices: ['reject', 'skip', 'append'],
    default: 'reject',
    description:
      'A line that does not match is rejected, passed over and counted, or appended to the last column of the row ' +
      'above, as for a stack trace.',
  },
  keepBlankLines: { type: 'boolean', default: false, description: 'Reads a blank line like any other.' },
  ...lineFilterProperties,
} as const;

const writing = {
  ...textWriterProperties,
  template: {
    type: 'text',
    check: checkedBy(parseTemplate),
    description: 'The line, with columns in braces, such as `{name} owes {amount:%.2f}`. Double a brace to print it.',
  },
  format: {
    type: 'text',
    check: checkedBy(parsePrintf),
    description: 'The line as a Java format string, such as `%-9s%8.2f`, in place of `template`.',
  },
  columns: {
    type: 'text',
    description: 'The columns that `format` takes, separated by commas. By default all, in order.',
  },
  headerText: { type: 'text', description: 'A line to write first.' },
  footerText: { type: 'text', description: 'A line to write last.' },
  ...lineEndProperty,
} as const;

export type LineReaderSettings = SettingsOf<typeof reading>;
export type LineWriterSettings = SettingsOf<typeof writing>;

export const lineReader = declare({
  name: 'lineReader',
  role: 'reader',
  description:
    'Reads text a line at a time, and splits each line by a regular expression. With no pattern, the one column is `line`.',
  properties: reading,
  create: async (settings, context) => (await import('./reader.ts')).createReader(settings, context),
});

export const lineWriter = declare({
  name: 'lineWriter',
  role: 'writer',
  description: 'Writes one line of text for each row. With no template or format, a row must have one column.',
  properties: writing,
  create: async (settings, context) => (await import('./writer.ts')).createWriter(settings, context),
});
