import fs from 'node:fs';
import { realPath } from '../artifacts/files/paths.ts';
import { Refusal } from '../errors.ts';
import { publishFile } from '../storage/publish-file.ts';
import { noJobs } from './checks.ts';
import { definitionsOf, isJobMarkup, jobsAt } from './layout.ts';
import type { Library, Shelved } from './library.ts';
import { missingArtifacts } from './missing.ts';
import { writeSkeletons } from './skeletons.ts';
import { sourceAt } from './staging.ts';

export type Skeleton = ReturnType<typeof writeSkeletons>[number];

/** Writes a skeleton for each missing artifact of a package in the library. */
export function addSkeletons(library: Library, name: string): Promise<Skeleton[]> {
  return library.change(async () => {
    const owner = library.package(name);
    const skeletons = writeSkeletons(owner.missingArtifacts());
    if (skeletons.length > 0 && !owner.entry.linked) {
      owner.entry.edited = true;
      owner.save();
    }
    return skeletons;
  });
}

/** The same for a job file or folder where it lies. */
export function addSkeletonsAt(path: string): Skeleton[] {
  const { source, kind } = sourceAt(path);
  if (kind === 'archive') {
    throw new Refusal('not-imported', 'Import this archive first, then name its package.', { place: { file: path } });
  }
  const jobs = jobsAt(source);
  if (jobs.length === 0) throw noJobs(path);
  const [broken] = jobs.flatMap(({ definition, problems }) => (definition ? [] : problems));
  if (broken) throw new Refusal(broken.code, broken.message, { place: broken });
  return writeSkeletons(missingArtifacts(definitionsOf(jobs)));
}

/** The editor's text is saved as UTF-8, so its declaration must not name another encoding. */
function asUtf8(text: string): string {
  return text.replace(/^(\s*<\?xml[^>]*?encoding\s*=\s*["'])(?!utf-8["'])[^"']*/i, '$1UTF-8');
}

/** Replaces a job's XML. The change is the user's own, so a package that could run before still can. */
export function saveSource(library: Library, name: string, text: string): Promise<Shelved> {
  return library.change(async () => {
    const { owner, job } = library.job(name);
    // The file would drop out of the package, and nothing could open it again.
    if (!isJobMarkup(text)) throw new Refusal('not-a-job', 'A job starts with <job> or <beans>. Nothing was saved.');
    const { trusted } = owner.judge();
    await publishFile(realPath(job.file), (draft) => fs.promises.writeFile(draft, asUtf8(text)));
    owner.entry.edited ||= !owner.entry.linked;
    if (trusted) await owner.trust();
    else owner.save();
    const saved = library.package(owner.name);
    const inFile = saved.jobs.filter(({ file }) => file === job.file);
    return { owner: saved, job: inFile.find(({ id }) => id === job.id) ?? inFile[0] };
  });
}
