import fs from 'node:fs';
import { threadId } from 'node:worker_threads';

// One file, as a module that imports another makes each run start the module hooks.

export class Bad extends Error {}
export class Worse extends Bad {}
export class Worst extends Worse {}
export class Flaky extends Error {}

const AsyncFunction = (async () => {}).constructor;
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

/** Adds a line to the trace that the test reads. */
export function tracer({ job }) {
  const text = (part) =>
    part instanceof Error ? part.constructor.name : Array.isArray(part) ? `[${part}]` : String(part);
  return (...parts) => fs.appendFileSync(job.parameters.trace, `${parts.map(text).join(' ')}\n`);
}

/** Plays any role: each property that is not a `p.` value is the body of the method of that name. */
export default class Script {
  constructor(context) {
    const trace = tracer(context);
    const traced = () => fs.readFileSync(context.job.parameters.trace, 'utf8').split('\n');
    const until = async (...lines) => {
      while (!lines.every((line) => traced().includes(line))) await sleep(5);
    };
    const p = {};
    const tools = { context, job: context.job, p, trace, until, sleep, threadId, Bad, Worse, Flaky };
    for (const [name, body] of Object.entries(context.properties)) {
      if (name.startsWith('p.')) p[name.slice(2)] = body;
      else {
        const method = new AsyncFunction(...Object.keys(tools), 'a', 'b', body);
        this[name] = (...args) => method.call(this, ...Object.values(tools), ...args);
      }
    }
  }
}

const ERRORS = { Bad, Worse, Worst, Flaky };

/** `fail="3 Bad, 8 Flaky 1"`: item 3 always throws Bad, and item 8 throws Flaky once. */
function saboteur({ properties }) {
  const plans = (properties.fail?.split(',') ?? []).map((plan) => plan.trim().split(' '));
  const left = plans.map(([, , times]) => Number(times ?? Infinity));
  return (...items) => {
    const index = plans.findIndex(([item], at) => items.includes(Number(item)) && left[at] > 0);
    if (index < 0) return;
    left[index]--;
    throw new ERRORS[plans[index][1]](`item ${plans[index][0]}`);
  };
}

/** Reads `first` to `last`. Its checkpoint is one object that it keeps changing. */
export class Numbers {
  constructor(context) {
    this.trace = tracer(context);
    this.sabotage = saboteur(context);
    ({ first: this.first = 1, last: this.last, holds: this.holds } = context.properties);
  }

  open(checkpoint) {
    this.trace('reader.open', checkpoint?.next ?? null);
    this.position = checkpoint ?? { next: Number(this.first) };
  }

  readItem() {
    const item = this.position.next;
    if (item > this.last) return null;
    // A reader that `holds` its place offers the same item again after an error.
    if (this.holds) this.sabotage(item);
    this.position.next++;
    if (!this.holds) this.sabotage(item);
    return item;
  }

  checkpointInfo() {
    return this.position;
  }

  close() {
    this.trace('reader.close');
  }
}

export class Processor {
  constructor(context) {
    this.sabotage = saboteur(context);
    this.dropped = context.properties.drop?.split(',').map(Number) ?? [];
  }

  processItem(item) {
    this.sabotage(item);
    return this.dropped.includes(item) ? null : item;
  }
}

export class Writer {
  constructor(context) {
    this.trace = tracer(context);
    this.sabotage = saboteur(context);
  }

  open(checkpoint) {
    this.trace('writer.open', checkpoint);
    this.count = checkpoint ?? 0;
  }

  async writeItems(items) {
    this.sabotage(...items);
    this.trace('write', items);
    this.count += items.length;
  }

  checkpointInfo() {
    return this.count;
  }

  close() {
    this.trace('writer.close');
  }
}

/** Traces each of the events that it is given, with its arguments. */
export class Spy {
  constructor(context) {
    const trace = tracer(context);
    const { events, name = '' } = context.properties;
    for (const event of events.split(' ')) this[event] = (...args) => trace(name + event, ...args);
  }
}
