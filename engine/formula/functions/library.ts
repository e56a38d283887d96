import type { Value } from '../values/value.ts';

/**
 * A function's code. It gets the types of its signature, and is not called with a blank number or date. An argument
 * that is left out is undefined.
 */
export type Implementation = ((...values: never[]) => Value) & {
  /** Checks the arguments that are known before the first row; the others are undefined. Throws what is wrong. */
  check?(...values: (string | undefined)[]): void;
};

export type Library = Record<string, Implementation>;

const MAX_REMEMBERED = 500;

/** Builds what a pattern stands for once, not once a row. */
export function remembering<Built>(build: (pattern: string) => Built): (pattern: string) => Built {
  const known = new Map<string, Built>();
  return (pattern) => {
    let built = known.get(pattern);
    if (built === undefined) {
      if (known.size >= MAX_REMEMBERED) known.clear();
      built = build(pattern);
      known.set(pattern, built);
    }
    return built;
  };
}

/** Has the argument at `index` checked before the first row, where it is known by then. */
export function checking(
  index: number,
  check: (text: string) => unknown,
  implementation: Implementation,
): Implementation {
  implementation.check = (...values) => {
    if (values[index] !== undefined) check(values[index]);
  };
  return implementation;
}
