import { createBirpc } from 'birpc';
import { messageOf, StepwellError } from '../errors.ts';

export interface Channel {
  post(message: unknown): unknown;
  on(listener: (message: unknown) => void): unknown;
  /** The channel does not keep the thread alive, so each call must, until it is answered. */
  unreferenced?: boolean;
}

/** Keeps the thread alive for an answer. A working thread's channels do not, so that a stall can be noticed. */
export function holding<T>(promise: Promise<T>): Promise<T> {
  const hold = setInterval(() => {}, 60_000);
  return promise.finally(() => clearInterval(hold));
}

function cloneFailure(error: unknown): unknown {
  if ((error as Error).name !== 'DataCloneError') return error;
  const message = `A collector's data must be plain data, to cross threads: ${(error as Error).message}`;
  return new StepwellError('unstorable-value', message);
}

/** Offers `own` to the other end of a channel, and gives a way to call what that end offers. */
export function connectCalls<Remote extends object>(own: object, channel: Channel): Remote {
  const rpc = createBirpc<Record<string, (...args: unknown[]) => unknown>, object, false>(
    {},
    {
      ...channel,
      timeout: -1,
      proxify: false,
      // An error's place would not survive the trip, so it goes into the message.
      resolver:
        (name) =>
        async (...args) => {
          try {
            return await Reflect.apply(Reflect.get(own, name), own, args);
          } catch (error) {
            throw new Error(messageOf(error));
          }
        },
    },
  );
  const call = (name: string, args: unknown[]): Promise<unknown> => {
    const answer = rpc.$call(name, ...args).catch((error: unknown) => Promise.reject(cloneFailure(error)));
    return channel.unreferenced ? holding(answer) : answer;
  };
  return new Proxy({} as Remote, {
    get:
      (_, name: string) =>
      (...args: unknown[]) =>
        call(name, args),
  });
}
