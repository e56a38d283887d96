import { useEventListener } from '@vueuse/core';
import { watch } from 'vue';
import type { DesktopMenu } from '../../main/api/types.ts';
import { desktop } from '../host/desktop.ts';
import { type Command, commands, MENUS } from './commands.ts';
import { matchesKeys } from './keys.ts';

/** A dialog has the keyboard to itself. */
function perform(command: Command | undefined): unknown {
  return document.querySelector('[role=dialog]') ? undefined : command?.run();
}

function menuBar(): DesktopMenu[] {
  return MENUS.map((label) => ({
    label,
    items: commands.value
      .filter(({ menu }) => menu === label)
      .map(({ id, label, keys, enabled, separated }) => ({ id, label, keys, enabled, separated })),
  }));
}

/** Binds the commands to their keys, and on the desktop to the menu bar. */
export function useShortcuts(): void {
  useEventListener('keydown', (event) => {
    const command = commands.value.find(({ keys }) => keys && matchesKeys(event, keys));
    if (!command?.enabled || event.defaultPrevented) return;
    // This also keeps the desktop's menu from firing the same command again.
    event.preventDefault();
    return perform(command);
  });

  if (!desktop) return;
  desktop.onCommand((id) => perform(commands.value.find((command) => command.id === id)));
  watch(
    () => JSON.stringify(menuBar()),
    () => desktop?.setMenus(menuBar()),
    { immediate: true },
  );
}
