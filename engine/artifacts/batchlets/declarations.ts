import type { ArtifactRef } from '../../definition/model.ts';
import { StepwellError } from '../../errors.ts';
import { type Declaration, declare, type PropertyDeclarations, type SettingsOf } from '../declaration.ts';
import { writerFor } from '../formats/by-extension.ts';
import { familyOf } from '../settings.ts';
import { queryProperties } from '../sql/declarations.ts';
import { argumentsProblem } from './argument-list.ts';

const sqlProperties = {
  ...queryProperties,
  path: { type: 'output', required: true, description: 'The file to write. Its extension chooses the format.' },
  writer: { type: 'text', description: 'The built-in that writes the result, where the extension does not tell.' },
  'writer.<property>': { type: 'text', description: 'A property of the writer, such as `writer.sheet`.' },
} as const satisfies PropertyDeclarations;

const filesProperties = {
  action: {
    type: 'choice',
    choices: ['copy', 'move', 'delete', 'zip', 'unzip'],
    required: true,
    description: 'What to do: `copy`, `move`, `delete`, `zip` or `unzip`.',
  },
  from: { type: 'input', required: true, description: 'A file, a folder, or a pattern such as `in/*.csv`.' },
  to: { type: 'output', description: 'The folder, file or archive to make. Every action but `delete` needs it.' },
  existing: {
    type: 'choice',
    choices: ['fail', 'replace', 'keepBoth'],
    default: 'fail',
    description: 'What to do when a different file has the name already. `keepBoth` numbers the new one.',
  },
  optional: { type: 'boolean', default: false, description: 'Lets the step pass when `from` matches nothing.' },
  recursive: { type: 'boolean', default: false, description: 'Lets `delete` remove a folder with all that it holds.' },
} as const satisfies PropertyDeclarations;

const commandProperties = {
  program: { type: 'text', required: true, description: 'The program to run: a path, or a name on the PATH.' },
  arguments: {
    type: 'arguments',
    check: argumentsProblem,
    description: 'Arguments, split at spaces outside quotes. `$name` is a job parameter, which is never split.',
  },
  'argument.<number>': {
    type: 'text',
    description: 'One argument, exactly as given, numbered from 1. These follow those of `arguments`.',
  },
  'environment.<name>': { type: 'text', description: "A variable to add to the program's environment." },
  folder: { type: 'text', description: "The folder to run in. By default the run's working folder." },
  timeout: {
    type: 'text',
    check: (value) => (Number(value) > 0 ? undefined : `"${value}" is not a number of seconds above zero.`),
    description: 'The seconds after which the program is ended and the step fails. By default there is no limit.',
  },
  successCodes: {
    type: 'text',
    default: '0',
    check: (value) => (/^\s*\d+\s*(,\s*\d+\s*)*$/.test(value) ? undefined : 'List exit codes, such as 0,1.'),
    description: 'The exit codes that complete the step. One other than 0 gives an exit status such as `EXIT_1`.',
  },
} as const satisfies PropertyDeclarations;

export type SqlSettings = SettingsOf<typeof sqlProperties>;
export type FilesSettings = SettingsOf<typeof filesProperties>;
export type CommandSettings = SettingsOf<typeof commandProperties>;

function writerOf(settings: SqlSettings): Pick<ArtifactRef, 'ref' | 'properties'> {
  const { path, writer = writerFor(path) } = settings;
  if (!writer.endsWith('Writer'))
    throw new StepwellError('bad-property', `"writer" must name a writer, such as csvWriter.`);
  return { ref: writer, properties: { ...familyOf(settings, 'writer'), path } };
}

export const batchlets: Declaration[] = [
  declare({
    name: 'sql',
    role: 'batchlet',
    description: 'Joins, sorts, groups or dedupes files with a query, and writes the result to a file.',
    properties: sqlProperties,
    writerOf,
    create: async (settings, context) =>
      new (await import('./sql.ts')).SqlBatchlet(settings, writerOf(settings), context),
  }),
  declare({
    name: 'files',
    role: 'batchlet',
    description: 'Copies, moves, deletes, zips or unzips files.',
    properties: filesProperties,
    create: async (settings, context) => new (await import('./files.ts')).FilesBatchlet(settings, context),
  }),
  declare({
    name: 'command',
    role: 'batchlet',
    description: 'Runs a program with a list of arguments, without a shell.',
    properties: commandProperties,
    create: async (settings, context) => new (await import('./command.ts')).CommandBatchlet(settings, context),
  }),
];
