import fs from 'node:fs';
import { join } from 'node:path';
import { seeded } from './seeded.ts';

// A file's content, and a folder's list of entries, each have versions from their last sync to now. After a power cut
// each is at any of them, whatever the others are, and content may be torn between its first and its last.

const LOST = 'lost';
const KEPT = 'kept';
const TEARS = ['cut short', 'zeroed'];
const inWorkspace = (name) => name.startsWith('workspace');

/** What becomes of unsynced entries and content, given the name and whether it is a folder's. */
function fates(random) {
  return {
    'all lost': () => LOST,
    'all kept': () => KEPT,
    'content lost': (_, isFolder) => (isFolder ? KEPT : LOST),
    'names lost': (_, isFolder) => (isFolder ? LOST : KEPT),
    'workspace lost': (name) => (inWorkspace(name) ? LOST : KEPT),
    'outputs lost': (name) => (inWorkspace(name) ? KEPT : LOST),
    'cut short': (_, isFolder) => (isFolder ? KEPT : TEARS[0]),
    zeroed: (_, isFolder) => (isFolder ? KEPT : TEARS[1]),
    mixed: (_, isFolder) => random.pick(isFolder ? [LOST, KEPT, 'between'] : [LOST, KEPT, 'between', ...TEARS]),
  };
}

function addVersion(versions, key, version, first) {
  if (!versions.has(key)) versions.set(key, [first]);
  const list = versions.get(key);
  if (JSON.stringify(list.at(-1)) !== JSON.stringify(version)) list.push(version);
}

function diskAfterCut(folders, files, fateOf, random) {
  const choose = (list, fate) => (fate === LOST ? list[0] : fate === KEPT ? list.at(-1) : random.pick(list));
  const entriesOf = (folder) =>
    Object.entries(choose(folders.get(folder), fateOf(folder, true))).flatMap(([entry, inode]) => {
      const name = join(folder, entry);
      if (inode === 'folder') return [{ name }, ...entriesOf(name)];
      const [list, fate] = [files.get(inode), fateOf(name, false)];
      if (!TEARS.includes(fate) || list.length === 1) return { name, inode, content: choose(list, fate) };
      return { name, inode, content: list.at(-1), tear: fate, synced: list[0] };
    });
  return entriesOf('');
}

/** The different disks that a cut at any point of the trace can leave. Syncs that `ignores` picks never happened. */
export function disksAfterCuts(trace, ignores = () => false) {
  const random = seeded('cuts');
  const [folders, files, disks] = [new Map(), new Map(), new Map()];
  for (const [point, { call, name, synced, disk }] of trace.entries()) {
    for (const [key, now] of Object.entries(disk.folders)) addVersion(folders, key, now, point === 0 ? now : {});
    for (const [key, now] of Object.entries(disk.files)) addVersion(files, key, now, point === 0 ? now : null);
    if (synced && !ignores(name, 'folder' in synced)) {
      const list = synced.inode ? files.get(synced.inode) : folders.get(synced.folder);
      list.splice(0, synced.inode ? list.lastIndexOf(synced.content) : list.length - 1);
    }
    for (const [fate, fateOf] of Object.entries(fates(random))) {
      const entries = diskAfterCut(folders, files, fateOf, random);
      const what = `${fate} after call ${point} (${call} ${name})`;
      disks.set(JSON.stringify(entries), { what, entries, reportedComplete: point === trace.length - 1 });
    }
  }
  return [...disks.values()];
}

function bytesOf({ content, tear, synced }, control) {
  const read = (digest) => (digest ? fs.readFileSync(join(control, digest)) : Buffer.alloc(0));
  const bytes = read(content);
  if (!tear) return bytes;
  const before = read(synced);
  let same = 0;
  while (same < bytes.length && bytes[same] === before[same]) same++;
  const middle = (same + bytes.length) >> 1;
  return tear === 'zeroed' ? bytes.fill(0, same, middle) : bytes.subarray(0, middle);
}

/** Files keep their inodes, and untouched ones their times, as on a real disk. */
export function rebuild({ entries }, { root, control }) {
  fs.rmSync(root, { recursive: true });
  fs.mkdirSync(root);
  for (const entry of entries) {
    const path = join(root, entry.name);
    if (!entry.inode) {
      fs.mkdirSync(path);
      continue;
    }
    fs.linkSync(join(control, entry.inode), path);
    const bytes = bytesOf(entry, control);
    if (!bytes.equals(fs.readFileSync(path))) fs.writeFileSync(path, bytes);
  }
}
