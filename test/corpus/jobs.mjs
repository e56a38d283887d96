#!/usr/bin/env node
// Validates a folder of job files through the built command: jobs.mjs FOLDER [FILE...]
// Each FILE is one that must have an error other than a missing artifact. No other may.
import { spawnSync } from 'node:child_process';
import { basename, resolve } from 'node:path';

const [corpus, ...invalid] = process.argv.slice(2);
if (!corpus) {
  console.error('Usage: node test/corpus/jobs.mjs FOLDER [FILE THAT IS INVALID ON PURPOSE...]');
  process.exit(2);
}

const cli = resolve(import.meta.dirname, '../../dist/cli.js');
const { stdout } = spawnSync(process.execPath, [cli, 'validate', corpus, '--json'], {
  encoding: 'utf8',
  maxBuffer: 2 ** 28,
});
const results = JSON.parse(stdout);
let surprises = 0;
for (const { file, problems } of results) {
  const others = problems.filter(({ code }) => code !== 'missing-artifact');
  for (const { severity, line, message } of others) console.log(`${basename(file)}:${line}: ${severity}: ${message}`);
  if (others.some(({ severity }) => severity === 'error') === invalid.includes(basename(file))) continue;
  console.log(`${basename(file)}: UNEXPECTED`);
  surprises++;
}
const missing = results.flatMap(({ problems }) => problems).filter(({ code }) => code === 'missing-artifact');
console.log(`${results.length} files, ${missing.length} missing artifacts, ${surprises} unexpected.`);
process.exit(surprises > 0 ? 1 : 0);
