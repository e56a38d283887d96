import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { digestOf } from './digest.mjs';
import { FOLDER } from './inputs.mjs';
import { measure, median } from './measure.mjs';
import { csv } from './workloads/csv.mjs';
import { engine } from './workloads/engine.mjs';
import { formats } from './workloads/formats.mjs';
import { history } from './workloads/history.mjs';

const USAGE = `npm run bench -- [pattern] [--rows 5000000] [--runs 5] [--who pattern] [--quick]
  pattern  only the workloads whose names match
  --who    only the contenders whose names match
  --quick  leave out the slow peers and the check of outputs`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rows: { type: 'string', default: '5000000' },
    runs: { type: 'string', default: '5' },
    who: { type: 'string', default: '' },
    quick: { type: 'boolean' },
    help: { type: 'boolean' },
  },
});

const digests = new Map();

async function runOnce(contender, { input, contenders, extension = 'csv' }, isFirst) {
  const folder = fs.mkdtempSync(join(FOLDER, 'run-'));
  const output = join(folder, `out.${extension}`);
  const places = { input, output, folder };
  try {
    const settings = { cwd: folder, memory: isFirst, stdout: contender.printsOutput ? output : undefined };
    const result = await (contender.run ? contender.run(places) : measure(await contender.command(places), settings));
    const isChecked = isFirst && input && contenders.length > 1 && !contender.writesNothing && !options.quick;
    if (!isChecked) return result;
    const bytes = createHash('sha256');
    for await (const block of fs.createReadStream(output)) bytes.update(block);
    const checksum = bytes.digest('hex');
    if (!digests.has(checksum)) digests.set(checksum, await digestOf(output));
    return { ...result, checksum, digest: digests.get(checksum) };
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** A first round warms the caches, and gives memory and the check of outputs. The timed rounds take turns. */
async function runWorkload(workload) {
  const rows = workload.input && Math.ceil((workload.rows ?? Number)(Number(options.rows)));
  const setting = { ...workload, input: await workload.input?.(rows) };
  const entries = [];
  for (const contender of workload.contenders) {
    if (!new RegExp(options.who, 'i').test(contender.name) || (contender.slow && options.quick)) continue;
    if (contender.installed?.() === false)
      console.error(`${workload.name}: ${contender.name} is not installed; skipped.`);
    else entries.push({ contender, first: await runOnce(contender, setting, true), times: [] });
  }
  for (let round = 0; round < Number(options.runs); round++) {
    for (const { contender, times } of entries.filter((entry) => !entry.contender.slow)) {
      times.push((await runOnce(contender, setting, false)).seconds);
    }
  }
  // A slow peer's one run is long enough for its start and the watching of its memory not to count.
  const seconds = ({ first, times }) => (times.length > 0 ? median(times) : first.seconds);
  for (const entry of entries) {
    const { megabytes } = entry.first;
    // An `exact` contender must give the first one's very bytes, and any other the same cells.
    const proof = entry.contender.exact ? 'checksum' : 'digest';
    const agrees = entry.first[proof] === undefined || entry.first[proof] === entries[0].first[proof];
    if (!agrees) process.exitCode = 1;
    const ratio = (seconds(entry) / seconds(entries[0])).toFixed(2);
    const title = entry === entries[0] ? [workload.name, rows?.toLocaleString('en') ?? ''] : ['', ''];
    const name = entry.contender.name + (agrees ? '' : ' (OUTPUT DIFFERS)');
    console.log(`| ${[...title, name, seconds(entry).toFixed(3), ratio, megabytes?.toFixed(0) ?? ''].join(' | ')} |`);
  }
}

if (options.help) {
  console.log(USAGE);
} else {
  fs.mkdirSync(FOLDER, { recursive: true });
  console.log(
    `${cpus().length} × ${cpus()[0].model}, ${process.platform} ${process.arch}, Node ${process.versions.node}\n`,
  );
  console.log('| Workload | Rows | Contender | Seconds | × first | Peak MB |\n|---|--:|---|--:|--:|--:|');
  for (const workload of [...csv, ...formats, ...engine, ...history]) {
    if (new RegExp(positionals[0] ?? '', 'i').test(workload.name)) await runWorkload(workload);
  }
}
