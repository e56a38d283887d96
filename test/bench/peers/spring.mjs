import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { works } from '../contenders.mjs';

const PROJECT = join(import.meta.dirname, 'spring');
const BUILT = join(PROJECT, 'target/built');
const CLASS_PATH = ['target/classes', 'target/dependency/*'].map((part) => join(PROJECT, part)).join(delimiter);

/** The workload "commit intervals" shows the choice. */
const BEST_INTERVAL = 1000;

function isBuilt() {
  const builtAt = fs.statSync(BUILT, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = globSync(['pom.xml', 'src/**'], { cwd: PROJECT, absolute: true });
  return sources.every((source) => fs.statSync(source).mtimeMs < builtAt);
}

/** A build that fails is an error, not a peer that is missing. */
function installed() {
  if (isBuilt()) return works('java', '-version');
  if (!works('mvn', '--version')) return false;
  execFileSync('mvn', ['--quiet', '--batch-mode'], { cwd: PROJECT, encoding: 'utf8' });
  fs.writeFileSync(BUILT, '');
  return true;
}

/** The collector for throughput and, for a job of few rows or none, the compiler that starts soonest. */
const javaOptions = (rows = 0) => ['-XX:+UseParallelGC', ...(rows <= 10_000 ? ['-XX:TieredStopAtLevel=1'] : [])];

/** A job of twins.RunTwin on Spring Batch, with its repository in an H2 file. */
export function springJob(name, job, parametersFor = () => ({})) {
  return {
    name,
    slow: true,
    installed,
    command({ input, output, folder, rows }) {
      const given = Object.entries({ input, output, ...parametersFor(input) }).filter(([, value]) => value);
      const words = [folder, job, ...given.map((pair) => pair.join('='))];
      return ['java', ...javaOptions(rows), '-cp', CLASS_PATH, 'twins.RunTwin', ...words];
    },
  };
}

/** As fileRanges has it: one for each core, of at least 1 MB each. */
function partitionsFor(input) {
  const size = globSync(input, { absolute: true }).reduce((sum, file) => sum + fs.statSync(file).size, 0);
  return Math.max(1, Math.min(availableParallelism(), Math.floor(size / 2 ** 20)));
}

/**
 * The twin of a chunk job.
 *   from, process, to  a reader, processor and writer by their names in Readers, Processors and Writers.java
 *   columns            the output's columns
 *   pattern            the regular expression of a log
 *   partitions         a number, or 'cores'
 *   skips              bad rows are skipped, and written to a file of rejects
 *   synced             H2 is synced to disk after each commit
 */
export function spring({ from = 'csv', to = 'csv', partitions = 1, interval = BEST_INTERVAL, ...more }) {
  const name = [
    'Spring Batch',
    partitions === 1 ? 'one thread' : 'partitioned',
    `commit every ${interval.toLocaleString('en')}`,
    ...(more.synced ? ['H2 synced by CHECKPOINT SYNC'] : []),
  ];
  return springJob(name.join(', '), 'rows', (input) => ({
    from,
    to,
    interval,
    partitions: partitions === 'cores' ? partitionsFor(input) : partitions,
    ...more,
  }));
}
