import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { isListening, newSocketPath, removeSocket } from '../../engine/storage/sockets.ts';

// The host is whoever listens at the socket named in the highest `host.N`. Only when that one is dead may N + 1 be
// claimed, by an exclusive link, and by a process that already listens. The highest claim is never removed.

export interface Seat {
  /** Connections that came before the host was ready. */
  waiting: Socket[];
  server: Server;
  /** Stops listening, which lets the next host in. */
  vacate(): void;
}

export type Outcome = { seat: Seat } | { socket: string };

function claimNumbers(folder: string): number[] {
  return fs.readdirSync(folder).flatMap((name) => (/^host\.\d+$/.test(name) ? [Number(name.slice(5))] : []));
}

function claimFile(folder: string, number: number): string {
  return join(folder, `host.${number}`);
}

/** A copy of a workspace holds the original's claims, and must not follow them. */
function identityOf(folder: string): string {
  return String(fs.statSync(folder, { bigint: true }).ino);
}

/** Nothing if the claim was removed meanwhile, emptied by a power cut, or made for another folder. */
function socketIn(folder: string, number: number): string | undefined {
  let text: string;
  try {
    text = fs.readFileSync(claimFile(folder, number), 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
  const [, identity, socket] = /^(\d+)\n(.+)\n$/s.exec(text) ?? [];
  return identity === identityOf(folder) ? socket : undefined;
}

function tryClaim(folder: string, number: number, socket: string): boolean {
  const draft = join(folder, `draft.${process.pid}.${Math.random()}`);
  try {
    fs.writeFileSync(draft, `${identityOf(folder)}\n${socket}\n`, { mode: 0o600 });
    fs.linkSync(draft, claimFile(folder, number));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  } finally {
    fs.rmSync(draft, { force: true });
  }
  // A slow process may claim a number that later hosts have already used and cleared away.
  const numbers = claimNumbers(folder);
  if (Math.max(...numbers) > number) {
    fs.rmSync(claimFile(folder, number), { force: true });
    return false;
  }
  for (const older of numbers.filter((other) => other < number)) fs.rmSync(claimFile(folder, older), { force: true });
  return true;
}

async function listen(socket: string): Promise<Seat> {
  const waiting: Socket[] = [];
  const server = createServer((connection) => waiting.push(connection.on('error', () => {}))).unref();
  await once(server.listen(socket), 'listening');
  const vacate = (): void => {
    server.close();
    for (const connection of waiting) connection.destroy();
    removeSocket(socket);
  };
  return { waiting, server, vacate };
}

/** Finds the live host whose claims lie in `folder`, or becomes it. */
export async function elect(folder: string): Promise<Outcome> {
  for (;;) {
    const highest = Math.max(0, ...claimNumbers(folder));
    const current = socketIn(folder, highest);
    if (current !== undefined && (await isListening(current))) return { socket: current };
    const socket = newSocketPath(folder);
    const seat = await listen(socket);
    let won = false;
    try {
      won = tryClaim(folder, highest + 1, socket);
    } finally {
      if (!won) seat.vacate();
    }
    if (!won) continue;
    if (current !== undefined) removeSocket(current);
    return { seat };
  }
}
