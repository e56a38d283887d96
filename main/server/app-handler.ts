import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { extname, join, sep } from 'node:path';
import { getMimeType } from 'hono/utils/mime';
import { Refusal } from '../../engine/errors.ts';
import { installedFile } from '../../engine/installation.ts';
import { STYLE as REPORT_STYLE } from '../../engine/reports/html/style.ts';
import { apiRoutes, errorResponse } from '../api/handler.ts';
import { type OperationTable, perform } from '../api/operation.ts';
import type { OperationName } from '../api/operations.ts';
import type { Connection } from './connection.ts';

/** What only this process can do, such as showing a dialog. These never travel to another host. */
export type NativeOperations = OperationTable<Connection>;

export type AppHandler = (request: Request) => Promise<Response>;

// Scripts and styles come from our own files. The one inline style is that of a report shown in a frame.
const POLICY = [
  "default-src 'self'",
  `style-src 'self' 'sha256-${createHash('sha256').update(REPORT_STYLE).digest('base64')}'`,
  "img-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

async function rendererFile(path: string): Promise<Response> {
  const folder = installedFile('dist', 'renderer');
  // A path without an extension is one of the app's own routes.
  const file = join(folder, extname(path) ? path : 'index.html');
  const content = file.startsWith(folder + sep) && (await fs.promises.readFile(file).catch(() => undefined));
  if (!content) {
    const message = fs.existsSync(folder) ? 'There is no such page.' : 'The app is not built. Run "npm run build".';
    return errorResponse(new Refusal('not-found', message), 404);
  }
  const headers = {
    'Content-Type': getMimeType(file) ?? 'application/octet-stream',
    'Content-Security-Policy': POLICY,
    'X-Content-Type-Options': 'nosniff',
    'Referrer-Policy': 'no-referrer',
    'Cache-Control': 'no-cache',
  };
  return new Response(content, { headers });
}

/** The renderer's files and the API: the same for the desktop window and for a browser. */
export function createAppHandler(connection: Connection, native: NativeOperations = {}): AppHandler {
  const routes = apiRoutes({
    perform: (name, input) =>
      Object.hasOwn(native, name)
        ? perform(native, name, input, connection)
        : connection.call(name as OperationName, input as never),
    subscribe: (listener) => connection.subscribe(listener),
  }).get('*', ({ req }) => rendererFile(req.path));
  return async (request) => routes.fetch(request);
}
