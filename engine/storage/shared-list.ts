import fs from 'node:fs';

// A file of JSON lines to which several threads or processes may append at once. Each entry starts a new line, so one
// that a crash tore spoils no other.

/** The entries are durable on return; a new file's name is so once its folder is synced. */
export function appendEntries(path: string, entries: readonly unknown[]): void {
  fs.appendFileSync(path, entries.map((entry) => `\n${JSON.stringify(entry)}`).join(''), { mode: 0o600, flush: true });
}

/** A missing file has none. A torn entry is left out: the crash came before anything could rely on it. */
export function readEntries<Entry>(path: string): Entry[] {
  const lines = fs.existsSync(path) ? fs.readFileSync(path, 'utf8').split('\n') : [];
  return lines.flatMap((line): Entry[] => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}
