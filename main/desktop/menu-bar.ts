import type { MenuItemConstructorOptions as Item } from 'electron';
import type { DesktopMenu } from '../api/app/desktop.ts';

export interface MenuSetting {
  onMac: boolean;
  developing: boolean;
  choose(id: string): void;
}

const LINE: Item = { type: 'separator' };

/** The page's menus, with the items that each system expects around them. */
export function menuBar(menus: DesktopMenu[], { onMac, developing, choose }: MenuSetting): Item[] {
  const zooming: Item[] = [
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'resetZoom' },
    { role: 'togglefullscreen' },
  ];
  const additions: Record<string, Item[]> = {
    File: [LINE, { role: onMac ? 'close' : 'quit' }],
    View: [LINE, ...zooming, { role: 'toggleDevTools', visible: developing, enabled: developing }],
  };
  const own = menus.map(({ label, items }): Item => {
    const submenu = items.flatMap(({ id, label, keys, enabled, separated }): Item[] => [
      ...(separated ? [LINE] : []),
      // The page hears the keys itself, as it does in a browser.
      {
        label,
        enabled,
        accelerator: keys?.replace('Mod', 'CmdOrCtrl'),
        registerAccelerator: false,
        click: () => choose(id),
      },
    ]);
    return { label, submenu: [...submenu, ...(additions[label] ?? [])] };
  });
  const common: Item[] = [...own.slice(0, 1), { role: 'editMenu' }, ...own.slice(1)];
  return onMac
    ? [{ role: 'appMenu' }, ...common, { role: 'windowMenu' }]
    : [...common, { role: 'help', submenu: [{ role: 'about' }] }];
}
