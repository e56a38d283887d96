<script setup lang="ts">
import { Unplug } from '@lucide/vue';
import { useTimestamp } from '@vueuse/core';
import NoticeBanner from '../components/NoticeBanner.vue';
import { useConnection } from '../host/connection.ts';
import { desktop } from '../host/desktop.ts';
import { formatDuration } from '../language/format.ts';

const connection = useConnection();
const now = useTimestamp({ interval: 1000 });
const age = (): string => formatDuration(Math.max(1, Math.round((now.value - connection.lostAt!) / 1000)) * 1000);
</script>

<template>
  <NoticeBanner tone="warning" :icon="Unplug" class="shell-banner">
    <p v-if="connection.state === 'refused'" role="alert">
      <strong>This page’s address is no longer valid.</strong> Open the one that <code>stepwell ui</code> printed last.
    </p>
    <p v-else>
      <strong role="alert">Stepwell is not answering.</strong> The figures here are {{ age() }} old.
      <template v-if="desktop">Trying again…</template>
      <template v-else>If it was closed, start <code>stepwell ui</code> again.</template>
    </p>
  </NoticeBanner>
</template>
