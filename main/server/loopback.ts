import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Refusal } from '../../engine/errors.ts';
import { errorResponse } from '../api/handler.ts';
import type { AppHandler } from './app-handler.ts';

export interface Loopback {
  /** With the token. */
  address: string;
  /** Leads to `address` once. For a browser's command line, which other users of the machine can read. */
  invitation: string;
  close(): void;
}

function matches(given: string | null, expected: string): boolean {
  const [a, b] = [Buffer.from(given ?? ''), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function refuse(status: number, message: string): Response {
  return errorResponse(new Refusal(status === 401 ? 'unauthorized' : 'forbidden', message), status);
}

/** Serves the app on 127.0.0.1 alone, to whoever has the token. Port 0 picks a free one. */
export async function serveOnLoopback(handler: AppHandler, wantedPort: number): Promise<Loopback> {
  const token = randomBytes(24).toString('base64url');
  let ticket: string | undefined = randomBytes(24).toString('base64url');

  function guarded(request: Request): Response | Promise<Response> {
    const { headers } = request;
    const host = headers.get('Host') ?? '';
    // A foreign site can point a name of its own at 127.0.0.1, but the Host header then gives it away.
    if (!hosts.includes(host)) return refuse(403, 'Stepwell answers only at the address that it printed.');
    const origin = headers.get('Origin');
    if (origin !== null && origin !== `http://${host}`) return refuse(403, 'Other sites may not use Stepwell.');
    const { pathname, searchParams } = new URL(request.url);
    if (ticket && matches(searchParams.get('ticket'), ticket)) {
      ticket = undefined;
      return new Response(null, { status: 303, headers: { Location: `/?token=${token}` } });
    }
    // The app's own files are no secret, and a browser fetches them without headers. Routing decodes a path first.
    const isPage = request.method === 'GET' && !pathname.startsWith('/api') && !pathname.includes('%');
    if (isPage || matches(headers.get('Authorization'), `Bearer ${token}`)) return handler(request);
    return refuse(401, 'The token is missing or out of date. Open the address that "stepwell ui" printed.');
  }

  const server = createServer(getRequestListener(guarded, { overrideGlobalObjects: false }));
  await once(server.listen(wantedPort, '127.0.0.1'), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const why = code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${code})`;
    throw new Refusal('port-unavailable', `Port ${wantedPort} ${why}. Choose another with --port, or leave it out.`);
  });
  const { port } = server.address() as AddressInfo;
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  return {
    address: `http://127.0.0.1:${port}/?token=${token}`,
    invitation: `http://127.0.0.1:${port}/?ticket=${ticket}`,
    close: () => server.close().closeAllConnections(),
  };
}
