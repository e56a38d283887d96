import os from 'node:os';
import { delimiter, dirname, sep } from 'node:path';
import type { JobDefinition } from './definition.ts';
import type { Properties } from './model.ts';

/** The system properties that are the same for every run of a job on this machine. */
export function fixedPropertiesOf({ file, home }: JobDefinition): Properties {
  return {
    'file.separator': sep,
    'path.separator': delimiter,
    'line.separator': os.EOL,
    'file.encoding': 'UTF-8',
    'os.name': os.type(),
    'os.arch': os.arch(),
    'user.home': os.homedir(),
    'java.io.tmpdir': os.tmpdir(),
    'job.dir': dirname(file),
    'package.dir': home.folders.at(-1) ?? dirname(file),
  };
}

/** In local time, and without a character that any file system refuses. */
function stampsOf(clock: number): Properties {
  const local = new Date(clock).toISOString();
  const date = local.slice(0, 10);
  const time = local.slice(11, 19).replaceAll(':', '');
  const [year, month, day] = date.split('-');
  return { date, time, timestamp: `${date}_${time}`, year, month, day };
}

/** `clock` is when the instance began, so that a resumed run names its outputs as the first attempt did. */
export function systemPropertiesOf(
  definition: JobDefinition,
  { clock, workingFolder }: { clock: number; workingFolder: string },
): Properties {
  return {
    ...fixedPropertiesOf(definition),
    'user.dir': workingFolder,
    'user.name': process.env.USER ?? process.env.USERNAME ?? '',
    ...stampsOf(clock),
  };
}
