// `npm start`. This runs in plain Node, where importing `electron` would start its download and show a stack trace.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { installedFile } from '../../engine/installation.ts';

import { workspaceFolder } from '../server/workspace-folder.ts';
import { documentsFolder } from './launch.ts';

const DOWNLOAD_MILLISECONDS = 300_000;

const require = createRequire(import.meta.url);

function electronProgram(): string | undefined {
  const folder = dirname(require.resolve('electron/package.json'));
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && !fs.existsSync(join(folder, 'path.txt'))) {
    console.error('Downloading Electron, this once…');
    const download = spawnSync(process.execPath, [join(folder, 'install.js')], {
      stdio: 'ignore',
      timeout: DOWNLOAD_MILLISECONDS,
    });
    if (download.status !== 0) return undefined;
  }
  return require('electron') as string;
}

/** Runs the window until it is closed, or says why there can be none. */
function runWindow(): string | undefined {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return 'There is no display';
  const program = electronProgram();
  if (!program) return 'Electron could not be downloaded';
  // An editor that is itself built on Electron may have set this for its terminal.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const { status, signal } = spawnSync(program, [installedFile('dist', 'desktop.js')], { stdio: 'inherit', env });
  return status === 0 || signal === 'SIGINT' || signal === 'SIGTERM' ? undefined : 'Electron cannot run here';
}

// The options are those of `stepwell ui`, and only the workspace matters to the window.
const args = process.argv.slice(2);
const named = args.indexOf('--workspace');
process.env.STEPWELL_HOME = workspaceFolder(named < 0 ? undefined : args.splice(named, 2)[1]);

const obstacle = runWindow();
if (obstacle) {
  console.error(`${obstacle}, so Stepwell is served to your browser instead.`);
  process.chdir(documentsFolder());
  process.argv.splice(2, Infinity, 'ui', ...args);
  await import(pathToFileURL(installedFile('dist', 'cli.js')).href);
}
