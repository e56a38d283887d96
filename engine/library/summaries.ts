import fs from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { jobProperties } from '../definition/outline.ts';
import { readXml } from '../definition/source-text.ts';
import { explainFileError, StepwellError } from '../errors.ts';
import type { FoundJob } from '../operator/job-lookup.ts';
import type { ExecutionView } from '../operator/views.ts';
import { sumOf } from '../runtime/executions.ts';
import { problemFrom, problemsOf } from './checks.ts';
import type { PackageJob } from './layout.ts';
import { keyOf, type Library, qualifiedName, type Shelved } from './library.ts';
import type { Package } from './package.ts';
import { descriptionOf, parametersOf } from './parameters.ts';
import { presetsOf } from './presets.ts';
import type { JobDetails, JobSummary, Outcome, PackageView, Problem } from './views.ts';

/** A job's latest executions, newest first. */
export type RecentRuns = (jobKey: string, limit: number) => ExecutionView[];

const RECENT = 10;

/** What went wrong is among the job's problems, and the rest of the job is still worth showing. */
function unlessBroken<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof StepwellError) return undefined;
    throw error;
  }
}

function outcomeOf({
  executionId,
  status,
  exitStatus,
  interrupted,
  createTime,
  endTime,
  steps,
}: ExecutionView): Outcome {
  return { executionId, status, exitStatus, interrupted, createTime, endTime, rejected: sumOf(steps).account.rejected };
}

function factsOf(
  job: PackageJob,
  runs: ExecutionView[],
): Pick<JobSummary, 'jobName' | 'file' | 'dialect' | 'description' | 'problems' | 'recent'> {
  const { definition } = job;
  return {
    jobName: definition?.name ?? job.id,
    file: job.file,
    dialect: definition?.dialect ?? null,
    description: (definition && unlessBroken(() => descriptionOf(definition))) ?? null,
    problems: problemsOf(job),
    recent: runs.map(outcomeOf),
  };
}

function summaryOf(shelved: Shelved, runs: ExecutionView[], { trusted = false, shared = false }): JobSummary {
  const { owner, job } = shelved;
  return {
    name: qualifiedName(shelved),
    shortName: shared ? qualifiedName(shelved) : job.id,
    key: keyOf(shelved),
    package: owner.name,
    version: owner.entry.version,
    linked: owner.entry.linked,
    trusted,
    ...factsOf(job, runs),
  };
}

function sharedIds(packages: Package[]): Set<string> {
  const seen = new Set<string>();
  const ids = packages.flatMap((owner) => owner.jobs.map(({ id }) => id));
  return new Set(ids.filter((id) => seen.has(id) || !seen.add(id)));
}

/** One package whose folder was tampered with must not hide the others. */
function standingOf(owner: Package): { trusted: boolean; trouble: Problem[] } {
  try {
    return { trusted: owner.judge().trusted, trouble: [] };
  } catch (error) {
    return { trusted: false, trouble: [problemFrom(explainFileError(error))] };
  }
}

/** Every job, broken ones too, by package. */
export async function listJobs(library: Library, recentRuns: RecentRuns): Promise<JobSummary[]> {
  const packages = library.packages();
  const shared = sharedIds(packages);
  const summaries: JobSummary[] = [];
  for (const owner of packages) {
    const { trusted, trouble } = standingOf(owner);
    for (const job of owner.jobs) {
      const runs = recentRuns(keyOf({ owner, job }), RECENT);
      const summary = summaryOf({ owner, job }, runs, { trusted, shared: shared.has(job.id) });
      summaries.push({ ...summary, problems: [...trouble, ...summary.problems] });
      await breathe();
    }
  }
  return summaries;
}

export function packageView(owner: Package): PackageView {
  const { name, version, linked, source, importTime, edited } = owner.entry;
  return {
    name,
    version,
    linked,
    source,
    location: owner.location,
    importTime,
    edited,
    jobs: owner.jobs.map((job) => ({
      name: qualifiedName({ owner, job }),
      jobName: job.definition?.name ?? job.id,
      problems: problemsOf(job),
    })),
    ...owner.judge(),
    missingArtifacts: owner.missingArtifacts(),
  };
}

function formOf(
  { definition, file }: PackageJob,
  [last]: ExecutionView[],
): Pick<JobDetails, 'parameters' | 'properties' | 'source' | 'lastValues'> {
  return {
    parameters: (definition && unlessBroken(() => parametersOf(definition))) ?? [],
    properties: definition ? jobProperties(definition) : [],
    source: (fs.existsSync(file) && unlessBroken(() => readXml(file))) || '',
    lastValues: last ? { parameters: last.parameters, overrides: last.overrides } : null,
  };
}

export function jobDetails(library: Library, shelved: Shelved, recentRuns: RecentRuns): JobDetails {
  const view = packageView(shelved.owner);
  const runs = recentRuns(keyOf(shelved), RECENT);
  const shared = sharedIds(library.packages()).has(shelved.job.id);
  return {
    ...summaryOf(shelved, runs, { trusted: view.trusted, shared }),
    ...formOf(shelved.job, runs),
    package: view,
    presets: presetsOf(shelved),
  };
}

/** The same for a job file outside the library, so that the launcher can repeat a run made from the command line. */
export function fileJobDetails({ reference: name, key, definition }: FoundJob, recentRuns: RecentRuns): JobDetails {
  const job = { id: definition.name, file: definition.file, definition, problems: [] };
  const runs = recentRuns(key, RECENT);
  const identity = { name, shortName: job.id, key, package: null, version: 0, linked: true, trusted: true };
  return { ...identity, ...factsOf(job, runs), ...formOf(job, runs), presets: [] };
}
