import fs from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { contest } from './contest.mjs';
import { FOLDER } from './inputs.mjs';
import { INTERFACES } from './interfaces.mjs';
import { DIFFERS } from './outputs.mjs';
import { csv } from './workloads/csv.mjs';
import { engine } from './workloads/engine.mjs';
import { formats } from './workloads/formats.mjs';
import { history } from './workloads/history.mjs';

const WORKLOADS = [...csv, ...formats, ...engine, ...history];

const USAGE = `npm run bench -- [pattern] [options]
  pattern       only the workloads whose names match
  --who         only the contenders whose names match a pattern
  --rows        sizes, such as 1000,5e6,5e7 (5e6)
  --through     Stepwell's interfaces, of ${Object.keys(INTERFACES)} (cli)
  --runs        timed runs of each contender (5)
  --long        seconds above which a contender's first run is its only one (5)
  --patience    seconds after which Spring Batch, Miller or pandas is stopped; 0 for never (120)
  --quick       leave out those three, and the check of outputs

Workloads: ${WORKLOADS.map(({ name }) => name).join('; ')}`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    who: { type: 'string', default: '' },
    rows: { type: 'string', default: '5e6' },
    through: { type: 'string', default: 'cli' },
    runs: { type: 'string', default: '5' },
    long: { type: 'string', default: '5' },
    patience: { type: 'string', default: '120' },
    quick: { type: 'boolean' },
    help: { type: 'boolean' },
  },
});

const sizes = values.rows.split(',').map(Number);
const options = {
  who: new RegExp(values.who, 'i'),
  interfaces: values.through.split(','),
  runs: Number(values.runs),
  long: Number(values.long),
  patience: Number(values.patience),
  quick: values.quick,
  folder: FOLDER,
};
const chosen = WORKLOADS.filter(({ name }) => new RegExp(positionals[0] ?? '', 'i').test(name));

const isUnderstood =
  chosen.length > 0 &&
  sizes.every((size) => Number.isInteger(size) && size > 0) &&
  options.interfaces.every((key) => key in INTERFACES) &&
  [options.runs, options.long, options.patience].every((figure) => figure >= 0);

/** A workload runs once at each size that it has: one without an input has none, and a cap may make two the same. */
function sizesOf({ input, rows = (asked) => asked, fewestRows = 0 }) {
  return input ? new Set(sizes.filter((size) => size >= fewestRows).map((size) => Math.ceil(rows(size)))) : [undefined];
}

function print(workload, rows, results) {
  for (const [index, { name, seconds, wasStopped, megabytes, runs, output = '' }] of results.entries()) {
    const title = index === 0 ? [workload.name, rows?.toLocaleString('en') ?? ''] : ['', ''];
    const times = [seconds.toFixed(3), (seconds / results[0].seconds).toFixed(2)];
    const figures = [...times.map((time) => (wasStopped ? `> ${time}` : time)), megabytes?.toFixed(0) ?? '', runs];
    console.log(`| ${[...title, name, ...figures, wasStopped ? 'stopped' : output].join(' | ')} |`);
  }
}

if (values.help || !isUnderstood) {
  console.log(USAGE);
  if (!values.help) process.exitCode = 2;
} else {
  fs.mkdirSync(FOLDER, { recursive: true });
  console.log(
    `${cpus().length} × ${cpus()[0].model}, ${process.platform} ${process.arch}, Node ${process.versions.node}\n`,
  );
  console.log('| Workload | Rows | Contender | Seconds | × first | Peak MB | Runs | Output |');
  console.log('|---|--:|---|--:|--:|--:|--:|---|');
  for (const workload of chosen) {
    for (const rows of sizesOf(workload)) {
      try {
        const results = await contest(workload, rows, options);
        print(workload, rows, results);
        if (results.some(({ output }) => output === DIFFERS)) process.exitCode = 1;
      } catch (error) {
        // One failure should not cost the rest of a long run.
        console.error(`${workload.name} FAILED: ${error.message}`);
        process.exitCode = 1;
      }
    }
  }
}
