import { spawn } from 'node:child_process';
import { Option } from 'commander';
import { countOption } from '../arguments.ts';
import type { Command } from '../command.ts';
import { onInterrupt } from '../session.ts';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

function openBrowser(address: string): void {
  const [program, ...args] = OPENERS[process.platform] ?? ['xdg-open'];
  // Where there is no browser to open, the printed address still serves.
  spawn(program, [...args, address], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

export const ui: Command<{ port?: number; open: boolean }> = {
  usage: 'ui',
  summary: 'Serve the workstation to a browser on this computer',
  options: [
    countOption('--port <n>', 'the port on 127.0.0.1 (default: any free one)', 65_535),
    new Option('--no-open', 'print the address without opening a browser'),
  ],
  async run(session, _, { port = 0, open }) {
    const connection = await session.connect({ keepSpare: true });
    const { createAppHandler } = await import('../../server/app-handler.ts');
    const { serveOnLoopback } = await import('../../server/loopback.ts');
    const { address, invitation, close } = await serveOnLoopback(createAppHandler(connection), port);
    let release = (): void => {};
    const interrupted = new Promise((resolve) => (release = onInterrupt(resolve)));
    await session.write(`${session.json ? JSON.stringify({ address }) : address}\n`);
    if (process.stderr.isTTY) session.tell('Stepwell is open at this address. Ctrl-C closes it.');
    if (open) openBrowser(invitation);
    await interrupted;
    release();
    close();
  },
};
