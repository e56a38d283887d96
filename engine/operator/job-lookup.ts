import fs from 'node:fs';
import { resolve } from 'node:path';
import { isFile } from '../artifacts/files/paths.ts';
import type { JobDefinition, Problem } from '../definition/definition.ts';
import { loadDefinitions } from '../definition/load.ts';
import { located, Refusal, StepwellError } from '../errors.ts';
import type { Library, LibraryJob } from '../library/library.ts';
import type { ExecutionRecord } from '../repository/records.ts';
import { didYouMean } from '../suggestion.ts';
import { readDefinition } from './stored-definitions.ts';
import type { Workspace } from './workspace.ts';

export interface FoundJob {
  definition: JobDefinition;
  /** With the identifying parameters, this makes an instance. */
  key: string;
  /** Finds it again from any folder. */
  reference: string;
  /** The job is gone, and this is the copy that its last attempt ran. */
  stored?: true;
}

const FILE_KEY = 'file:';

export function assertValid(problems: Problem[]): void {
  const errors = problems.filter(({ severity }) => severity === 'error');
  if (errors.length === 0) return;
  throw new StepwellError('invalid-job', errors.map((problem) => located(problem.message, problem)).join('\n'));
}

function definitionsIn(file: string, sources?: Record<string, string>): JobDefinition[] {
  const { definitions, problems } = loadDefinitions(file, sources);
  assertValid(problems);
  return definitions;
}

function pick(definitions: JobDefinition[], file: string, name: string | undefined): JobDefinition {
  const names = definitions.map((definition) => definition.name);
  const place = { file };
  const outer = definitions.filter(({ inner }) => !inner);
  if (name === undefined && outer.length === 1) return outer[0];
  if (name === undefined && names.length > 1) {
    const message = `This file holds several jobs: ${names.join(', ')}. Pick one, as in ${file}#${names[0]}.`;
    throw new Refusal('ambiguous-job', message, { place });
  }
  const found = definitions.find((definition) => name === undefined || definition.name === name);
  if (found) return found;
  if (names.length === 0) throw new Refusal('no-such-job', 'This file holds no job.', { place });
  const hint = didYouMean(name ?? '', names) || ` It holds ${names.join(', ')}.`;
  throw new Refusal('no-such-job', `This file has no job "${name}".${hint}`, { place });
}

function fromFile(definitions: JobDefinition[], definition: JobDefinition): FoundJob {
  const named = `${definition.file}#${definition.name}`;
  return { definition, key: FILE_KEY + named, reference: definitions.length > 1 ? named : definition.file };
}

function fromLibrary({ key, name, file, jobName, trusted }: LibraryJob): FoundJob {
  if (!trusted) {
    const message = `"${name}" is not trusted yet, so none of it may run. Review it, then trust it (stepwell trust ${name}).`;
    throw new Refusal('untrusted', message);
  }
  return { definition: pick(definitionsIn(file), file, jobName), key, reference: name };
}

/** By `file.xml`, `file.xml#name`, or a name in the library. */
export function findJob(job: string, workingFolder: string, library: Library): FoundJob {
  const [, path = job, name] = isFile(resolve(workingFolder, job)) ? [] : (/^(.+)#([^#]+)$/s.exec(job) ?? []);
  const file = resolve(workingFolder, path);
  // A data file that happens to bear a library job's name must not hide the job.
  const shelved = isFile(file) && /[./\\]/.test(path) ? undefined : library.find(job);
  if (shelved) return fromLibrary(shelved);
  if (isFile(file)) {
    const definitions = definitionsIn(file);
    return fromFile(definitions, pick(definitions, file, name));
  }
  if (fs.existsSync(file)) {
    throw new Refusal('no-such-job', 'This is a folder. Name a job file in it, or import it.', { place: { file } });
  }
  if (/\.xml$/i.test(path)) {
    throw new Refusal('no-such-job', 'There is no such job file. Check the path.', { place: { file } });
  }
  const known = library.packages().flatMap(({ jobs }) => jobs.map(({ id }) => id));
  const near = isFile(`${file}.xml`) ? ` Did you mean "${job}.xml"?` : didYouMean(job, known);
  const hint = near || ' "stepwell jobs" lists the library.';
  throw new Refusal('no-such-job', `There is no job file "${job}", and no such job in the library.${hint}`);
}

/** The definition that an execution ran. */
export function definitionAsRun(record: ExecutionRecord, workspace: Workspace): JobDefinition {
  const { file, name, sources } = readDefinition(workspace, record.definition);
  return pick(definitionsIn(file, sources), file, name);
}

/** An execution's job as it is now, so that it can be fixed, or as it was if it is gone. */
export function findJobAgain(record: ExecutionRecord, library: Library, workspace: Workspace): FoundJob {
  const { jobKey: key, jobName } = record.instance;
  if (key.startsWith(FILE_KEY)) {
    const file = key.slice(FILE_KEY.length, -`#${jobName}`.length);
    const definitions = isFile(file) ? definitionsIn(file) : [];
    const definition = definitions.find(({ name }) => name === jobName);
    if (definition) return { ...fromFile(definitions, definition), key };
  } else {
    const shelved = library.find(record.job);
    if (shelved?.key === key) return fromLibrary(shelved);
  }
  return { definition: definitionAsRun(record, workspace), key, reference: record.job, stored: true };
}
