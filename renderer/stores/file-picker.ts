import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import type { PathRequest } from '../../main/api/types.ts';
import { call } from '../host/api.ts';
import { desktop } from '../host/desktop.ts';
import { folderOf } from '../language/paths.ts';
import { usePreferences } from './preferences.ts';

/** Picks a path on the host: with the system's dialog on the desktop, and with the folder browser elsewhere. */
export const useFilePicker = defineStore('file-picker', () => {
  const preferences = usePreferences();
  const browsing = shallowRef<{ request: PathRequest; answer(path: string | null): void }>();

  function browse(request: PathRequest): Promise<string | null> {
    return new Promise<string | null>((answer) => (browsing.value = { request, answer })).finally(
      () => (browsing.value = undefined),
    );
  }

  /** Gives an absolute path, or null if the user gave up. It starts in the folder that was used last. */
  async function pick(asked: PathRequest): Promise<string | null> {
    const request = { ...asked, folder: asked.folder ?? preferences.values.lastFolder };
    const path = await (desktop ? call('pickPath', request) : browse(request));
    if (path) void preferences.save({ lastFolder: folderOf(path) });
    return path;
  }

  return { browsing, pick };
});
