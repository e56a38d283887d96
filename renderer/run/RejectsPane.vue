<script setup lang="ts">
import { ListChecks } from '@lucide/vue';
import { watchThrottled } from '@vueuse/core';
import { ref, shallowRef, useTemplateRef, watch } from 'vue';
import type { ExecutionView, Reject } from '../../main/api/types.ts';
import EmptyState from '../components/EmptyState.vue';
import LoadError from '../components/LoadError.vue';
import type { Column } from '../grid/column.ts';
import DataGrid from '../grid/DataGrid.vue';
import { usePagedRows } from '../grid/paged-rows.ts';
import { call } from '../host/api.ts';
import { totalAccount } from '../language/figures.ts';
import { formatCount, oneLine } from '../language/format.ts';
import { baseName } from '../language/paths.ts';
import { isLive } from '../language/status.ts';

const COLUMNS: Column<Reject>[] = [
  { id: 'line', label: 'Line', width: 96, look: 'count', text: ({ line }) => formatCount(line) },
  { id: 'reason', label: 'Reason', width: 220, grow: 4, text: ({ reason }) => reason },
  { id: 'raw', label: 'Row', width: 200, grow: 4, look: 'mono', text: ({ raw }) => oneLine(raw) },
  { id: 'file', label: 'File', width: 100, grow: 1, look: 'muted', text: ({ file }) => baseName(file ?? '') },
  { id: 'step', label: 'Step', width: 88, look: 'muted', text: ({ step }) => step },
];

const { run, step } = defineProps<{ run: ExecutionView; step?: string }>();
const grid = useTemplateRef<{ scrollTo(top: number): void }>('grid');
const active = ref(-1);
const chosen = shallowRef<Reject>();

const { total, error, rowAt, show, refresh } = usePagedRows(async (offset, limit) => {
  const { rejects, total } = await call('rejects', { executionId: run.executionId, step, offset, limit });
  return { rows: rejects, total };
});

watch(
  () => step,
  () => {
    [active.value, chosen.value] = [-1, undefined];
    grid.value?.scrollTo(0);
    refresh();
  },
);
watch(
  () => rowAt(active.value),
  (reject) => (chosen.value = reject ?? chosen.value),
);
// Rejects become readable when their commit is durable, which is a moment after they are counted.
watchThrottled(() => [run.status, totalAccount(run.steps).rejected > (total.value ?? 0) && run.steps], refresh, {
  throttle: 1000,
});
</script>

<template>
  <LoadError v-if="error" :error @retry="refresh" />
  <EmptyState
    v-else-if="total === 0"
    :icon="ListChecks"
    :title="isLive(run.status) ? 'No rows rejected so far' : 'No rows were rejected'"
    text="A row that the job sets aside is listed here with its line and the reason."
  />
  <template v-else>
    <DataGrid
      ref="grid"
      v-model:active="active"
      label="Rejected rows"
      :columns="COLUMNS"
      :count="total ?? 0"
      :row-at
      @range="show"
    />
    <div v-if="chosen" class="row-detail stack tight wrap" tabindex="0">
      <strong>{{ chosen.reason }}</strong>
      <pre>{{ chosen.raw }}</pre>
      <span v-if="chosen.file" class="small muted">{{ chosen.file }}, line {{ formatCount(chosen.line) }}</span>
    </div>
  </template>
</template>
