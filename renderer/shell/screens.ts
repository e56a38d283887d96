import { reactive, watch } from 'vue';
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
  for (const id of Object.keys(paths) as (keyof typeof paths)[]) useCommand(id, { run: () => router.push(paths[id]) });
  return paths;
}
