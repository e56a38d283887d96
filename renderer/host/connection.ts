import { createEventHook, promiseTimeout } from '@vueuse/core';
import { defineStore } from 'pinia';
import { ref } from 'vue';
import type { HostEvent } from '../../main/api/types.ts';
import { HostError, readFeed } from './api.ts';

const RETRY_MILLISECONDS = 1000;

/** The window's one event feed, and whether the host is there. */
export const useConnection = defineStore('connection', () => {
  /** `refused` is a host that answers, but not to this page's token. */
  const state = ref<'connecting' | 'connected' | 'lost' | 'refused'>('connecting');
  const lostAt = ref<number>();
  /** How often the host has come back or been replaced. Whatever was fetched before may then be stale. */
  const returns = ref(0);
  const events = createEventHook<HostEvent>();

  function receive(event: HostEvent): void {
    if (event.type === 'snapshot') {
      if (state.value !== 'connecting') returns.value++;
      state.value = 'connected';
      lostAt.value = undefined;
    }
    void events.trigger(event);
  }

  async function stayConnected(): Promise<never> {
    for (;;) {
      const error: unknown = await readFeed(receive).catch((thrown) => thrown);
      state.value = error instanceof HostError && error.code !== 'unreachable' ? 'refused' : 'lost';
      lostAt.value ??= Date.now();
      await promiseTimeout(RETRY_MILLISECONDS);
    }
  }

  return { state, lostAt, returns, stayConnected, onEvent: events.on };
});
