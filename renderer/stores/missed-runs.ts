import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import type { ExecutionView } from '../../main/api/types.ts';
import { call } from '../host/api.ts';
import { useConnection } from '../host/connection.ts';

/** The runs that were cut off, or failed, while no window was there to say so. */
export const useMissedRuns = defineStore('missed-runs', () => {
  const runs = shallowRef<ExecutionView[]>([]);

  async function dismiss(): Promise<void> {
    const executionIds = runs.value.map(({ executionId }) => executionId);
    runs.value = [];
    await call('acknowledgeRuns', { executionIds });
  }

  useConnection().onEvent(async (event) => {
    if (event.type === 'snapshot') runs.value = await call('missedRuns', {});
    if (event.type !== 'execution') return;
    const { executionId, instanceId, status } = event.execution;
    const untouched = runs.value.filter((run) => run.instanceId !== instanceId);
    if (untouched.length < runs.value.length) runs.value = untouched;
    if (status === 'FAILED') await call('acknowledgeRuns', { executionIds: [executionId] });
  });

  return { runs, dismiss };
});
