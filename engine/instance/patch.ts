type Splice = [start: number, removed: number, added: unknown[]];

/** How to get from one JSON value to another: the new value in a list, or none; a splice; or patches for its members. */
export type Patch = [value?: unknown] | Splice | { [key: string]: Patch };

type Members = Record<string, unknown>;

const hasMembers = (value: unknown): boolean => typeof value === 'object' && value !== null;

/** A copy of plain data. A frozen part is taken to be frozen throughout, and is shared, so it later compares at once. */
export function copyOf<Value>(value: Value): Value {
  if (Object.isFrozen(value)) return value;
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  return Object.fromEntries(Object.entries(value as Members).map(([key, part]) => [key, copyOf(part)])) as Value;
}

function spliceBetween(old: unknown[], now: unknown[]): Splice {
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && !patchBetween(old[head], now[head])) head++;
  while (head + tail < most && !patchBetween(old.at(-1 - tail), now.at(-1 - tail))) tail++;
  return [head, old.length - head - tail, copyOf(now.slice(head, now.length - tail))];
}

/** Undefined if they are equal. The patch holds copies, since `now` may go on changing. */
export function patchBetween(old: unknown, now: unknown): Patch | undefined {
  if (old === now) return undefined;
  if (now === undefined) return [];
  if (!hasMembers(old) || !hasMembers(now) || Array.isArray(old) !== Array.isArray(now)) return [copyOf(now)];
  if (Array.isArray(old) && Array.isArray(now) && old.length !== now.length) return spliceBetween(old, now);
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
  if (Array.isArray(patch)) {
    if (patch.length !== 3) return patch[0] as Value;
    const [[start, removed, added], list] = [patch, old as unknown[]];
    return [...list.slice(0, start), ...added, ...list.slice(start + removed)] as Value;
  }
  const copy = (Array.isArray(old) ? [...old] : { ...old }) as Members;
  for (const key in patch) copy[key] = patched(copy[key], patch[key]);
  return copy as Value;
}
