import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { explainFileError, Refusal, StepwellError } from '../../engine/errors.ts';
import type { HostEvent } from '../../engine/operator/views.ts';
import type { Client } from './client.ts';
import { errorBody, REFUSED } from './error-body.ts';

const LARGEST_REQUEST = 32 << 20;

export interface Backend {
  perform(name: string, input: unknown, request: Request): Promise<unknown>;
  subscribe: Client['subscribe'];
}

export function errorResponse(thrown: unknown, status?: number): Response {
  const error = explainFileError(thrown);
  const byKind = error instanceof Refusal ? REFUSED : error instanceof StepwellError ? 422 : 500;
  return Response.json(errorBody(error), { status: status ?? byKind });
}

function subjectOf(event: HostEvent): string {
  if (event.type === 'execution') return String(event.execution.executionId);
  return event.type === 'changed' ? event.subject : event.type;
}

/** A reader that falls behind gets only the latest event about each subject, so nothing piles up for it. */
function eventFeed(subscribe: Backend['subscribe']): ReadableStream<Uint8Array> {
  const pending = new Map<string, HostEvent>();
  let wake = (): void => {};
  const unsubscribe = subscribe((event) => {
    pending.delete(subjectOf(event));
    pending.set(subjectOf(event), event);
    wake();
  });
  let cancelled = false;
  return new ReadableStream({
    async pull(controller) {
      if (pending.size === 0) await new Promise<void>((resolve) => (wake = resolve));
      if (cancelled) return;
      const text = [...pending.values()].map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
      pending.clear();
      controller.enqueue(Buffer.from(text));
    },
    cancel() {
      cancelled = true;
      unsubscribe();
    },
  });
}

/** The API over HTTP, for every transport. */
export function apiRoutes({ perform, subscribe }: Backend): Hono {
  const tooLarge = (): Response => errorResponse(new Refusal('too-large', 'A request may hold 32 MB at most.'), 413);
  return new Hono()
    .use('/api/*', async ({ req }, next) => {
      // A foreign page can send a request, but not with a header of its choosing.
      if (req.header('X-Stepwell')) return next();
      return errorResponse(new Refusal('forbidden', 'Every request needs the header X-Stepwell.'), 403);
    })
    .get('/api/events', () => {
      const headers = { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-store' };
      return new Response(eventFeed(subscribe), { headers });
    })
    .post('/api/:operation', bodyLimit({ maxSize: LARGEST_REQUEST, onError: tooLarge }), async ({ req }) => {
      const input: unknown = await req.json().catch(() => {
        throw new Refusal('bad-request', 'The body of the request is not JSON.');
      });
      return Response.json(await perform(req.param('operation'), input, req.raw));
    })
    .all('/api/*', () => errorResponse(new Refusal('unknown-operation', 'Operations take POST /api/<name>.'), 404))
    .onError((error) => errorResponse(error));
}
