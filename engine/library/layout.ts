import fs from 'node:fs';
import { join, parse } from 'node:path';
import { isFile, isFolder } from '../artifacts/files/paths.ts';
import type { JobDefinition, Problem } from '../definition/definition.ts';
import { loadDefinitions } from '../definition/load.ts';
import { freeName } from '../wording.ts';

/** The package's root, and where a war, a Spring Boot jar and a Maven project keep what a jar has at its root. */
export const CLASS_ROOTS = ['', 'WEB-INF/classes', 'BOOT-INF/classes', 'src/main/resources'];

const SNIFFED_BYTES = 1 << 20;

/** A job of a package, or a job file that could not be read. */
export interface PackageJob {
  /** Unique in the package: the job's name, or its file's where that is shared or unknown. */
  id: string;
  file: string;
  definition: JobDefinition | null;
  /** Why there is no definition. */
  problems: Problem[];
}

function xmlFilesIn(folder: string, { recursive = false } = {}): string[] {
  if (!isFolder(folder)) return [];
  return fs
    .readdirSync(folder, { recursive, encoding: 'utf8' })
    .filter((name) => /^[^.].*\.xml$/i.test(name))
    .map((name) => join(folder, name))
    .filter(isFile)
    .sort();
}

/** Tells a job, even a malformed one, or a Spring context that may import one, from a `pom.xml` or a data file. */
export function isJobMarkup(text: string): boolean {
  const markup = text.slice(0, SNIFFED_BYTES).replace(/<!--[^]*?(?:-->|$)/g, '');
  const root = /<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?([\w.-]+)/.exec(markup)?.[1];
  return root === 'job' || (root === 'beans' && /<(?:[\w.-]+:)?(?:job|import)[\s>]/.test(markup));
}

export function looksLikeJob(file: string): boolean {
  const descriptor = fs.openSync(file, 'r');
  try {
    const head = Buffer.allocUnsafe(Math.min(SNIFFED_BYTES, fs.fstatSync(descriptor).size));
    // Only ASCII matters here, which UTF-16 pads with zeros.
    return isJobMarkup(head.toString('latin1', 0, fs.readSync(descriptor, head)).replaceAll('\0', ''));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The job files of a package's folder. A file stands for itself. */
export function jobFilesOf(location: string): string[] {
  if (!isFolder(location)) return [location];
  return CLASS_ROOTS.map((root) => join(location, root)).flatMap((root) => [
    ...xmlFilesIn(root).filter(looksLikeJob),
    ...xmlFilesIn(join(root, 'META-INF', 'batch-jobs')),
    ...xmlFilesIn(join(root, 'META-INF', 'spring'), { recursive: true }).filter(looksLikeJob),
  ]);
}

function jobsIn(file: string): PackageJob[] {
  const { definitions, problems } = loadDefinitions(file);
  const unreadable = definitions.length === 0 && problems.some(({ severity }) => severity === 'error');
  if (unreadable) return [{ id: parse(file).name, file, definition: null, problems }];
  return definitions.map((definition) => ({ id: definition.name, file, definition, problems }));
}

/** A Spring job that a context imports is taken with that context, whose beans it may need. */
function withoutImported(jobs: PackageJob[]): PackageJob[] {
  const imported = new Set(
    definitionsOf(jobs).flatMap(({ name, file, sources }) =>
      Object.keys(sources).flatMap((source) => (source === file ? [] : `${source}#${name}`)),
    ),
  );
  return jobs.filter(({ definition }) => !imported.has(`${definition?.file}#${definition?.name}`));
}

export function jobsAt(location: string): PackageJob[] {
  const found = withoutImported(jobFilesOf(location).flatMap(jobsIn));
  const holders = new Map<string, number>();
  for (const { id } of found) holders.set(id, (holders.get(id) ?? 0) + 1);
  const taken = new Set([...holders.keys()].filter((id) => holders.get(id) === 1));
  // Jakarta Batch starts a job by its file's name, so several files of one jar may well share an id.
  for (const job of found.filter(({ id }) => !taken.has(id))) {
    job.id = freeName(parse(job.file).name, (name) => taken.has(name));
    taken.add(job.id);
  }
  return found;
}

export function definitionsOf(jobs: PackageJob[]): JobDefinition[] {
  return jobs.flatMap(({ definition }) => definition ?? []);
}
