import fs from 'node:fs';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { realPath } from '../../engine/artifacts/files/paths.ts';
import { Refusal } from '../../engine/errors.ts';
import { Workspace } from '../../engine/operator/workspace.ts';
import { makeFolder } from '../../engine/storage/disk.ts';

/** The given folder, else `STEPWELL_HOME`, else the user's data folder. */
export function workspaceFolder(given?: string): string {
  return resolve(given || process.env.STEPWELL_HOME || envPaths('stepwell', { suffix: '' }).data);
}

/** Makes the folder if need be. One that already holds other things keeps its permissions; ours in it are private. */
export function ensureWorkspace(folder: string): Workspace {
  if (fs.existsSync(folder) && !fs.statSync(folder).isDirectory()) {
    throw new Refusal('bad-workspace', 'A workspace is a folder, and this is a file.', { place: { file: folder } });
  }
  makeFolder(folder);
  if (fs.readdirSync(folder).length === 0) fs.chmodSync(folder, 0o700);
  const workspace = new Workspace(realPath(folder));
  makeFolder(workspace.sockets, 0o700);
  return workspace;
}
