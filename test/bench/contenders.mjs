import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

// A contender has a name, and either `command(places)` for a whole process or `run(places)` that times itself.
// `places` are { input, output, folder }; the folder is new for every run.

export const ROOT = resolve(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.js');
export const FIXTURES = join(ROOT, 'test/fixtures/orders');
export const PYTHON = process.env.BENCH_PYTHON ?? 'python3';
export const TABLES = join(import.meta.dirname, 'peers/tables.py');

const answers = new Map();

export function works(...command) {
  const key = command.join(' ');
  if (!answers.has(key)) answers.set(key, spawnSync(command[0], command.slice(1)).status === 0);
  return answers.get(key);
}

/** `job` is a file, or XML that may refer to the modules in ./artifacts. */
export function jobFile(job, folder) {
  if (!job.startsWith('<')) return job;
  fs.cpSync(join(import.meta.dirname, 'artifacts'), join(folder, 'artifacts'), { recursive: true });
  fs.writeFileSync(join(folder, 'job.xml'), job);
  return join(folder, 'job.xml');
}

export function stepwell(name, job, ...parameters) {
  return {
    name,
    command: ({ input, output, folder }) => [
      process.execPath,
      CLI,
      'run',
      jobFile(job, folder),
      '--workspace',
      join(folder, 'workspace'),
      ...(input ? [`input=${input}`, `output=${output}`] : []),
      ...parameters,
    ],
  };
}

/** `select` gives the query from the input's path. The same DuckDB that Stepwell depends on, with all cores. */
export function duckdb(select, options = '') {
  const script = join(import.meta.dirname, 'peers/duckdb.mjs');
  return {
    name: 'DuckDB',
    command: ({ input, output }) => [process.execPath, script, `COPY (${select(input)}) TO '${output}' ${options}`],
  };
}

export function python(name, workload, ...modules) {
  const library = name.toLowerCase();
  return {
    name,
    installed: () => works(PYTHON, '-c', `import ${[library, ...modules]}`),
    command: ({ input, output }) => [PYTHON, TABLES, library, workload, input, output],
  };
}

/** Spring Batch with its repository in an H2 file. Maven builds the peer on first use. */
export function spring(job, interval) {
  const peer = join(import.meta.dirname, 'peers/spring');
  const classPath = ['target/classes', 'target/dependency/*'].map((part) => join(peer, part)).join(delimiter);
  return {
    name: `Spring Batch, ${job === 'orders' ? 'one thread' : 'partitioned'}, commit every ${interval.toLocaleString('en')}`,
    slow: true,
    installed: () => fs.existsSync(join(peer, 'target/classes')) || works('mvn', '--quiet', '--file', peer),
    command: ({ input, output, folder }) => {
      const parameters = [`input=${input}`, `output=${output}`, `chunk=${interval}`];
      return ['java', '-cp', classPath, 'peer.RunJob', folder, join(peer, `orders.xml#${job}`), ...parameters];
    },
  };
}

export function miller(...args) {
  return {
    name: 'Miller',
    installed: () => works('mlr', '--version'),
    printsOutput: true,
    command: ({ input }) => ['mlr', ...args, input],
  };
}
