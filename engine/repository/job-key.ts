import { createHash } from 'node:crypto';
import type { JobParameter } from './records.ts';

/** Spring Batch 6's JOB_KEY: a digest of the identifying parameters, in whatever order they came. */
export function parameterKey(parameters: JobParameter[], salt = ''): string {
  const text = parameters
    .filter(({ identifying }) => identifying)
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map(
      ({ name, value, type }) => `JobParameter{name='${name}', value=${value}, type=class ${type}, identifying=true}`,
    )
    .join('');
  return createHash('md5')
    .update(text + salt)
    .digest('hex');
}
