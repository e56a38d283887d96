import fs from 'node:fs';
import { threadId } from 'node:worker_threads';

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
