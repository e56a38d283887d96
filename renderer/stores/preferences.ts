import { defineStore } from 'pinia';
import { shallowRef, watch } from 'vue';
import type { Preferences } from '../../main/api/types.ts';
import { call } from '../host/api.ts';
import { desktop } from '../host/desktop.ts';

/** Kept in the workspace, because a browser's own storage changes with the port. */
export const usePreferences = defineStore('preferences', () => {
  const values = shallowRef<Preferences>({});

  async function load(): Promise<void> {
    values.value = await call('preferences', {});
  }

  async function save(changes: Preferences): Promise<void> {
    values.value = { ...values.value, ...changes };
    await call('savePreferences', changes);
  }

  watch(
    () => values.value.theme,
    async (theme = 'system') => {
      document.documentElement.dataset.theme = theme;
      if (desktop) await call('setTheme', { theme });
    },
  );

  return { values, load, save };
});
