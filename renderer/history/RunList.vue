<script setup lang="ts">
import type { ExecutionView } from '../../main/api/types.ts';
import LocalTime from '../components/LocalTime.vue';
import StatusBadge from '../components/StatusBadge.vue';
import { runPath } from '../language/addresses.ts';
import { runStatus, runTitle } from '../language/figures.ts';
import { outcome } from '../language/sentences.ts';
import { isLive } from '../language/status.ts';

/** A few runs, each a link. */
defineProps<{ runs: ExecutionView[]; ofOneJob?: boolean }>();
</script>

<template>
  <ul>
    <li v-for="run in runs" :key="run.executionId">
      <RouterLink :to="runPath(run)">
        <span class="truncate">{{ ofOneJob ? `#${run.executionId}` : runTitle(run) }}</span>
        <StatusBadge :status="runStatus(run)" />
        <span class="muted truncate">{{ isLive(run.status) ? '' : outcome(run) }}</span>
        <LocalTime class="muted count" :time="run.createTime" />
      </RouterLink>
    </li>
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  grid-template-columns: fit-content(32%) auto minmax(0, 1fr) auto;
  column-gap: 16px;
}

li,
a {
  display: grid;
  grid-column: 1 / -1;
  grid-template-columns: subgrid;
}

a {
  align-items: center;
  height: var(--row);
  border-bottom: 1px solid var(--border);
  color: inherit;
  text-decoration: none;
}

a:hover {
  background: var(--sunken);
}
</style>
