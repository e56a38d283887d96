import fs from 'node:fs';

// Each artifact here is the twin of a class in test/bench/peers/spring/src/main/java/oracle.

export class BadItem extends Error {}

export const listed = (list, item) => list?.split(' ').includes(item) ?? false;
export const append = (file, line) => fs.appendFileSync(file, `${line}\n`);
export const printed = (items) => `[${items.join(', ')}]`;

export default class Faulty {
  failures = new Map();

  constructor({ properties }) {
    this.properties = properties;
  }

  check(item) {
    const { fail, times = Infinity } = this.properties;
    if (!listed(fail, item)) return;
    this.failures.set(item, (this.failures.get(item) ?? 0) + 1);
    if (this.failures.get(item) <= Number(times)) throw new BadItem(`bad ${item}`);
  }
}
