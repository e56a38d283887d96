import { dateFormatProblem } from '../../rows/date-patterns.ts';
import { typesProblem } from '../../rows/types.ts';
import type { PropertyDeclarations, SettingsOf } from '../declaration.ts';
import { writerFor } from '../formats/by-extension.ts';

// The properties that all file readers and writers share. A format spreads them into its own declaration.

/** How a message names the property to set, as in `the reader's skipLines`. Captures its owner and its name. */
export const NAMED_PROPERTY = /the (reader|writer|step)'s (?:property )?"?(\w+(?:\.\w+)*)"?/g;

const fromOne = (value: string): string | undefined => (Number(value) < 1 ? 'The first item is number 1.' : undefined);

export const readerProperties = {
  path: {
    type: 'input',
    required: true,
    description: 'The file to read, or a pattern such as `in/*.csv`. A name that ends in `.gz` is unpacked.',
  },
  expectFiles: { type: 'integer', description: 'Fails the step unless `path` matches exactly this many files.' },
  leftovers: {
    type: 'choice',
    choices: ['read', 'ignore'],
    description:
      'What to do when `path` also matches outputs of the job that may be stale or repeat other rows. By default the step fails.',
  },
  types: {
    type: 'text',
    check: typesProblem,
    description: 'The types of columns, such as `amount decimal, day date`.',
  },
  decimalMark: {
    type: 'choice',
    choices: ['.', ','],
    description: 'The decimal mark of numbers. By default the head of each file settles it.',
  },
  dateFormat: {
    type: 'text',
    check: dateFormatProblem,
    description: 'How dates are spelled, such as `dd/MM/yyyy`. By default the head of each file settles it.',
  },
  usualDecimalMark: {
    type: 'choice',
    choices: ['.', ','],
    description: 'The decimal mark of a file whose head does not settle it.',
  },
  usualDateOrder: {
    type: 'choice',
    choices: ['dmy', 'mdy'],
    description: 'Whether the day or the month comes first in a file whose head does not settle it.',
  },
  firstItem: {
    type: 'integer',
    check: fromOne,
    description: 'The first record to read, counted from 1 over all files.',
  },
  lastItem: { type: 'integer', description: 'The last record to read, counted from 1 over all files.' },
  trailer: {
    type: 'text',
    description:
      'The last line of each file, which is checked and passed over, such as `END,{count},{sum(amount)}`. ' +
      '`*` stands for any text; `none` keeps a totals row as an ordinary row.',
  },
} as const satisfies PropertyDeclarations;

export const textReaderProperties = {
  ...readerProperties,
  encoding: {
    type: 'text',
    description: 'The encoding of a file that has no byte order mark, such as `windows-1252`. By default UTF-8.',
  },
} as const satisfies PropertyDeclarations;

export const writerProperties = {
  path: {
    type: 'output',
    required: true,
    description:
      'The file to write. `out/{region}.csv` writes one file for each value of the column `region`. ' +
      'A name that ends in `.gz` is packed.',
  },
} as const satisfies PropertyDeclarations;

export const textWriterProperties = {
  path: {
    ...writerProperties.path,
    check: (value: string) =>
      /\.(xls[xm]|parquet)$/i.test(value)
        ? `It writes text, which would not open under that name. Change the ending, or write with ${writerFor(value)}.`
        : undefined,
  },
  encoding: { type: 'text', description: 'The encoding, such as `windows-1252` or `utf-16`. By default UTF-8.' },
  byteOrderMark: {
    type: 'boolean',
    description: 'Whether a Unicode file starts with a byte order mark. By default only `utf-16` and `utf-32` do.',
  },
} as const satisfies PropertyDeclarations;

export type ReaderSettings = SettingsOf<typeof readerProperties> & { encoding?: string };

export type WriterSettings = SettingsOf<typeof writerProperties> & { encoding?: string; byteOrderMark?: boolean };
