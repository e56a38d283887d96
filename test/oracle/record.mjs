// Runs every case on real Spring Batch and records the results, which oracle.test.ts holds Stepwell to.
// It needs Java 17 and Maven. `npm run oracle` runs this and then that test.

import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { CASES, JOBS, outputsIn, prepareFolder, RECORDED, summaryOf } from './cases.mjs';

const peer = join(import.meta.dirname, '../bench/peers/spring');
execFileSync('mvn', ['--quiet', '--batch-mode'], { cwd: peer, stdio: 'inherit' });

const folder = fs.mkdtempSync(join(tmpdir(), 'sw-oracle-'));
const classPath = ['target/classes', 'target/dependency/*'].map((part) => join(peer, part)).join(delimiter);
const java = spawn('java', ['-XX:TieredStopAtLevel=1', '-cp', classPath, 'peer.RunJob'], {
  cwd: folder,
  stdio: ['pipe', 'pipe', process.argv.includes('--verbose') ? 'inherit' : 'ignore'],
});
const answers = createInterface(java.stdout)[Symbol.asyncIterator]();

const recorded = {};
try {
  for (const [name, [job, ...launches]] of Object.entries(CASES)) {
    prepareFolder(folder);
    const summaries = [];
    for (const parameters of launches) {
      const words = ['repository', join(JOBS, job), ...Object.entries(parameters).map((pair) => pair.join('='))];
      java.stdin.write(`${words.join('\t')}\n`);
      const { value, done } = await answers.next();
      if (done) throw new Error(`Spring Batch ended during "${name}". Run again with --verbose to see why.`);
      summaries.push(summaryOf(JSON.parse(value)));
    }
    recorded[name] = { launches: summaries, outputs: outputsIn(folder) };
    console.log(`${name}: ${summaries.map(([outcome]) => outcome).join(', ')}`);
  }
  fs.writeFileSync(RECORDED, `${JSON.stringify(recorded, null, 2)}\n`);
} finally {
  java.stdin.end();
  fs.rmSync(folder, { recursive: true, force: true });
}
