/** How to get from one JSON value to another: a list holds the new value, or none; an object, patches for its members. */
export type Patch = [value?: unknown] | { [key: string]: Patch };

type Members = Record<string, unknown>;

function haveOneShape(old: unknown, now: unknown): boolean {
  if (typeof old !== 'object' || typeof now !== 'object' || old === null || now === null) return false;
  return Array.isArray(old) ? Array.isArray(now) && old.length === now.length : !Array.isArray(now);
}

/** A copy of plain data. A frozen part is taken to be frozen throughout, and is shared, so it later compares at once. */
export function copyOf<Value>(value: Value): Value {
  if (Object.isFrozen(value)) return value;
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  return Object.fromEntries(Object.entries(value as Members).map(([key, part]) => [key, copyOf(part)])) as Value;
}

/** Undefined if they are equal. The patch holds copies, since `now` may go on changing. */
export function patchBetween(old: unknown, now: unknown): Patch | undefined {
  if (old === now) return undefined;
  if (now === undefined) return [];
  if (!haveOneShape(old, now)) return [copyOf(now)];
  let parts: [string | number, Patch][] | undefined;
  const compare = (key: string | number): void => {
    const part = patchBetween((old as Members)[key], (now as Members)[key]);
    if (part) (parts ??= []).push([key, part]);
  };
  if (Array.isArray(now)) {
    for (let index = 0; index < now.length; index++) compare(index);
  } else {
    for (const key in now as Members) compare(key);
    for (const key in old as Members) if (!(key in (now as Members))) compare(key);
  }
  return parts && Object.fromEntries(parts);
}

export function patched<Value>(old: Value, patch: Patch): Value {
  if (Array.isArray(patch)) return patch[0] as Value;
  const copy = (Array.isArray(old) ? [...old] : { ...old }) as Members;
  for (const key in patch) copy[key] = patched(copy[key], patch[key]);
  return copy as Value;
}
