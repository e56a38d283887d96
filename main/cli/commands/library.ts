import { Option } from 'commander';
import type { Skeleton } from '../../../engine/library/views.ts';
import { counted } from '../../../engine/wording.ts';
import type { Command } from '../command.ts';
import { capabilityLines, importText } from '../package-text.ts';
import type { Session } from '../session.ts';
import { table } from '../text.ts';

export const importPackage: Command<{ trust?: boolean; link?: boolean; name?: string; force?: boolean }> = {
  usage: 'import <source>',
  summary: 'Add a zip, jar, war, folder or job file to the library',
  options: [
    new Option('--trust', 'let it run, whatever it holds'),
    new Option('--link', 'use the folder or file where it lies, so that you can go on editing it'),
    new Option('--name <package>', 'what to call the package'),
    new Option('--force', 'replace a package even if it was made or edited in the library'),
  ],
  examples: ['stepwell import month-end.zip', 'stepwell import ./my-jobs --link --trust'],
  async run(session, [source], { force, ...options }) {
    const view = await session.call('importPackage', { source, ...options, replace: force ? 'always' : 'unedited' });
    session.print(view, () => importText(view, session));
  },
};

export const trust: Command<{ revoke?: boolean }> = {
  usage: 'trust <package>',
  summary: 'Let a package run as it now stands',
  options: [new Option('--revoke', 'take the trust back')],
  async run(session, [name], { revoke }) {
    const view = await session.call('trustPackage', { name, revoke });
    const scope = view.linked ? 'with whatever is later put there' : 'until its content changes';
    const verdict = revoke ? `${view.name} is no longer trusted.` : `${view.name} is trusted, ${scope}.`;
    session.print(view, () => [verdict, ...capabilityLines(view)].join('\n'));
  },
};

export const exportPackage: Command<{ out?: string }> = {
  usage: 'export <package> [file]',
  summary: 'Save a package as a zip that another workspace can import',
  options: [new Option('--out <file>', 'the same as [file] (default: <package>.zip)')],
  async run(session, [name, file], { out }) {
    const saved = await session.call('exportPackage', { name, file: out ?? file });
    session.print(saved, () => `Exported ${saved.name} to ${saved.file}`);
  },
};

export const remove: Command<{ force?: boolean }> = {
  usage: 'remove <package>',
  summary: 'Take a package out of the library; its runs stay in the history',
  options: [new Option('--force', 'even if files were written or edited in the library')],
  async run(session, [name], { force }) {
    const removed = await session.call('removePackage', { name, force });
    session.print(removed, () => `Removed ${removed.name}, with ${counted(removed.jobs.length, 'job')}.`);
  },
};

function skeletonText(written: Skeleton[], next: string): string {
  if (written.length === 0) return 'There is no skeleton to write.';
  const files = table(written.map(({ roles, file }) => [`  ${roles.join(', ')}`, file]));
  return `Wrote ${counted(written.length, 'skeleton')}:\n${files}\nEach fails until it is filled in.${next}`;
}

async function skeletonsInLibrary(session: Session, name: string): Promise<void> {
  const written = await session.call('writeSkeletons', { name });
  session.print(written, () => skeletonText(written, ` Then: ${session.commandLine(`trust ${name}`)}`));
}

export const skeletons: Command = {
  usage: 'skeletons <package>',
  summary: 'Write a TypeScript skeleton for each artifact that a package, folder or job file lacks',
  examples: ['stepwell skeletons payroll', 'stepwell skeletons ./my-jobs'],
  async run(session, [name]) {
    if (!/^\.|^[/\\]|^\w:|\.(xml|zip|jar|war|stepwell)$|[/\\]$/i.test(name)) return skeletonsInLibrary(session, name);
    const written = (await import('../../../engine/library/editing.ts')).addSkeletonsAt(name);
    session.print(written, () => skeletonText(written, ''));
  },
};

export const samples: Command = {
  usage: 'samples [name]',
  summary: 'List the sample jobs, or add one to the library',
  examples: ['stepwell samples orders && stepwell run orders'],
  async run(session, [name]) {
    if (name !== undefined) {
      const job = await session.call('installSample', { name });
      const command = session.commandLine(`run ${job.shortName}`);
      return session.print(job, () => `${job.description}\nIt is in the library, with its data. To run it: ${command}`);
    }
    const all = await session.call('samples', {});
    const rows = all.map((sample) => [sample.name, sample.description]);
    session.print(all, () => `${table(rows)}\nTo add one to the library: ${session.commandLine('samples <name>')}`);
  },
};
