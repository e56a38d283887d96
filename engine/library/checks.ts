import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { realPath } from '../artifacts/files/paths.ts';
import type { Problem } from '../definition/definition.ts';
import { checkJob, type Validation, validateFile } from '../definition/validate.ts';
import { located, Refusal, StepwellError } from '../errors.ts';
import { pathWithin } from './contents.ts';
import { jobsAt, type PackageJob } from './layout.ts';
import { findManifest } from './manifest.ts';
import { shown, shownProblem, stage, type Staged } from './staging.ts';

const SHOWN_PROBLEMS = 20;

/** What a sound package from the Java world may well have, and can be put right once it is in the library. */
const MENDABLE = ['missing-artifact', 'unsupported'];

export function problemFrom(error: unknown): Problem {
  if (!(error instanceof StepwellError)) throw error;
  const { code, message, place } = error;
  return { severity: 'error', code, line: place.line ?? 1, message, file: place.file };
}

function manifestProblems(folders: readonly string[]): Problem[] {
  try {
    findManifest(folders);
    return [];
  } catch (error) {
    return [problemFrom(error)];
  }
}

/** All that is wrong with a job of a package, its `stepwell.json` included. */
export function problemsOf({ definition, problems }: PackageJob): Problem[] {
  if (!definition) return problems;
  return [...problems, ...checkJob(definition, null), ...manifestProblems(definition.home.folders)];
}

export function noJobs(file: string): Refusal {
  const message = 'There is no job here. A package holds job XML at its root, or in META-INF/batch-jobs.';
  return new Refusal('no-jobs', message, { place: { file } });
}

function outsideImports({ file, definition }: PackageJob, root: string): Problem[] {
  return Object.keys(definition?.sources ?? {})
    .filter((source) => isAbsolute(pathWithin(root, source)))
    .map((source) => {
      const message = `It imports ${source}, which is outside the package. Move that file into the package.`;
      return { severity: 'error', code: 'unsafe-package', line: 1, message, file };
    });
}

/** Gives the jobs, or refuses a package with anything wrong that is not mendable. */
export function soundJobs(staged: Staged): PackageJob[] {
  const jobs = jobsAt(staged.root);
  if (jobs.length === 0) throw noJobs(staged.shownAs);
  const errors = [
    ...jobs.flatMap((job) => [...outsideImports(job, staged.root), ...problemsOf(job)]),
    ...manifestProblems([staged.root]),
  ].filter(({ severity, code }) => severity === 'error' && !MENDABLE.includes(code));
  if (errors.length === 0) return jobs;
  const lines = [
    ...new Set(
      errors.map((error) =>
        shown(located(error.message, error.code === 'bad-manifest' ? { file: error.file } : error), staged),
      ),
    ),
  ];
  const more = lines.length > SHOWN_PROBLEMS ? ['"stepwell validate" lists the rest.'] : [];
  throw new Refusal(errors[0].code, [...lines.slice(0, SHOWN_PROBLEMS), ...more, 'Nothing was imported.'].join('\n'));
}

/** A validation for each job file of a package's folder, and one for a `stepwell.json` that is bad. */
export function validateFolder(folder: string): Validation[] {
  const manifests = manifestProblems([folder]).map((problem) => ({
    file: problem.file!,
    jobs: [],
    problems: [problem],
  }));
  return [...[...new Set(jobsAt(folder).map(({ file }) => file))].map((file) => validateFile(file)), ...manifests];
}

/** Needs no workspace. An archive that cannot be unpacked gives one validation, which says why. */
export async function validateArchive(archive: string): Promise<Validation[]> {
  const folder = realPath(fs.mkdtempSync(join(tmpdir(), 'stepwell-')));
  try {
    const staged = await stage(archive, folder);
    if (jobsAt(staged.root).length === 0) throw noJobs(archive);
    return validateFolder(staged.root).map(({ file, jobs, problems }) => ({
      file: shown(file, staged),
      jobs,
      problems: problems.map((problem) => shownProblem(problem, staged)),
    }));
  } catch (error) {
    return [{ file: archive, jobs: [], problems: [problemFrom(error)] }];
  } finally {
    await fs.promises.rm(folder, { recursive: true, force: true });
  }
}
