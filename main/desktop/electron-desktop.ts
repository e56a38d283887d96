import fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { app, BrowserWindow, dialog, nativeTheme, shell } from 'electron';
import type { Desktop, PathRequest } from '../api/app/desktop.ts';

async function pickPath(parent: BrowserWindow, request: PathRequest): Promise<string | null> {
  const { kind, title, folder = process.cwd(), name = '', extensions } = request;
  const filters = extensions && kind !== 'folder' ? [{ name: extensions.join(', '), extensions }] : [];
  // Unlike the folder browser, a native dialog will not take a name that its filter hides.
  if (filters.length > 0 && kind === 'open') filters.push({ name: 'All files', extensions: ['*'] });
  const options = { title, defaultPath: join(folder, name), filters };
  if (kind === 'save') {
    const properties = ['createDirectory' as const, 'showOverwriteConfirmation' as const];
    return (await dialog.showSaveDialog(parent, { ...options, properties })).filePath || null;
  }
  const properties = [kind === 'folder' ? ('openDirectory' as const) : ('openFile' as const)];
  return (await dialog.showOpenDialog(parent, { ...options, properties })).filePaths[0] ?? null;
}

async function printToPdf(html: string): Promise<Uint8Array> {
  // From a file, because a data: address holds 2 MB at most.
  const folder = await fs.mkdtemp(join(tmpdir(), 'stepwell-'));
  const printer = new BrowserWindow({ show: false, webPreferences: { javascript: false, sandbox: true } });
  try {
    await fs.writeFile(join(folder, 'report.html'), html);
    await printer.loadFile(join(folder, 'report.html'));
    const pageSize = ['US', 'CA'].includes(app.getLocaleCountryCode()) ? 'Letter' : 'A4';
    return await printer.webContents.printToPDF({ pageSize, printBackground: true });
  } finally {
    printer.destroy();
    // Windows keeps the file until the page's process has let go of it.
    await fs.rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function electronDesktop(parent: BrowserWindow): Desktop {
  return {
    pickPath: (request) => pickPath(parent, request),
    // It answers with a message if it fails.
    open: async (path) => (await shell.openPath(path)) === '',
    reveal: (path) => shell.showItemInFolder(path),
    printToPdf,
    setTheme: (theme) => void (nativeTheme.themeSource = theme),
  };
}
