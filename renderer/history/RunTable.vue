<script setup lang="ts">
import { CornerDownRight } from '@lucide/vue';
import { useMediaQuery } from '@vueuse/core';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { useRouter } from 'vue-router';
import type { Account, ExecutionView, HistoryFilter } from '../../main/api/types.ts';
import LoadError from '../components/LoadError.vue';
import LocalTime from '../components/LocalTime.vue';
import StatusBadge from '../components/StatusBadge.vue';
import type { Column } from '../grid/column.ts';
import DataGrid from '../grid/DataGrid.vue';
import { usePagedRows } from '../grid/paged-rows.ts';
import { call } from '../host/api.ts';
import { runPath } from '../language/addresses.ts';
import { formatCount, formatDuration, formatParameters } from '../language/format.ts';
import { isLive } from '../language/status.ts';

import { duration, handlesRows, runStatus, runTitle, totalAccount } from '../language/figures.ts';
import { useRuns } from '../stores/runs.ts';

const props = defineProps<{ filter: HistoryFilter; revision: number }>();
const emit = defineEmits<{ total: [total: number] }>();
/** The runs to compare: two at most. */
const picked = defineModel<ExecutionView[]>('picked', { required: true });

const router = useRouter();
const runs = useRuns();

const roomy = useMediaQuery('(min-width: 1100px)');
const grid = useTemplateRef<{ scrollTo(top: number): void }>('grid');
const active = ref(-1);

const figure = ({ steps }: ExecutionView, name: keyof Account): string =>
  formatCount(steps.some(handlesRows) ? totalAccount(steps)[name] : null);

const COLUMNS: Column<ExecutionView>[] = [
  { id: 'run', label: 'Run', width: 96 },
  { id: 'status', label: 'Status', width: 116 },
  { id: 'job', label: 'Job', width: 96, grow: 2 },
  {
    id: 'values',
    label: 'Parameters',
    width: 96,
    grow: 3,
    look: 'muted',
    text: (run) => formatParameters(run.parameters),
  },
  { id: 'started', label: 'Started', width: 128 },
  {
    id: 'duration',
    label: 'Duration',
    width: 92,
    look: 'count',
    text: (run) => formatDuration(duration(run, run.endTime ?? runs.now)),
  },
  { id: 'written', label: 'Written', width: 96, look: 'count', text: (run) => figure(run, 'written') },
  { id: 'skipped', label: 'Skipped', width: 84, look: 'count', text: (run) => figure(run, 'rejected') },
];
const columns = computed(() =>
  roomy.value
    ? COLUMNS.map((column) => (column.id === 'status' ? { ...column, width: 176 } : column))
    : COLUMNS.filter(({ id }) => id !== 'values'),
);

const rows = usePagedRows(async (offset, limit) => {
  const { executions, total } = await call('history', { ...props.filter, byInstance: true, offset, limit });
  return { rows: executions, total };
});

function rowAt(index: number): ExecutionView | undefined {
  const run = rows.rowAt(index);
  return (run && isLive(run.status) && runs.executions.get(run.executionId)) || run;
}

const isNested = (run: ExecutionView, index: number): boolean => rows.rowAt(index - 1)?.instanceId === run.instanceId;
const isPicked = ({ executionId }: ExecutionView): boolean =>
  picked.value.some((run) => run.executionId === executionId);

function toggle(run: ExecutionView): void {
  picked.value = isPicked(run)
    ? picked.value.filter(({ executionId }) => executionId !== run.executionId)
    : [...picked.value.slice(-1), run];
}

watch(() => props.revision, rows.refresh);
watch(
  () => props.filter,
  () => {
    active.value = -1;
    grid.value?.scrollTo(0);
    rows.refresh();
  },
);
watch(rows.total, (total, before) => {
  if (total === undefined) return;
  // New runs come in at the top, and the selection stays on its run.
  if (active.value >= 0 && before !== undefined && total > before) active.value += total - before;
  emit('total', total);
});
</script>

<template>
  <LoadError v-if="rows.error.value" :error="rows.error.value" @retry="rows.refresh" />
  <DataGrid
    ref="grid"
    v-model:active="active"
    label="Runs"
    :columns
    :count="rows.total.value ?? 0"
    :row-at
    @range="rows.show"
    @open="router.push(runPath($event))"
    @toggle="toggle"
  >
    <template #run="{ row }">
      <span class="inline">
        <input
          type="checkbox"
          tabindex="-1"
          :aria-label="`Compare ${runTitle(row)}`"
          :checked="isPicked(row)"
          @click.stop="toggle(row)"
        />
        <span class="muted count">#{{ row.executionId }}</span>
      </span>
    </template>
    <template #status="{ row }"><StatusBadge :status="runStatus(row)" /></template>
    <template #job="{ row, index }">
      <span v-if="isNested(row, index)" class="inline muted">
        <CornerDownRight aria-hidden="true" /><span class="truncate">Attempt {{ row.attempt }}</span>
      </span>
      <span v-else class="inline" :title="row.jobName">
        <span class="truncate">{{ row.jobName }}</span>
        <span v-if="row.attempt > 1 && roomy" class="tag">attempt {{ row.attempt }}</span>
      </span>
    </template>
    <template #started="{ row }"><LocalTime :time="row.createTime" /></template>
  </DataGrid>
</template>

<style scoped>
input {
  flex: none;
  margin: 0;
}
</style>
