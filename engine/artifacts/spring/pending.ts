import type { Awaitable } from '../interfaces.ts';

/** Goes on with a value, and makes a promise only if it had to be waited for. */
export function whenReady<From, To>(value: Awaitable<From>, next: (value: From) => Awaitable<To>): Awaitable<To> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Calls `action` for each of the items in turn. */
export function inTurn<Item>(
  items: readonly Item[],
  action: (item: Item, index: number) => unknown,
  from = 0,
): Awaitable<void> {
  for (let index = from; index < items.length; index++) {
    const done = action(items[index], index);
    if (done instanceof Promise) return done.then(() => inTurn(items, action, index + 1));
  }
}

/** Throws what `change` makes of the action's error, whether that comes at once or later. */
export function rethrowing<T>(action: () => Awaitable<T>, change: (error: unknown) => unknown): Awaitable<T> {
  try {
    const result = action();
    return result instanceof Promise ? result.catch((error: unknown) => Promise.reject(change(error))) : result;
  } catch (error) {
    throw change(error);
  }
}
