// Beans nest built-ins and users' code in each other. Only a user's error, or a DataError, can be skipped or retried.

type Author = 'built-in' | 'user';

const authors = new WeakMap<object, Author>();

/** Gives the error back. The innermost blame stands. */
export function blame(error: unknown, author: Author): unknown {
  if (typeof error === 'object' && error !== null && !authors.has(error)) authors.set(error, author);
  return error;
}

/** `called` is whose artifact the step itself called. */
export function authorOf(error: unknown, called: Author): Author {
  return authors.get(error as object) ?? called;
}
