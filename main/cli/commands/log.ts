import { setTimeout as sleep } from 'node:timers/promises';
import { Option } from 'commander';
import { isRunning } from '../../../engine/runtime/executions.ts';
import { executionIdOf } from '../arguments.ts';
import type { Command } from '../command.ts';
import type { Session } from '../session.ts';

async function* logLines(session: Session, executionId: number, follow: boolean): AsyncGenerator<string> {
  for (let from = 0; ;) {
    // Asked first, so that a run which ends in between still has its last lines read.
    const waiting = follow && isRunning((await session.call('show', { executionId })).status);
    const { lines, end } = await session.call('log', { executionId, from });
    yield* lines;
    from = end;
    if (lines.length > 0) continue;
    if (!waiting) return;
    await sleep(200);
  }
}

export const log: Command<{ follow?: boolean }> = {
  usage: 'log <execution>',
  summary: "Print an execution's log, with what its artifacts wrote to the console",
  options: [new Option('--follow', 'keep printing until the execution ends')],
  run: (session, [id], { follow = false }) => session.printList(logLines(session, executionIdOf(id), follow)),
};
