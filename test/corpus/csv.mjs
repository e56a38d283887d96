#!/usr/bin/env node
// Checks csvReader against the csv-spectrum files, through the built command: csv.mjs FOLDER
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

const [corpus] = process.argv.slice(2);
if (!corpus) {
  console.error('Usage: node test/corpus/csv.mjs FOLDER (csv-spectrum, which holds csvs/ and json/)');
  process.exit(2);
}

const path = (parameter) => `<properties><property name="path" value="#{jobParameters['${parameter}']}"/></properties>`;
const JOB = `<job id="spectrum" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0"><step id="copy"><chunk>
  <reader ref="csvReader">${path('input')}</reader><writer ref="jsonWriter">${path('output')}</writer>
</chunk></step></job>`;

const cli = resolve(import.meta.dirname, '../../dist/cli.js');
const folder = fs.mkdtempSync(join(tmpdir(), 'spectrum-'));
const jsonIn = (...parts) => JSON.parse(fs.readFileSync(join(...parts), 'utf8'));
try {
  fs.writeFileSync(join(folder, 'job.xml'), JOB);
  const files = fs.readdirSync(join(corpus, 'csvs'));
  const differing = files.filter((file) => {
    const answer = `${basename(file, '.csv')}.json`;
    const args = [
      'run',
      'job.xml',
      `input=${resolve(corpus, 'csvs', file)}`,
      `output=${answer}`,
      '--workspace',
      'home',
    ];
    const { status } = spawnSync(process.execPath, [cli, ...args], { cwd: folder });
    return status !== 0 || !isDeepStrictEqual(jsonIn(folder, answer), jsonIn(corpus, 'json', answer));
  });
  for (const file of differing) console.log(`differs: ${file}`);
  console.log(`${files.length - differing.length} of ${files.length} files match their answers.`);
  process.exitCode = differing.length > 0 ? 1 : 0;
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}
