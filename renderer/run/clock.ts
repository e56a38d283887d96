import { useIntervalFn } from '@vueuse/core';
import { type Ref, ref } from 'vue';
import { useConnection } from '../stores/connection.ts';
import { useRuns } from '../stores/runs.ts';

/** The time for live figures. It stands still while nothing runs, and while the host is away. */
export function useRunClock(milliseconds: number): Ref<number> {
  const connection = useConnection();
  const runs = useRuns();
  const now = ref(connection.lostAt ?? Date.now());
  useIntervalFn(() => {
    if (runs.running.length > 0 && !connection.lostAt) now.value = Date.now();
  }, milliseconds);
  return now;
}
