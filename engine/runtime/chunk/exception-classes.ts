import type { ExceptionClasses } from '../../definition/model.ts';
import { DataError } from '../../errors.ts';

/** The last dotted part. Java's `Error` is not JavaScript's, and matches nothing. */
function simpleName(className: string): string {
  return className === 'java.lang.Error' ? className : className.slice(className.search(/[^.$]*$/));
}

/** An error's class and its ancestors, nearest first (rule E11). */
function* ancestryOf(error: unknown): Generator<string> {
  if (typeof error === 'object' && error !== null) {
    if (Object.hasOwn(error, 'name')) yield simpleName(String((error as Error).name));
    for (let kind = Object.getPrototypeOf(error); kind; kind = Object.getPrototypeOf(kind)) {
      if (Object.hasOwn(kind, 'name')) yield simpleName(String(kind.name));
      yield kind.constructor?.name;
    }
  }
  yield* ['Exception', 'Throwable'];
}

/** Rule E1: the named class nearest to the error's own decides, and an exclude wins a tie. */
export function classifier({ include, exclude }: ExceptionClasses): (error: unknown) => boolean {
  const verdicts = new Map([
    ...include.map((name) => [simpleName(name), true] as const),
    ...exclude.map((name) => [simpleName(name), false] as const),
  ]);
  function classify(error: unknown): boolean {
    for (const name of ancestryOf(error)) {
      if (verdicts.has(name)) return verdicts.get(name)!;
    }
    return false;
  }
  // A million bad rows raise errors of one or two kinds.
  let last: { kind: unknown; name: string; verdict: boolean } | undefined;
  return (error) => {
    if (include.length === 0) return false;
    if (!(error instanceof DataError)) return classify(error);
    const { constructor: kind, name } = error;
    if (last?.kind !== kind || last.name !== name) last = { kind, name, verdict: classify(error) };
    return last.verdict;
  };
}
