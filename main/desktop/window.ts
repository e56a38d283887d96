import { app, BrowserWindow, dialog, Menu, nativeTheme } from 'electron';
import { installedFile } from '../../engine/installation.ts';
import type { DesktopMenu } from '../api/app/desktop.ts';
import { menuBar } from './menu-bar.ts';

export const SCHEME = 'stepwell';

const PERMISSIONS = ['notifications', 'clipboard-sanitized-write'];
const BEYOND_RELOADING = ['clean-exit', 'launch-failed', 'integrity-failure'];

/** The app's one window. Closing it quits. */
export class AppWindow {
  readonly frame = new BrowserWindow({
    name: 'main',
    windowStatePersistence: true,
    title: 'Stepwell',
    icon: installedFile('resources', 'icons', 'icon.png'),
    width: 1280,
    height: 800,
    minWidth: 900,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
    webPreferences: {
      preload: installedFile('dist', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  private readonly pageListens = new Promise((listens) => this.frame.webContents.ipc.once('listening', listens));
  private mayClose = false;

  constructor(heldRuns: () => number) {
    const { webContents } = this.frame;
    this.confine();
    this.showMenus([]);
    webContents.ipc.on('menus', (_, menus: DesktopMenu[]) => this.showMenus(menus));
    webContents.ipc.on('show', () => this.show());
    webContents.on('context-menu', (_, { isEditable, selectionText }) => {
      const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
      if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup();
    });
    // Runs go on in the host, so a new page picks up where the dead one was.
    webContents.on('render-process-gone', (_, { reason }) => {
      if (!BEYOND_RELOADING.includes(reason)) setImmediate(() => webContents.isDestroyed() || webContents.reload());
    });
    webContents.on('will-prevent-unload', (event) => {
      const question = { message: 'A job has changes that are not saved.', buttons: ['Cancel', 'Discard them'] };
      this.mayClose = dialog.showMessageBoxSync(this.frame, { type: 'warning', cancelId: 0, ...question }) === 1;
      if (this.mayClose) event.preventDefault();
    });
    this.frame.on('close', (event) => {
      if (this.mayClose || heldRuns() === 0) return;
      event.preventDefault();
      void this.askBeforeClosing(heldRuns());
    });
  }

  load(): Promise<void> {
    return this.frame.loadURL(`${SCHEME}://app/`);
  }

  /** Comes to the front, and hands the page these files as if they had been dropped on it. */
  open(paths: string[]): void {
    if (this.frame.isDestroyed()) return;
    this.show();
    void this.pageListens.then(() => this.frame.webContents.send('open', paths));
  }

  private show(): void {
    if (this.frame.isMinimized()) this.frame.restore();
    this.frame.show();
  }

  /** The page goes nowhere, opens nothing and reaches no network. */
  private confine(): void {
    const { webContents } = this.frame;
    const { session } = webContents;
    webContents.on('will-navigate', (event) => event.preventDefault());
    webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
    session.setPermissionCheckHandler((_, permission) => PERMISSIONS.includes(permission));
    session.setPermissionRequestHandler((_, permission, answer) => answer(PERMISSIONS.includes(permission)));
    session.webRequest.onBeforeRequest({ urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'] }, (_, answer) =>
      answer({ cancel: true }),
    );
    // It would fetch its dictionaries.
    session.setSpellCheckerEnabled(false);
  }

  private showMenus(menus: DesktopMenu[]): void {
    const template = menuBar(menus, {
      onMac: process.platform === 'darwin',
      developing: !app.isPackaged,
      choose: (id) => this.frame.webContents.send('command', id),
    });
    Menu.setApplicationMenu(Menu.buildFromTemplate(template));
  }

  private async askBeforeClosing(runs: number): Promise<void> {
    const { response } = await dialog.showMessageBox(this.frame, {
      type: 'question',
      message: runs === 1 ? 'A job is still running.' : `${runs} jobs are still running.`,
      detail: 'If you quit, each stops at its next checkpoint, and you can resume it later.',
      buttons: ['Keep running', 'Stop and quit'],
      defaultId: 0,
      cancelId: 0,
    });
    this.mayClose = response === 1;
    if (this.mayClose) this.frame.close();
  }
}
