import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// Named for their process, so that the host can clear up after a previewer that it ended halfway.
const prefixOf = (pid: number): string => `stepwell-preview-${pid}-`;

export function makeScratch(): string {
  return fs.mkdtempSync(join(tmpdir(), prefixOf(process.pid)));
}

export async function clearScratch(pid: number): Promise<void> {
  for (const name of await fs.promises.readdir(tmpdir())) {
    if (name.startsWith(prefixOf(pid))) await fs.promises.rm(join(tmpdir(), name), { recursive: true, force: true });
  }
}
