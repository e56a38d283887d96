import { type Declaration, declare } from '../declaration.ts';
import { readerProperties } from '../files/properties.ts';

const atLeastOne = (value: string): string | undefined => (Number(value) < 1 ? 'Give 1 or more.' : undefined);

const threads = {
  type: 'integer',
  check: atLeastOne,
  description: 'The most partitions that run at once. By default one for each core.',
} as const;

const fileRanges = declare({
  name: 'fileRanges',
  role: 'mapper',
  description:
    "Shares the input of the step's reader among the cores: a big file by ranges, a pattern by runs of files.",
  properties: {
    partitions: {
      type: 'integer',
      check: atLeastOne,
      description: 'The most parts to make. By default one for each thread, of at least 1 MB each.',
    },
    threads,
  },
  create: async (settings, context) => (await import('./file-ranges.ts')).fileRanges(settings, context),
});

const eachFile = declare({
  name: 'eachFile',
  role: 'mapper',
  description:
    'Makes a partition of each file. Its `partitionPlan` has `file` (the path), `name` (with no extension), ' +
    '`fileName`, `folder` and `index`.',
  properties: {
    path: {
      type: 'input',
      description: "The files, as a pattern such as `in/*.csv`. By default the `path` of the step's reader.",
    },
    expectFiles: readerProperties.expectFiles,
    leftovers: readerProperties.leftovers,
    threads,
  },
  create: async (settings, context) => (await import('./each-file.ts')).eachFile(settings, context),
});

export const mappers: Declaration[] = [fileRanges, eachFile];
