import { type ClientRequest, type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { Refusal, StepwellError } from '../../engine/errors.ts';
import type { Caller } from '../../engine/operator/requests.ts';
import type { HostEvent } from '../../engine/operator/views.ts';
import { type ErrorBody, REFUSED } from '../api/error-body.ts';
import { CALLER_HEADER, HostGone, type Link } from './link.ts';

/** The way to a host in another process, through its socket. */
export class Attachment implements Link {
  constructor(private readonly socketPath: string) {}

  async perform(name: string, input: unknown, caller: Caller): Promise<unknown> {
    const headers = { [CALLER_HEADER]: Buffer.from(JSON.stringify(caller)).toString('base64') };
    const sent = this.request('POST', name, headers).end(JSON.stringify(input ?? null));
    let response: IncomingMessage;
    let body: string;
    try {
      response = await new Promise((resolve, reject) => sent.on('response', resolve).on('error', reject));
      body = await text(response);
    } catch (cause) {
      throw new HostGone((cause as Error).message, { cause });
    }
    if (response.statusCode === 200) return JSON.parse(body);
    const { code, message } = (JSON.parse(body) as ErrorBody).error;
    throw new (response.statusCode === REFUSED ? Refusal : StepwellError)(code, message);
  }

  subscribe(listener: (event: HostEvent) => void, onGone: () => void): () => void {
    const sent = this.request('GET', 'events').end();
    sent.on('error', () => {}).on('close', onGone);
    sent.on('response', (response) => {
      const lines = createInterface(response).on('error', () => {});
      lines.on('line', (line) => line.startsWith('data: ') && listener(JSON.parse(line.slice('data: '.length))));
    });
    return () => void sent.off('close', onGone).destroy();
  }

  heldRuns(): number[] {
    return [];
  }

  async close(): Promise<void> {}

  private request(method: string, name: string, headers: Record<string, string> = {}): ClientRequest {
    const { socketPath } = this;
    const path = `/api/${encodeURIComponent(name)}`;
    return request({ socketPath, method, path, agent: false, headers: { 'X-Stepwell': '1', ...headers } });
  }
}
