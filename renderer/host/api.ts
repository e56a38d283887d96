import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { DesktopOperations, ErrorBody, HostEvent, InputOf, Operations, OutputOf } from '../../main/api/types.ts';

type Table = Operations & DesktopOperations;
export type Answer<Name extends keyof Table> = OutputOf<Table[Name]>;

/** A refusal or failure that the host explained, or `unreachable` when it gave no answer. */
export class HostError extends Error {
  readonly code: string;

  constructor({ code, message }: ErrorBody['error']) {
    super(message);
    this.code = code;
  }
}

/** Moves the token of a loopback address out of sight, to where a reload and other tabs find it. */
export function keepToken(): void {
  const token = new URLSearchParams(location.search).get('token');
  if (!token) return;
  localStorage.setItem('token', token);
  history.replaceState(null, '', location.pathname + location.hash);
}

async function request(path: string, init: RequestInit): Promise<Response> {
  const headers = {
    'X-Stepwell': '1',
    'Content-Type': 'application/json',
    Authorization: `Bearer ${localStorage.getItem('token')}`,
  };
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => {
    throw new HostError({ code: 'unreachable', message: 'Stepwell is not answering. Try again once it is back.' });
  });
  if (response.ok) return response;
  throw new HostError(((await response.json()) as ErrorBody).error);
}

export async function call<Name extends keyof Table>(name: Name, input: InputOf<Table[Name]>): Promise<Answer<Name>> {
  const answer = await (await request(name, { method: 'POST', body: JSON.stringify(input) })).json();
  return answer as Answer<Name>;
}

/** Ends, or throws, when the host goes away. */
export async function readFeed(listener: (event: HostEvent) => void): Promise<void> {
  const { body } = await request('events', {});
  const reader = body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    if (next.value.data) listener(JSON.parse(next.value.data) as HostEvent);
  }
}
