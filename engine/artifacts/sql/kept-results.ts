import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder, replaceFile } from '../../storage/disk.ts';
import type { BuiltInContext } from '../built-in.ts';

// A query's result and spills lie in its step's scratch folder, and may hold whatever the query was given.

const GIVEN = 'query-parameters';

/** Call before the query runs. It records the parameters that the query binds or has had substituted, by name. */
export function recordParameters(query: string, { job, scratchFolder }: BuiltInContext): void {
  const names = Object.entries(job.parameters)
    .filter(([name, value]) => query.toLowerCase().includes(`$${name.toLowerCase()}`) || query.includes(value))
    .map(([name]) => name);
  if (names.length === 0) return;
  makeFolder(scratchFolder, 0o700);
  replaceFile(join(scratchFolder, GIVEN), JSON.stringify(names));
}

/** Removes the files of the queries that were given any of these parameters. A resume runs them again. */
export function discardQueriesGiven(parameters: readonly string[], scratchRoot: string): void {
  if (parameters.length === 0 || !fs.existsSync(scratchRoot)) return;
  for (const name of fs.readdirSync(scratchRoot, { recursive: true, encoding: 'utf8' })) {
    const record = join(scratchRoot, name);
    if (!name.endsWith(GIVEN) || !fs.existsSync(record)) continue;
    const given: string[] = JSON.parse(fs.readFileSync(record, 'utf8'));
    if (given.some((one) => parameters.includes(one))) fs.rmSync(dirname(record), { recursive: true, force: true });
  }
}
