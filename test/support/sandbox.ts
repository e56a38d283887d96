import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

export const ROOT = resolve(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.js');
export const ORDERS = join(ROOT, 'test/fixtures/orders');
export const ON_WINDOWS = process.platform === 'win32';

/** A relative path, or a text that holds some, as a test spells it. */
export const withSlashes = (text) => text.replaceAll(sep, '/');

/** A temporary folder with a workspace of its own, in which a test runs the real command. Gone when the test ends. */
export function sandbox(files = {}) {
  // The temporary folder lies behind a link on macOS, and may have a short name such as RUNNER~1 on Windows.
  const folder = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'sw-')));
  const workspace = join(folder, '.workspace');
  const children = new Set();
  onTestFinished(async () => {
    for (const child of children) child.kill('SIGKILL');
    // Windows keeps a folder for as long as a dying process works in it.
    await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 10 });
  });

  const path = (name) => resolve(folder, name);

  function write(name, content) {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), content);
    return path(name);
  }

  /** Starts `stepwell ...args`; `ended` gives its exit code and output. */
  function start(args, env = {}) {
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: folder,
      env: { ...process.env, STEPWELL_HOME: workspace, ...env },
    });
    children.add(child);
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    const ended = new Promise((done) => child.on('close', (code) => done({ code, ...output })));
    return { child, output, ended };
  }

  /** Runs a command with `--json`, and gives its exit code and the parsed document. */
  async function json(...args) {
    const { code, stdout, stderr } = await start([...args, '--json']).ended;
    if (!stdout) throw new Error(`stepwell ${args.join(' ')} printed nothing (exit ${code}): ${stderr}`);
    return { code, body: JSON.parse(stdout) };
  }

  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    folder,
    workspace,
    path,
    write,
    read: (name) => fs.readFileSync(path(name), 'utf8'),
    bytes: (name) => fs.readFileSync(path(name)),
    exists: (name) => fs.existsSync(path(name)),
    writeOrders: (name, rows) =>
      execFileSync(process.execPath, [join(ORDERS, 'make-orders.mjs'), String(rows), path(name)]),
    start,
    stepwell: (...args) => start(args).ended,
    json,
  };
}

/** Polls until `probe` gives something truthy, and gives that. The test's own time limit ends a hang. */
export async function until(probe) {
  for (;;) {
    const found = await probe();
    if (found) return found;
    await sleep(20);
  }
}

/** A process that has died, and that nothing has reaped yet, does not count. */
export function isAlive(pid) {
  try {
    if (process.platform === 'linux') return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
