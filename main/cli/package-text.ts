import type { PackageView, Problem } from '../../engine/library/views.ts';
import { counted } from '../../engine/wording.ts';
import type { Session } from './session.ts';

const SHOWN_EXAMPLES = 6;

function some(examples: string[]): string {
  const more = examples.length - SHOWN_EXAMPLES;
  return examples.slice(0, SHOWN_EXAMPLES).join(', ').replaceAll('\n', ' ') + (more > 0 ? ` and ${more} more` : '');
}

export function capabilityLines({ capabilities }: PackageView): string[] {
  if (capabilities.length === 0) return ['It only reads files and writes those that you name, so it needs no trust.'];
  const lines = capabilities.map(({ description, examples }) =>
    examples.length > 0 ? `  - ${description}: ${some(examples)}` : `  - ${description}`,
  );
  return ['This package can:', ...lines];
}

function missingLines({ name, missingArtifacts }: PackageView, session: Session): string[] {
  if (missingArtifacts.length === 0) return [];
  return [
    `It lacks ${counted(missingArtifacts.length, 'artifact')}:`,
    ...missingArtifacts.map(({ ref, roles, javaClass }) => {
      const java = javaClass === ref ? ', only a Java class' : `, only the Java class ${javaClass}`;
      return `  - ${ref} (${roles.join(', ')}${javaClass ? java : ''})`;
    }),
    `To get TypeScript skeletons to fill in: ${session.commandLine(`skeletons ${name}`)}`,
  ];
}

/** What was added, what it can do, and the next command. */
export function importText(view: PackageView, session: Session): string {
  const { name, version, linked, jobs, trusted, changes } = view;
  const what = linked ? `Linked ${name} at ${view.location}` : `Imported ${name}, version ${version}`;
  const errorsOf = (job: (typeof jobs)[number]): Problem[] =>
    job.problems.filter(({ severity }) => severity === 'error');
  const broken = jobs.filter((job) => errorsOf(job).some(({ code }) => code !== 'missing-artifact'));
  const sound = jobs.find((job) => errorsOf(job).length === 0);
  const ready = sound ? [`To run it: ${session.commandLine(`run ${sound.name}`)}`] : [];
  return [
    `${what}, with ${counted(jobs.length, 'job')}: ${jobs.map((job) => job.name.slice(name.length + 1)).join(', ')}.`,
    ...(version > 1 && !linked ? [`It replaces version ${version - 1}.`] : []),
    ...capabilityLines(view),
    ...(changes.length > 0 ? [`Changed since you trusted it: ${some(changes)}`] : []),
    ...missingLines(view, session),
    ...broken.map((job) => `${job.name} cannot run as it is. To see why: ${session.commandLine(`jobs ${job.name}`)}`),
    ...(trusted ? ready : [`Nothing of it runs until you trust it: ${session.commandLine(`trust ${name}`)}`]),
  ].join('\n');
}
