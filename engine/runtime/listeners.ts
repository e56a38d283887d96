import type * as Users from '../artifacts/interfaces.ts';
import type { DialectPolicy } from './dialects.ts';

type ChunkLevel = Users.ChunkListener &
  Users.ItemReadListener &
  Users.ItemProcessListener &
  Users.ItemWriteListener &
  Users.SkipReadListener &
  Users.SkipProcessListener &
  Users.SkipWriteListener &
  Users.RetryReadListener &
  Users.RetryProcessListener &
  Users.RetryWriteListener;

type Listener = Required<Users.JobListener & Users.StepListener & ChunkLevel>;
export type ListenerEvent = keyof Listener;

export const READ_EVENTS = ['beforeRead', 'afterRead', 'onReadError'] as const;
export const PROCESS_EVENTS = ['beforeProcess', 'afterProcess', 'onProcessError'] as const;
export const WRITE_EVENTS = ['beforeWrite', 'afterWrite', 'onWriteError'] as const;
export const CHUNK_LEVEL_EVENTS: readonly ListenerEvent[] = [
  ...READ_EVENTS,
  ...PROCESS_EVENTS,
  ...WRITE_EVENTS,
  'beforeChunk',
  'afterChunk',
  'onError',
  'onSkipReadItem',
  'onSkipProcessItem',
  'onSkipWriteItem',
  'onRetryReadException',
  'onRetryProcessException',
  'onRetryWriteException',
];

/** The listeners of a job or step. An artifact is of every kind whose methods it has (rule L1). */
export class Listeners {
  private readonly all: Partial<Listener>[] = [];
  private readonly policy: DialectPolicy;

  constructor(policy: DialectPolicy) {
    this.policy = policy;
  }

  add(listener: object): void {
    if (!this.all.includes(listener)) this.all.push(listener);
  }

  hear(...events: readonly ListenerEvent[]): boolean {
    return this.all.some((listener) => events.some((event) => listener[event]));
  }

  /** The listeners of one event, bound and in the order in which they are called. */
  of<Event extends ListenerEvent>(event: Event): Listener[Event][] {
    const methods = this.all.flatMap((listener) => listener[event]?.bind(listener) ?? []) as Listener[Event][];
    const reversed = this.policy.reversesAfterListeners && /^after|Error$/.test(event);
    return reversed ? methods.reverse() : methods;
  }

  async tell<Event extends ListenerEvent>(event: Event, ...args: Parameters<Listener[Event]>): Promise<void> {
    for (const method of this.of(event)) await Reflect.apply(method, undefined, args);
  }
}
