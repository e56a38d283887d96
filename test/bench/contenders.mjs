import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join, resolve } from 'node:path';

// A contender has a name, and one of:
//   job                 a Stepwell job, which interfaces.mjs runs through the interface that was asked for
//   command(places)     a whole process
//   run(places, watch)  something that times itself
// `places` are { input, output, folder, rows }; the folder is new for every run. It may also have:
//   installed()  false if it must be skipped
//   slow         left out by --quick, and stopped by --patience
//   mostRows     left out above this many rows, for which it would need minutes or many gigabytes
//   exact        it must give the first contender's very bytes, not only the same cells

const ROOT = resolve(import.meta.dirname, '../..');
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

export const stepwell = (name, job) => ({ name, job });

/** `statements` gives the SQL from the places. The same DuckDB that Stepwell depends on, with all cores. */
export const duckdbRunning = (statements) => ({
  name: 'DuckDB',
  command: (places) => [process.execPath, join(import.meta.dirname, 'peers/duckdb.mjs'), statements(places)],
});

/** `select` gives the query from the input's path. */
export const duckdb = (select, options = '') =>
  duckdbRunning(({ input, output }) => `COPY (${select(input)}) TO '${output}' ${options}`);

/** `types` has each column's name and type. */
export const duckColumns = (types) => `columns = ${JSON.stringify(types).replaceAll('"', "'")}`;

export const allText = (names) => Object.fromEntries(names.map((name) => [name, 'VARCHAR']));

/** Told its dialect and columns, DuckDB need not sniff. */
export const duckCsv = (input, types, more = '') =>
  `read_csv('${input}', auto_detect = false, header = true, delim = ',', quote = '"', escape = '"', ${duckColumns(types)}${more})`;

function python(name, workload, modules) {
  const library = name.toLowerCase();
  return {
    name,
    installed: () => works(PYTHON, '-c', `import ${[library, ...modules]}`),
    command: ({ input, output }) => [PYTHON, TABLES, library, workload, input, output],
  };
}

export const polars = (workload = 'copy') => python('Polars', workload, []);

/** pandas holds the whole table in memory. */
export const pandas = (workload, mostRows, ...modules) => ({
  ...python('pandas', workload, modules),
  slow: true,
  mostRows,
});

export function miller(...args) {
  return {
    name: 'Miller',
    slow: true,
    installed: () => works('mlr', '--version'),
    printsOutput: true,
    command: ({ input }) => ['mlr', ...args, input],
  };
}
