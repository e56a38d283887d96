import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { isFolder } from '../../engine/artifacts/files/paths.ts';
import { type Validation, validateFile } from '../../engine/definition/validate.ts';
import { noJobs, problemFrom, validateArchive, validateFolder } from '../../engine/library/checks.ts';
import { looksLikeJob } from '../../engine/library/layout.ts';
import { isArchive } from '../../engine/library/staging.ts';

/** The folder as a package, and then whatever other jobs lie below it. */
async function validateTree(folder: string): Promise<Validation[]> {
  const validations = validateFolder(folder);
  const seen = new Set(validations.map(({ file }) => file));
  const names = await glob('**/*.xml', { cwd: folder, ignore: '**/node_modules', caseSensitiveMatch: false });
  for (const file of names.sort().map((name) => join(folder, name))) {
    if (!seen.has(file) && looksLikeJob(file)) validations.push(validateFile(file));
  }
  return validations.length > 0 ? validations : [{ file: folder, jobs: [], problems: [problemFrom(noJobs(folder))] }];
}

/** A job file, a folder or an archive. */
export async function validatePath(path: string): Promise<Validation[]> {
  if (isFolder(path)) return validateTree(path);
  return isArchive(path) ? validateArchive(path) : [validateFile(path)];
}
