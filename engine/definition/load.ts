import { realPath } from '../artifacts/files/paths.ts';
import { StepwellError, explainFileError } from '../errors.ts';
import type { JobDefinition, Problem, XmlElement } from './definition.ts';
import { homeOf } from './home.ts';
import { JSL_NAMESPACES } from './jsl/grammar.ts';
import type { Dialect } from './model.ts';
import { Sources } from './sources.ts';
import { innerJobsIn, isSpring, jobsIn } from './spring/grammar.ts';
import { withImports } from './spring/imports.ts';
import { childOf } from './grammar.ts';
import { parseXml } from './xml.ts';

const MAX_JOBS = 200;

export interface Loaded {
  definitions: JobDefinition[];
  /** Only what kept the file from giving a job. `validateFile` and `checkJob` judge what it says. */
  problems: Problem[];
}

/** The first paragraph of the first text that is not a licence notice. */
function descriptionIn(texts: (string | undefined)[]): string | undefined {
  const found = texts.find((text) => text?.trim() && !/copyright|licen[cs]ed? under|SPDX-/i.test(text));
  const [paragraph] = found?.trim().split(/\n\s*\n/) ?? [];
  return paragraph?.replace(/\s+/g, ' ');
}

function nameOf(job: XmlElement): string {
  const name = job.attributes.id?.trim();
  if (!name) throw new StepwellError('missing-attribute', '<job> needs the attribute "id", which names it.', job);
  return name;
}

function checkJslRoot(root: XmlElement): void {
  if (root.name === 'job' && JSL_NAMESPACES.includes(root.namespace)) return;
  const found = root.namespace ? `<${root.name}> in the namespace "${root.namespace}"` : `<${root.name}>`;
  const message = `This is not a job definition: its root is ${found}. A job starts with <job id="..." xmlns="${JSL_NAMESPACES[0]}">, or with Spring's <beans>.`;
  throw new StepwellError('not-a-job', message, root);
}

function definitionsIn(file: string, sources: Sources): JobDefinition[] {
  const { root: written, leadingComments } = parseXml(sources.xml(file), file);
  if (!isSpring(written)) checkJslRoot(written);
  const home = homeOf(file);
  const definition = (job: XmlElement, root: XmlElement, dialect: Dialect): JobDefinition => ({
    name: nameOf(job),
    dialect,
    file,
    description: descriptionIn([job, root].map((at) => childOf(at, 'description')?.text).concat(leadingComments)),
    home,
    sources: sources.read,
    root,
  });
  if (!isSpring(written)) return [definition(written, written, 'jsl')];

  const root = withImports(written, sources, home);
  const inner = innerJobsIn(root);
  const jobs = jobsIn(root);
  if (jobs.length > MAX_JOBS)
    throw new StepwellError('too-large', `A file and its imports may hold ${MAX_JOBS} jobs at most. Split it.`, root);
  // A job that is only imported belongs to its own file, unless this one runs it or does nothing but gather others.
  const gathers = jobs.every(({ place }) => place.file !== file);
  return jobs
    .filter((job) => gathers || job.place.file === file || inner.has(nameOf(job)))
    .map((job) => ({ ...(inner.has(nameOf(job)) && { inner: true }), ...definition(job, root, 'spring') }));
}

/** Reads the jobs of a file. A file whose text is in `sources` is taken from there instead of the disk. */
export function loadDefinitions(file: string, sources: Record<string, string> = {}): Loaded {
  const path = realPath(file);
  try {
    const definitions = definitionsIn(path, new Sources(sources));
    if (definitions.length > 0) return { definitions, problems: [] };
    const message = 'This file holds no <job> of the Spring Batch namespace. Run the file that imports it.';
    return { definitions, problems: [{ severity: 'warning', code: 'no-job', line: 1, message, file: path }] };
  } catch (thrown) {
    const error = explainFileError(thrown, path);
    if (!(error instanceof StepwellError)) throw error;
    const { code, message, place } = error;
    return {
      definitions: [],
      problems: [{ severity: 'error', code, line: place.line ?? 1, message, file: place.file ?? path }],
    };
  }
}
