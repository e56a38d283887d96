import { Option } from 'commander';
import { byteSize, counted } from '../../../engine/wording.ts';
import { countOption, timeOption } from '../arguments.ts';
import type { Command } from '../command.ts';

export const backup: Command = {
  usage: 'backup <file>',
  summary: "Write the history to a SQLite file, in Spring Batch's BATCH_* tables",
  async run(session, [file]) {
    const written = await session.call('backup', { file });
    session.print(written, () => `Wrote ${written.file} (${byteSize(written.size)})`);
  },
};

export const prune: Command<{ olderThan?: number; keep?: number; job?: string; dryRun?: boolean }> = {
  usage: 'prune',
  summary: 'Remove old runs with their logs and rejects, sparing those that can be resumed',
  options: [
    timeOption('--older-than <age>', 'those that ended before this age or date: 90d, 1y, 2026-01-31'),
    countOption('--keep <n>', "keep at least each job's newest n instances"),
    new Option('--job <name>', 'only this job'),
    new Option('--dry-run', 'only say how many would go'),
  ],
  examples: ['stepwell prune --older-than 90d --keep 10'],
  async run(session, _, { olderThan: before, ...options }) {
    const result = await session.call('prune', { before, ...options });
    const removed = `${counted(result.instances, 'instance')} with ${counted(result.executions, 'execution')}`;
    const copies =
      result.copies > 0
        ? `, and ${counted(result.copies, 'unused copy', 'unused copies')} of packages or dropped files`
        : '';
    const spared = result.spared > 0 ? ` Spared ${counted(result.spared, 'instance')}, running or resumable.` : '';
    session.print(result, () => `${options.dryRun ? 'Would remove' : 'Removed'} ${removed}${copies}.${spared}`);
  },
};
