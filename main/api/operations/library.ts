import { resolve } from 'node:path';
import * as z from 'zod/mini';
import type { Library } from '../../../engine/library/library.ts';
import type { RecentRuns } from '../../../engine/library/summaries.ts';
import type {
  JobDetails,
  JobSummary,
  PackageView,
  Preset,
  Problem,
  Sample,
  Skeleton,
} from '../../../engine/library/views.ts';
import { findJob } from '../../../engine/operator/job-lookup.ts';
import { type HostContext, operation } from '../operation.ts';

type Tools = typeof import('../../../engine/library/tools.ts');

interface Shelf {
  tools: Tools;
  shelf: Library;
  recent: RecentRuns;
}

async function open({ operator }: HostContext): Promise<Shelf> {
  const tools = await import('../../../engine/library/tools.ts');
  const recent: RecentRuns = (jobKey, limit) => operator.history.search({ jobKey, limit }).executions;
  return { tools, shelf: operator.library, recent };
}

/** Makes a change, then tells every open window. */
async function change<Result>(context: HostContext, make: (opened: Shelf) => Result): Promise<Awaited<Result>> {
  const result = await make(await open(context));
  context.operator.announce({ type: 'changed', subject: 'library' });
  return result;
}

const name = z.string();
const flag = z.optional(z.boolean());
const replace = z._default(z.enum(['never', 'unedited', 'always']), 'unedited');
const values = z._default(z.record(z.string(), z.string()), {});

/** Wherever a package is meant, `name` may also be that of one of its jobs. */
export const library = {
  /** Broken jobs too, with their problems. */
  jobs: operation(z.object({}), async (_, context): Promise<JobSummary[]> => {
    const { tools, shelf, recent } = await open(context);
    return tools.listJobs(shelf, recent);
  }),
  /** Takes whatever `launch` takes as a job. */
  job: operation(z.object({ name }), async ({ name }, context): Promise<JobDetails> => {
    const { tools, shelf, recent } = await open(context);
    const folder = context.caller.workingFolder;
    if (!/\.xml(#|$)/i.test(name)) return tools.jobDetails(shelf, shelf.job(name), recent);
    return tools.fileJobDetails(findJob(name, folder, shelf), recent);
  }),
  /**
   * `link` lists a folder or job file where it lies. If the result is not `trusted`, show its `capabilities`.
   * To ask before replacing a package, give `replace: 'never'` and look out for `package-exists`.
   */
  importPackage: operation(
    z.object({ source: z.string(), name: z.optional(name), link: flag, trust: flag, replace }),
    ({ source, link, ...options }, context): Promise<PackageView> =>
      change(context, async ({ tools, shelf }) => {
        const add = link ? tools.linkPackage : tools.importPackage;
        return tools.packageView(await add(shelf, resolve(context.caller.workingFolder, source), options));
      }),
  ),
  package: operation(z.object({ name }), async ({ name }, context): Promise<PackageView> => {
    const { tools, shelf } = await open(context);
    return tools.packageView(shelf.package(name));
  }),
  /** Give the `version` that the user was shown, so that one imported meanwhile is not trusted unseen. */
  trustPackage: operation(
    z.object({ name, version: z.optional(z.int()), revoke: flag }),
    ({ name, ...options }, context): Promise<PackageView> =>
      change(context, async ({ tools, shelf }) => tools.packageView(await tools.trustPackage(shelf, name, options))),
  ),
  exportPackage: operation(
    z.object({ name, file: z.optional(z.string()) }),
    async ({ name, file }, context): Promise<{ name: string; file: string }> => {
      const { tools, shelf } = await open(context);
      const owner = shelf.package(name);
      const target = resolve(context.caller.workingFolder, file ?? `${owner.name}.zip`);
      await tools.exportPackage(shelf, owner, target);
      return { name: owner.name, file: target };
    },
  ),
  /** Its runs stay in the history. Refused while one is going, and without `force` if the package was `edited`. */
  removePackage: operation(
    z.object({ name, force: flag }),
    ({ name, force }, context): Promise<{ name: string; jobs: string[] }> =>
      change(context, async ({ tools, shelf }) => {
        const owner = shelf.package(name);
        const jobs = owner.jobs.map(({ id }) => id);
        await tools.removePackage(shelf, owner, { force, running: context.operator.history.running() });
        return { name: owner.name, jobs };
      }),
  ),
  writeSkeletons: operation(z.object({ name }), ({ name }, context): Promise<Skeleton[]> =>
    change(context, ({ tools, shelf }) => tools.addSkeletons(shelf, name)),
  ),
  /** The problems that the job would have with this XML. */
  checkSource: operation(
    z.object({ name, source: z.string() }),
    async ({ name, source }, context): Promise<Problem[]> => {
      const { tools, shelf } = await open(context);
      const { file } = shelf.job(name).job;
      return tools.validateFile(file, { [file]: source }).problems;
    },
  ),
  /** The job's `name` changes with its id. */
  saveSource: operation(z.object({ name, source: z.string() }), ({ name, source }, context): Promise<JobDetails> =>
    change(context, async ({ tools, shelf, recent }) =>
      tools.jobDetails(shelf, await tools.saveSource(shelf, name, source), recent),
    ),
  ),
  samples: operation(z.object({}), async (_, context): Promise<Sample[]> => {
    const { tools, shelf } = await open(context);
    return tools.samples(shelf);
  }),
  /** Gives the sample's job, which runs with no values at all. One that is installed already is left as it is. */
  installSample: operation(z.object({ name }), ({ name }, context): Promise<JobDetails> =>
    change(context, async ({ tools, shelf, recent }) => {
      const owner = await tools.installSample(shelf, name);
      return tools.jobDetails(shelf, { owner, job: owner.jobs[0] }, recent);
    }),
  ),
  preset: operation(z.object({ job: name, name }), async ({ job, name }, context): Promise<Preset> => {
    const { tools, shelf } = await open(context);
    return tools.findPreset(shelf.job(job), name);
  }),
  /** `secrets` names the values that were left out. */
  savePreset: operation(
    z.object({ job: name, name: name.check(z.maxLength(200)), parameters: values, overrides: values }),
    ({ job, ...preset }, context): Promise<{ preset: Preset; secrets: string[] }> =>
      change(context, ({ tools, shelf }) => tools.savePreset(shelf.job(job), preset, context.caller.workingFolder)),
  ),
  deletePreset: operation(z.object({ job: name, name }), ({ job, name }, context): Promise<void> =>
    change(context, ({ tools, shelf }) => tools.deletePreset(shelf.job(job), name)),
  ),
};
