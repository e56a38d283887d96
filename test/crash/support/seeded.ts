import { createHash } from 'node:crypto';

/** Whether to run the full counts. */
export const SOAK = process.env.STEPWELL_SOAK === '1';

/** Choices that depend only on the name and on `STEPWELL_SEED`. */
export function seeded(name) {
  let drawn = 0;
  const seed = `${process.env.STEPWELL_SEED ?? 1} ${name}`;
  const below = (limit) => createHash('sha1').update(`${seed} ${drawn++}`).digest().readUInt32BE() % limit;
  const pick = (list) => list[below(list.length)];
  /** In a quick run `count` of the list, in a soak all of it. */
  function share(list, count) {
    const rest = [...list];
    return SOAK ? rest : list.slice(0, count).map(() => rest.splice(below(rest.length), 1)[0]);
  }
  return { below, pick, share };
}

/** Prints a soak's figure. */
export function tell(text) {
  if (SOAK) process.stdout.write(`${text}\n`);
}
