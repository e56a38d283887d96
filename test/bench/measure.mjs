import { spawn } from 'node:child_process';
import fs from 'node:fs';

function read(path) {
  try {
    return fs.readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

function family(pid) {
  const children = read(`/proc/${pid}/task/${pid}/children`).split(' ').filter(Boolean);
  return [pid, ...children.flatMap(family)];
}

/**
 * Adds up each process's own peak, which is never less than the true peak of all of them together. Linux only.
 * It looks less often as a run goes on, so that a long one loses no time to it.
 */
export function watchMemory(pid) {
  const peaks = new Map();
  const started = performance.now();
  let timer;
  function look() {
    for (const member of family(pid)) {
      const kilobytes = /VmHWM:\s*(\d+)/.exec(read(`/proc/${member}/status`))?.[1];
      if (kilobytes) peaks.set(member, Number(kilobytes));
    }
    timer = setTimeout(look, performance.now() - started < 2000 ? 5 : 25).unref();
  }
  look();
  return () => {
    clearTimeout(timer);
    return peaks.size === 0 ? undefined : [...peaks.values()].reduce((a, b) => a + b) / 1024;
  };
}

/**
 * Runs a whole process. Watching memory takes time from it, so a short run gives memory or a fair time, never both.
 * One that outlasts `patience` seconds is stopped.
 */
export function measure([program, ...args], { cwd, memory = false, stdout = undefined, patience = 0 }) {
  const output = stdout ? fs.openSync(stdout, 'w') : 'pipe';
  const started = performance.now();
  const child = spawn(program, args, {
    cwd,
    stdio: ['ignore', output, 'pipe'],
    timeout: Math.ceil(patience * 1000),
    killSignal: 'SIGKILL',
  });
  const peak = memory ? watchMemory(child.pid) : () => undefined;
  let printed = '';
  for (const stream of [child.stdout, child.stderr])
    stream?.on('data', (text) => (printed = (printed + text).slice(-2000)));
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => {
      const result = { seconds: (performance.now() - started) / 1000, megabytes: peak() };
      if (stdout) fs.closeSync(output);
      if (code === 0) resolve(result);
      else if (child.killed) resolve({ ...result, wasStopped: true });
      else reject(new Error(`${program} ${args.join(' ')} ended with ${code ?? signal}:\n${printed}`));
    });
  });
}

export function median(figures) {
  const sorted = figures.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export async function timed(action) {
  const started = performance.now();
  await action();
  return { seconds: (performance.now() - started) / 1000 };
}
