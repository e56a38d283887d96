// Loaded by NODE_OPTIONS into the host, the runner and its worker threads. It sees each call at node:fs that changes
// something under `root`, in one order over all of them, and records it, fails it, or kills a process just before it.
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const { isAbsolute, join, relative, resolve, sep } = require('node:path');
const { isMainThread } = require('node:worker_threads');

const { root, control, record, trap } = JSON.parse(process.env.STEPWELL_TEST_PLAN);
const inRunner = !isMainThread || process.argv[1].endsWith('runner.cjs');
const note = (name) => join(control, name);
if (inRunner && isMainThread) fs.writeFileSync(note('runner'), String(process.pid));

/** No promise rests on these. */
const UNPROMISED = /^workspace\/(run|logs)(\/|$)|throughput/;
const descriptors = new Map();
let inside = false;

/** Runs `action` with its own calls unseen. */
function unseen(action) {
  inside = true;
  try {
    return action();
  } finally {
    inside = false;
  }
}

function nameOf(target) {
  if (typeof target === 'number') return descriptors.get(target);
  const name = relative(root, resolve(String(target)));
  // From another drive of Windows there is no relative path.
  return name.startsWith('..') || isAbsolute(name) ? undefined : name.replaceAll(sep, '/');
}

function keepContent(path) {
  const bytes = fs.readFileSync(path);
  const digest = createHash('sha1').update(bytes).digest('hex');
  if (!fs.existsSync(note(digest))) fs.writeFileSync(note(digest), bytes);
  return digest;
}

/** Each folder's entries and each file's content. A second link keeps a file's inode from being used again. */
function scan(folder = '', disk = { folders: {}, files: {} }) {
  const entries = (disk.folders[folder] = {});
  for (const name of fs.readdirSync(join(root, folder)).sort()) {
    const path = join(root, folder, name);
    if (UNPROMISED.test(join(folder, name))) continue;
    try {
      const stats = fs.statSync(path);
      if (stats.isDirectory()) {
        scan(join(folder, name), disk);
        entries[name] = 'folder';
        continue;
      }
      const inode = `inode-${stats.ino}`;
      if (!fs.existsSync(note(inode))) fs.linkSync(path, note(inode));
      disk.files[inode] = keepContent(note(inode));
      entries[name] = inode;
    } catch (error) {
      // A library's own thread has removed it meanwhile.
      if (error.code !== 'ENOENT') throw error;
    }
  }
  return disk;
}

function inTurn(action) {
  if (!record) return action();
  for (;;) {
    try {
      fs.mkdirSync(note('turn'));
      break;
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  try {
    return action();
  } finally {
    fs.rmdirSync(note('turn'));
  }
}

function trace(call, name, synced) {
  if (record) fs.appendFileSync(note('trace'), `${JSON.stringify({ call, name, synced, disk: scan() })}\n`);
}

/** What a sync that begins now will have made durable. */
function covered(name) {
  if (!record) return undefined;
  const stats = fs.statSync(join(root, name));
  if (stats.isDirectory()) return { folder: name };
  return { inode: `inode-${stats.ino}`, content: keepContent(join(root, name)) };
}

function kill(victim) {
  const runner = fs.existsSync(note('runner')) && Number(fs.readFileSync(note('runner'), 'utf8'));
  const host = inRunner ? process.ppid : process.pid;
  const pids = [victim !== 'runner' && host, victim !== 'host' && runner].filter(Boolean);
  for (const pid of pids.sort((a, b) => (a === process.pid) - (b === process.pid))) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  }
}

/** Counts the call, springs the trap if its turn has come, and gives the error that the call must fail with. */
function meet(call, name) {
  const line = `${call} ${name}`;
  fs.appendFileSync(note('calls'), `${line}\n`);
  if (!trap || !new RegExp(trap.calls ?? '').test(line)) return undefined;
  fs.appendFileSync(note('count'), '.');
  if (fs.statSync(note('count')).size < trap.at) return undefined;
  if (!fs.existsSync(note('sprung'))) fs.writeFileSync(note('sprung'), line);
  else if (!trap.lasting) return undefined;
  if (trap.victim) kill(trap.victim);
  return trap.code && Object.assign(new Error(`${trap.code}: ${call}`), { code: trap.code, syscall: call });
}

const writes = (flags = 'r') => (typeof flags === 'number' ? (flags & 3) !== 0 : flags !== 'r');
const isWatched = (name) => !inside && name !== undefined && !UNPROMISED.test(name);

const CALLS = {
  openSync: 'open',
  closeSync: 'close',
  writeSync: 'write',
  writeFileSync: 'write',
  appendFileSync: 'write',
  ftruncateSync: 'truncate',
  fsyncSync: 'sync',
  fdatasyncSync: 'sync',
  renameSync: 'rename',
  linkSync: 'link',
  unlinkSync: 'unlink',
  rmSync: 'unlink',
  mkdirSync: 'mkdir',
  chmodSync: 'chmod',
};

const readOnly = new Set();

for (const [method, call] of Object.entries(CALLS)) {
  const real = fs[method];
  fs[method] = (...args) => {
    const target = args[call === 'rename' || call === 'link' ? 1 : 0];
    const name = inside ? undefined : nameOf(target);
    if (!isWatched(name)) return real(...args);
    const perform = () => {
      const result = real(...args);
      if (call === 'open') descriptors.set(result, name);
      if (call === 'open' && !writes(args[1])) readOnly.add(result);
      return result;
    };
    if (call === 'close') descriptors.delete(target);
    return unseen(() => {
      if (call === 'open' ? !writes(args[1]) : call === 'close' && readOnly.delete(target)) return perform();
      const fault = meet(call, name);
      if (fault) {
        // A failed write has often stored a part, and a failed close has closed.
        if (method === 'writeSync') real(args[0], args[1], args[2], args[3] >> 1, args[4]);
        if (call === 'close') perform();
        throw typeof target === 'number' ? fault : Object.assign(fault, { path: String(target) });
      }
      if (call === 'close') return perform();
      return inTurn(() => {
        const result = perform();
        trace(call, name, call === 'sync' || args[2]?.flush ? covered(name) : undefined);
        return result;
      });
    });
  };
}

const { fdatasync } = fs;
fs.fdatasync = (descriptor, done) => {
  const name = nameOf(descriptor);
  if (!isWatched(name)) return fdatasync(descriptor, done);
  const fault = unseen(() => meet('sync', name));
  if (fault) return setImmediate(done, fault);
  const synced = unseen(() => inTurn(() => covered(name)));
  fdatasync(descriptor, (error) => {
    unseen(() => inTurn(() => trace('sync', name, synced)));
    done(error);
  });
};

for (const [method, call] of Object.entries({ writeFile: 'write', rm: 'unlink' })) {
  const real = fs.promises[method];
  fs.promises[method] = async (path, ...rest) => {
    const name = nameOf(path);
    if (!isWatched(name)) return real(path, ...rest);
    const fault = unseen(() => meet(call, name));
    if (fault) throw Object.assign(fault, { path });
    await real(path, ...rest);
    unseen(() => inTurn(() => trace(call, name)));
  };
}

if (record && isMainThread && !inRunner) unseen(() => trace('start', ''));
