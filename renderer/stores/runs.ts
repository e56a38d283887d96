import { createEventHook } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed, shallowReactive, shallowRef } from 'vue';
import type { ExecutionView } from '../../main/api/types.ts';
import { call } from '../host/api.ts';
import { isLive } from '../language/status.ts';
import { type Sample, sampled } from '../run/pace.ts';
import { useConnection } from './connection.ts';

/** Ended runs beyond this many are forgotten, and fetched again if they are opened. */
const REMEMBERED = 100;

/** The latest that the host has said of each execution. A live run and a past one are shown from here alike. */
export const useRuns = defineStore('runs', () => {
  const executions = shallowReactive(new Map<number, ExecutionView>());
  const samples = shallowReactive(new Map<number, readonly Sample[]>());
  const runningIds = shallowRef<number[]>([]);
  const running = computed(() => runningIds.value.map((id) => executions.get(id)!));
  /** Rises whenever the history has changed in more than its counts. */
  const revision = shallowRef(0);
  const statusChanged = createEventHook<ExecutionView>();

  function forgetOldest(): void {
    const oldest = [...executions.values()].find(({ status }) => !isLive(status));
    if (!oldest) return;
    executions.delete(oldest.executionId);
    samples.delete(oldest.executionId);
  }

  function store(execution: ExecutionView): void {
    const { executionId, status } = execution;
    const before = executions.get(executionId);
    if (!before && executions.size >= REMEMBERED) forgetOldest();
    executions.set(executionId, execution);
    if (isLive(status)) samples.set(executionId, sampled(samples.get(executionId) ?? [], execution, Date.now()));
    if (before?.status === status) return;
    runningIds.value = [...executions.values()].filter((each) => isLive(each.status)).map((each) => each.executionId);
    if (before) void statusChanged.trigger(execution);
  }

  /** Takes an answer from the host, unless the feed may already have brought something newer. */
  function remember(execution: ExecutionView): ExecutionView {
    if (!executions.has(execution.executionId) || !isLive(execution.status)) store(execution);
    return execution;
  }

  async function load(executionId: number): Promise<ExecutionView> {
    return remember(await call('show', { executionId }));
  }

  useConnection().onEvent((event) => {
    if (event.type === 'execution') {
      const { executionId, status } = event.execution;
      if (executions.get(executionId)?.status !== status) revision.value++;
      store(event.execution);
    } else if (event.type === 'snapshot') {
      const stillRunning = new Set(event.running.map(({ executionId }) => executionId));
      for (const id of runningIds.value) if (!stillRunning.has(id)) void load(id);
      event.running.forEach(store);
      revision.value++;
    } else if (event.subject === 'history') revision.value++;
  });

  return { executions, samples, running, revision, remember, load, onStatusChange: statusChanged.on };
});
