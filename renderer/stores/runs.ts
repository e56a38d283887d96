import { createEventHook, useIntervalFn } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed, shallowReactive, shallowRef } from 'vue';
import type { ExecutionView } from '../../main/api/types.ts';
import { call } from '../host/api.ts';
import { useConnection } from '../host/connection.ts';
import { isLive } from '../language/status.ts';
import { type Sample, sampled } from './pace.ts';

/** Ended runs beyond this many are forgotten, and fetched again if they are opened. */
const REMEMBERED = 100;
/** All counts and clocks move together, so that watching costs a few frames a second however much is running. */
const TICK_MILLISECONDS = 225;

/** The latest that the host has said of each execution. A live run and a past one are shown from here alike. */
export const useRuns = defineStore('runs', () => {
  const executions = shallowReactive(new Map<number, ExecutionView>());
  const samples = shallowReactive(new Map<number, readonly Sample[]>());
  const runningIds = shallowRef<number[]>([]);
  const running = computed(() => runningIds.value.map((id) => executions.get(id)!));
  /** Rises whenever the history has changed in more than its counts. */
  const revision = shallowRef(0);
  /** The time for live figures. It stands still while nothing runs, and while the host is away. */
  const now = shallowRef(Date.now());
  const statusChanged = createEventHook<ExecutionView>();
  const connection = useConnection();
  /** Progress that waits for the next tick, with the time at which it came. */
  const waiting = new Map<number, [ExecutionView, number]>();

  function forgetOldest(): void {
    const oldest = [...executions.values()].find(({ status }) => !isLive(status));
    if (!oldest) return;
    executions.delete(oldest.executionId);
    samples.delete(oldest.executionId);
  }

  function store(execution: ExecutionView, time = Date.now()): void {
    const { executionId, status } = execution;
    waiting.delete(executionId);
    now.value = Date.now();
    const before = executions.get(executionId);
    if (!before && executions.size >= REMEMBERED) forgetOldest();
    executions.set(executionId, execution);
    if (isLive(status)) samples.set(executionId, sampled(samples.get(executionId) ?? [], execution, time));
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

  useIntervalFn(() => {
    for (const [execution, time] of waiting.values()) store(execution, time);
    if (runningIds.value.length > 0 && !connection.lostAt) now.value = Date.now();
  }, TICK_MILLISECONDS);

  connection.onEvent((event) => {
    if (event.type === 'execution') {
      const { executionId, status } = event.execution;
      const progressed = isLive(status) && executions.get(executionId)?.status === status;
      if (progressed) waiting.set(executionId, [event.execution, Date.now()]);
      else {
        revision.value++;
        store(event.execution);
      }
    } else if (event.type === 'snapshot') {
      const stillRunning = new Set(event.running.map(({ executionId }) => executionId));
      for (const id of runningIds.value) if (!stillRunning.has(id)) void load(id);
      for (const execution of event.running) store(execution);
      revision.value++;
    } else if (event.subject === 'history') revision.value++;
  });

  return { executions, samples, running, now, revision, remember, load, onStatusChange: statusChanged.on };
});
