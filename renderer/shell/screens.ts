import { nextTick, reactive, watch } from 'vue';
import { useRouter } from 'vue-router';
import { useCommand } from '../commands/commands.ts';

/** Where each of the four screens opens. The library and the launcher come back to the job that they were on. */
export function useScreens() {
  const router = useRouter();
  const paths = reactive({ library: '/library', launch: '/launch', run: '/run', history: '/history' });

  watch(
    router.currentRoute,
    ({ path }) => {
      for (const id of ['library', 'launch'] as const) if (path.startsWith(`/${id}`)) paths[id] = path;
    },
    { immediate: true },
  );

  async function open(path: string): Promise<void> {
    await router.push(path);
    await nextTick();
    document.querySelector<HTMLElement>('main [role=grid], main [role=option][aria-selected=true]')?.focus();
  }

  for (const id of Object.keys(paths) as (keyof typeof paths)[]) useCommand(id, { run: () => open(paths[id]) });
  return paths;
}
