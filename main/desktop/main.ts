import fs from 'node:fs';
import { resolve } from 'node:path';
import { app, dialog, powerSaveBlocker, protocol } from 'electron';
import { messageOf } from '../../engine/errors.ts';
import packageJson from '../../package.json' with { type: 'json' };
import { desktopOperations } from '../api/app/desktop.ts';
import { createAppHandler } from '../server/app-handler.ts';
import { connect } from '../server/connection.ts';
import { workspaceFolder } from '../server/workspace-folder.ts';
import { electronDesktop } from './electron-desktop.ts';
import { documentsFolder, filesAmong } from './launch.ts';
import { stopRunsAndClose, watchActivity } from './runs.ts';
import { AppWindow, SCHEME } from './window.ts';

const APP_ID = 'app.stepwell.workstation';

const toOpen = filesAmong(process.argv.slice(1));
let window: AppWindow | undefined;

function open(paths: string[]): void {
  if (window) window.open(paths);
  else toOpen.push(...paths);
}

async function start(): Promise<void> {
  // Linux has no defaults for it.
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: packageJson.version });
  const workspace = workspaceFolder();
  // The system knows where it is when it has another name, or has been moved to OneDrive.
  process.chdir(documentsFolder(() => app.getPath('documents')));
  const connection = await connect(workspace, { keepSpare: true });
  const { frame } = (window = new AppWindow(() => connection.heldRuns().length));
  protocol.handle(SCHEME, createAppHandler(connection, desktopOperations(electronDesktop(frame))));

  let blocker: number | undefined;
  watchActivity(connection, (progress) => {
    if (!frame.isDestroyed()) frame.setProgressBar(progress);
    if (progress >= 0) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  });

  app.once('will-quit', (event) => {
    event.preventDefault();
    app.releaseSingleInstanceLock();
    void stopRunsAndClose(connection).finally(() => app.exit());
  });
  await window.load();
  open(toOpen);
}

// All of this must be done before the app is ready, and so without awaiting anything.
app.setName('Stepwell');
// The default would be the workspace's own folder on macOS, which ignores letter case.
const userData = resolve(app.getPath('appData'), 'stepwell-window');
fs.mkdirSync(userData, { recursive: true });
app.setPath('userData', userData);
if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
protocol.registerSchemesAsPrivileged([
  { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, stream: true } },
]);

if (app.requestSingleInstanceLock({ paths: toOpen })) {
  app.on('second-instance', (_event, _argv, _folder, data) => open((data as { paths: string[] }).paths));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    open([path]);
  });
  app
    .whenReady()
    .then(start)
    .catch((error: unknown) => {
      dialog.showErrorBox('Stepwell cannot start', messageOf(error));
      app.exit(1);
    });
} else app.quit();
