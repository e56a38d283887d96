import { vi } from 'vitest';
import { runProgram } from '../../main/cli/program.ts';
import { sandbox } from './sandbox.ts';

// Each command listens to these anew, as it expects a process of its own.
for (const stream of [process.stdout, process.stderr]) stream.setMaxListeners(0);

/**
 * A sandbox whose `json` commands run in this process, one at a time, for tests that are about the job and not the
 * command. Runners are still processes of their own, as is all that `start` begins.
 */
export function commandsHere(files = {}) {
  const box = sandbox(files);
  async function json(...args) {
    let stdout = '';
    const before = process.cwd();
    const printing = vi.spyOn(process.stdout, 'write').mockImplementation((text, done) => {
      stdout += text;
      done?.();
      return true;
    });
    process.chdir(box.folder);
    try {
      const code = await runProgram([...args, '--json', '--workspace', box.workspace]);
      return { code, body: JSON.parse(stdout) };
    } finally {
      process.chdir(before);
      printing.mockRestore();
    }
  }
  return { ...box, json };
}
