<script setup lang="ts">
import { computed } from 'vue';
import type { ExecutionView } from '../../main/api/types.ts';
import ProgressBar from '../components/ProgressBar.vue';
import StatusBadge from '../components/StatusBadge.vue';
import { runPath } from '../language/addresses.ts';
import { fractionDone, runTitle, unfinishedSteps } from '../language/figures.ts';
import { formatPercent } from '../language/format.ts';
import { STATUSES } from '../language/status.ts';

const { run } = defineProps<{ run: ExecutionView }>();
const fraction = computed(() => fractionDone(unfinishedSteps(run)));
</script>

<template>
  <RouterLink :to="runPath(run)" class="run stack tight" :title="runTitle(run)">
    <span class="inline">
      <span class="grow truncate">{{ run.jobName }}</span>
      <span class="small muted">#{{ run.executionId }}</span>
    </span>
    <span class="inline small">
      <span class="grow"><StatusBadge :status="run.status" /></span>
      <span v-if="fraction !== null" class="count muted">{{ formatPercent(fraction) }}</span>
    </span>
    <ProgressBar v-if="fraction !== null" :fraction :tone="STATUSES[run.status].tone" label="Input read" />
  </RouterLink>
</template>

<style scoped>
.run {
  padding: 6px 8px 8px;
}
</style>
