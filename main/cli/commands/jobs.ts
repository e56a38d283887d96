import { located } from '../../../engine/errors.ts';
import type { JobDetails, JobSummary, Parameter } from '../../../engine/library/views.ts';
import { localTime } from '../../../engine/wording.ts';
import type { Command } from '../command.ts';
import { capabilityLines } from '../package-text.ts';
import { table } from '../text.ts';

function state({ problems, trusted }: Pick<JobSummary, 'problems' | 'trusted'>): string {
  const errors = problems.filter(({ severity }) => severity === 'error');
  if (errors.some(({ code }) => code !== 'missing-artifact')) return 'broken';
  return errors.length > 0 ? 'lacks artifacts' : trusted ? 'ready' : 'not trusted';
}

function jobRow(job: JobSummary): string[] {
  const [last] = job.recent;
  const lastRun = last ? `${last.interrupted ? 'INTERRUPTED' : last.status} ${localTime(last.createTime)}` : 'never';
  return [job.shortName, job.package, job.linked ? 'linked' : String(job.version), state(job), lastRun];
}

function parameterRow({
  name,
  type,
  choices,
  secret,
  required,
  default: value,
  label,
  description,
}: Parameter): string[] {
  const kind = secret ? 'secret' : (choices?.join('|') ?? type);
  return [`  ${name}`, kind, required && value === undefined ? 'required' : (value ?? ''), description ?? label];
}

function detailsText(job: JobDetails): string {
  const listed = (title: string, rows: string[][]): string[] => (rows.length > 0 ? [`${title}:`, table(rows)] : []);
  return [
    `${job.name}: ${state(job)}`,
    ...(job.description ? [job.description] : []),
    job.file,
    ...listed('Parameters', job.parameters.map(parameterRow)),
    ...listed(
      'Properties, for --set',
      job.properties.map(({ name, value }) => [`  ${name}`, value]),
    ),
    ...(job.presets.length > 0 ? [`Presets: ${job.presets.map(({ name }) => name).join(', ')}`] : []),
    ...(job.package ? capabilityLines(job.package) : []),
    ...job.problems.map((problem) => located(problem.message, problem)),
  ].join('\n');
}

export const jobs: Command = {
  usage: 'jobs [job]',
  summary: "List the library's jobs, or show one with its parameters and what it can do",
  async run(session, [name]) {
    if (name !== undefined) {
      const job = await session.call('job', { name });
      return session.print(job, () => detailsText(job));
    }
    const all = await session.call('jobs', {});
    session.print(all, () =>
      all.length === 0
        ? `The library is empty. Import a package, or try a sample: ${session.commandLine('samples')}`
        : table([['Job', 'Package', 'Version', 'State', 'Last run'], ...all.map(jobRow)]),
    );
  },
};
