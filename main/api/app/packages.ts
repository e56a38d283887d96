import fs from 'node:fs';
import { extname } from 'node:path';
import { jobFilesOf, looksLikeJob } from '../../../engine/library/layout.ts';
import { isArchive } from '../../../engine/library/staging.ts';

/** Tells a job's XML from data in XML, and a folder of jobs from a folder of data. */
export function isPackage(path: string): boolean {
  if (fs.statSync(path).isDirectory()) return jobFilesOf(path).length > 0;
  return isArchive(path) || (extname(path).toLowerCase() === '.xml' && looksLikeJob(path));
}
