import { Option } from 'commander';
import { located } from '../../../engine/errors.ts';
import type { Reject } from '../../../engine/runtime/executions.ts';
import { counted } from '../../../engine/wording.ts';
import { countOption, executionIdOf } from '../arguments.ts';
import type { Command } from '../command.ts';
import type { Session } from '../session.ts';

async function* firstOf<Item>(items: AsyncIterable<Item>, limit: number): AsyncGenerator<Item> {
  let left = limit;
  for await (const item of items) {
    if (left-- === 0) return;
    yield item;
  }
}

function rejectText({ step, file, line, reason, raw }: Reject): string {
  return `${located(reason, { file: file ?? `step "${step}"`, line: line ?? undefined })}\n    ${raw}`;
}

async function saveRejects(
  session: Session,
  executionId: number,
  step: string | undefined,
  out: string | true,
): Promise<void> {
  const saved = await session.call('exportRejects', { executionId, step, file: out === true ? undefined : out });
  const lines = saved.map(({ file, rows }) => `Saved ${counted(rows, 'rejected row')} as ${file}`);
  session.print(saved, () => lines.join('\n') || 'No row was rejected, so nothing was saved.');
}

export const rejects: Command<{ step?: string; limit?: number; offset?: number; out?: string | true }> = {
  usage: 'rejects <execution>',
  summary: 'List the rows that an execution and its other attempts set aside, and why',
  options: [
    new Option('--step <name>', 'only this step'),
    new Option('--out [file]', "save them in the input's own layout, to fix and run again").conflicts([
      'limit',
      'offset',
    ]),
    countOption('--limit <n>', 'at most this many'),
    countOption('--offset <n>', 'pass over this many first'),
  ],
  async run(session, [id], { limit = Infinity, out, ...range }) {
    if (out !== undefined) return saveRejects(session, executionIdOf(id), range.step, out);
    const { instanceId } = await session.call('show', { executionId: executionIdOf(id) });
    // Straight from the files: the API would seek anew for every page of what may be millions.
    const { countRejects, streamRejects } = await import('../../../engine/instance/rejects.ts');
    const folder = (await session.connect()).workspace.instanceFolder(instanceId);
    await session.printList(firstOf(streamRejects(folder, range), limit), rejectText);
    if (!session.json) await session.write(`${counted(countRejects(folder, range.step), 'row')} rejected.\n`);
  },
};
