import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge } from '../api/app/desktop.ts';

const bridge: DesktopBridge = {
  pathOf: (file) => webUtils.getPathForFile(file),
  setMenus: (menus) => ipcRenderer.send('menus', menus),
  showWindow: () => ipcRenderer.send('show'),
  onCommand: (listener) => void ipcRenderer.on('command', (_, id: string) => listener(id)),
  onOpen(listener) {
    ipcRenderer.on('open', (_, paths: string[]) => listener(paths));
    ipcRenderer.send('listening');
  },
};

contextBridge.exposeInMainWorld('desktop', bridge);
