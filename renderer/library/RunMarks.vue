<script setup lang="ts">
import { computed } from 'vue';
import type { Outcome } from '../../main/api/types.ts';
import { formatTime } from '../language/format.ts';
import { shownStatus, STATUSES } from '../language/status.ts';

/** The latest runs as small marks, oldest first. One that did not complete is shorter, so colour is not all. */
const { recent } = defineProps<{ recent: Outcome[] }>();
const marks = computed(() => recent.toReversed().map((run) => ({ run, ...STATUSES[shownStatus(run.status, run)] })));
const completed = computed(() => recent.filter(({ status }) => status === 'COMPLETED').length);
</script>

<template>
  <span class="marks" role="img" :aria-label="`${completed} of the last ${recent.length} runs completed`">
    <span
      v-for="{ run, tone, label } in marks"
      :key="run.executionId"
      :class="{ short: run.status !== 'COMPLETED' }"
      :data-tone="tone"
      :title="`#${run.executionId}: ${label}, ${formatTime(run.createTime)}`"
    />
  </span>
</template>

<style scoped>
.marks {
  display: flex;
  flex: none;
  align-items: flex-end;
  gap: 2px;
  height: 12px;
}

.marks span {
  width: 4px;
  height: 100%;
  border-radius: 1px;
  background: var(--tone);
}

.marks .short {
  height: 55%;
}
</style>
