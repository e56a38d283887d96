import fs from 'node:fs';
import { join } from 'node:path';
import { through } from './interfaces.mjs';
import { measure, median } from './measure.mjs';
import { comparingWith } from './outputs.mjs';

// A workload has a name and contenders, of which the first is the measure of the others. It may also have:
//   input(rows)  makes its input, and gives the path
//   rows(asked)  the rows that it runs on, if not those asked for
//   fewestRows   below which it is left out
//   extension    of its output, if that is not csv
//   interfaces   that it always runs through

function entrantsOf(workload, rows, { who, quick, interfaces }) {
  function canRun({ name, mostRows, installed }) {
    let obstacle;
    if (rows > mostRows) obstacle = `runs up to ${mostRows.toLocaleString('en')} rows`;
    else if (installed?.() === false) obstacle = 'is not installed';
    if (obstacle) console.error(`${workload.name}: ${name} ${obstacle}; skipped.`);
    return !obstacle;
  }
  return workload.contenders
    .flatMap((contender) => through(workload.interfaces ?? interfaces, contender))
    .filter((contender) => who.test(contender.name) && !(contender.slow && quick))
    .filter(canRun);
}

async function runOnce(contender, places, { memory, patience }) {
  if (contender.run) return contender.run(places, { memory });
  return measure(await contender.command(places), {
    cwd: places.folder,
    memory,
    stdout: contender.printsOutput ? places.output : undefined,
    patience: contender.slow ? patience : 0,
  });
}

/**
 * Runs a workload's contenders in turns, and gives each one's result. A first round warms the caches, and gives
 * memory and the check of outputs. A run of more than `long` seconds gains nothing from that, and is the only one.
 */
export async function contest(workload, rows, options) {
  const entrants = entrantsOf(workload, rows, options);
  if (entrants.length === 0) return [];
  const input = await workload.input?.(rows);
  const scratch = fs.mkdtempSync(join(options.folder, 'run-'));
  const remove = (folder) => fs.rmSync(folder, { recursive: true, force: true });
  const isChecked = !options.quick && Boolean(workload.input ?? workload.extension);
  let compare;

  async function turn(contender, isFirst) {
    const folder = fs.mkdtempSync(join(scratch, 'turn-'));
    const output = join(folder, `out.${workload.extension ?? 'csv'}`);
    const result = await runOnce(contender, { input, output, folder, rows }, { ...options, memory: isFirst });
    if (isFirst && isChecked && !contender.writesNothing && !result.wasStopped) {
      if (!compare) {
        compare = comparingWith(output);
        return result;
      }
      result.output = await compare(output, contender);
    }
    remove(folder);
    return result;
  }

  const entries = [];
  try {
    for (const contender of entrants) entries.push({ contender, first: await turn(contender, true), times: [] });
    const repeated = entries.filter(({ first }) => !first.wasStopped && first.seconds <= options.long);
    for (let round = 0; round < options.runs; round++) {
      for (const { contender, times } of repeated) times.push((await turn(contender, false)).seconds);
    }
  } finally {
    remove(scratch);
  }
  return entries.map(({ contender, first, times }) => ({
    ...first,
    name: contender.name,
    runs: times.length || 1,
    seconds: times.length > 0 ? median(times) : first.seconds,
  }));
}
