import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { JobContext } from 'stepwell';

const SAMPLE_DATA = fileURLToPath(new URL('../data', import.meta.url));

/** The log in the working folder or, if there is none of that name, the one that comes with this sample. */
export function inputFile({ properties }: JobContext): string {
  const sample = join(SAMPLE_DATA, properties.input_file);
  return !fs.existsSync(properties.input_file) && fs.existsSync(sample) ? sample : resolve(properties.input_file);
}

export function outputFile({ properties }: JobContext): string {
  return resolve(properties.output_file);
}

/** Where the output grows until it is complete. Every attempt of an instance gets the same name. */
export function draftFile(job: JobContext): string {
  const output = outputFile(job);
  return join(dirname(output), `.${basename(output)}.${job.instanceId}.draft`);
}
