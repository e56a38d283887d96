import { createServer } from 'node:http';
import type { Socket } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Refusal } from '../../engine/errors.ts';
import type { Caller } from '../../engine/operator/requests.ts';
import { apiRoutes } from '../api/handler.ts';
import { CALLER_HEADER, type Link } from './link.ts';

/** Room for a caller's whole environment. */
const LARGEST_HEADER = 4 << 20;

function callerOf({ headers }: Request): Caller {
  const header = headers.get(CALLER_HEADER);
  if (!header) throw new Refusal('bad-request', `A request on the workspace's socket needs ${CALLER_HEADER}.`);
  return JSON.parse(Buffer.from(header, 'base64').toString());
}

/** Gives the function that serves the API on an accepted connection. `stayFor` is told of each answer that is due. */
export function socketServer(host: Link, stayFor: (answer: Promise<unknown>) => void): (connection: Socket) => void {
  const routes = apiRoutes({
    perform: (name, input, request) => host.perform(name, input, callerOf(request)),
    subscribe: (listener) => host.subscribe(listener, () => {}),
  });
  const respond = getRequestListener(routes.fetch, { overrideGlobalObjects: false });
  const server = createServer({ maxHeaderSize: LARGEST_HEADER }, (request, response) => {
    // A feed never ends, and must not keep a program alive that has finished its own work.
    if (request.method === 'POST') stayFor(new Promise((resolve) => response.on('close', resolve)));
    else request.socket.unref();
    void respond(request, response);
  });
  return (connection) => void server.emit('connection', connection);
}
