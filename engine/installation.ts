import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const root = dirname(createRequire(import.meta.url).resolve('stepwell/package.json'));

/** A file that ships with Stepwell, such as `dist/runner.js`, from the source tree and the bundles alike. */
export function installedFile(...parts: string[]): string {
  return join(root, ...parts);
}
