import type { Caller } from '../../engine/operator/requests.ts';
import type { HostEvent } from '../../engine/operator/views.ts';

/** The way to one host: this process itself, or another. */
export interface Link {
  /** Throws HostGone if the host went before it had answered. */
  perform(name: string, input: unknown, caller: Caller): Promise<unknown>;
  /** Calls `onGone` if the host goes. Gives the function that ends the subscription. */
  subscribe(listener: (event: HostEvent) => void, onGone: () => void): () => void;
  heldRuns(): number[];
  close(): Promise<void>;
}

export class HostGone extends Error {}

/** Carries an attached process's Caller, as JSON in Base64. Only the workspace's own socket heeds it. */
export const CALLER_HEADER = 'X-Stepwell-Caller';
