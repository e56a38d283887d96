<script setup lang="ts">
import { computed, watch } from 'vue';
import type { ExecutionView, HistoryFilter } from '../../main/api/types.ts';
import LoadError from '../components/LoadError.vue';
import StatusBadge from '../components/StatusBadge.vue';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { runPath } from '../language/addresses.ts';
import { duration, runStatus, stepStatus } from '../language/figures.ts';
import { formatDuration, formatTime } from '../language/format.ts';
import { STATUSES } from '../language/status.ts';

const SHOWN_RUNS = 60;

const props = defineProps<{ filter: HistoryFilter; revision: number }>();
const emit = defineEmits<{ total: [total: number] }>();

const {
  data: page,
  error,
  reload,
} = useQuery(
  () => [props.filter, props.revision],
  () => call('history', { ...props.filter, limit: SHOWN_RUNS }),
);
watch(page, () => page.value && emit('total', page.value.total));

const runs = computed(() => page.value?.executions ?? []);
// The run with the most steps gives the order; a resumed one begins in the middle.
const steps = computed(
  () =>
    new Set(
      runs.value
        .toSorted((a, b) => b.steps.length - a.steps.length)
        .flatMap((run) => run.steps.map(({ name }) => name)),
    ),
);
const timeOf = (run: ExecutionView): number => duration(run, run.lastUpdated) ?? 0;
const longest = computed(() => Math.max(1, ...runs.value.map(timeOf)));

const describe = (run: ExecutionView): string =>
  `Run #${run.executionId}: ${STATUSES[runStatus(run)].label}, ${formatDuration(timeOf(run))}, ${formatTime(run.createTime)}`;

function cellsOf(name: string) {
  return runs.value.map((run) => {
    const step = run.steps.findLast((each) => each.name === name);
    return { run, status: step && stepStatus(step, run) };
  });
}
</script>

<template>
  <LoadError v-if="error" :error @retry="reload" />
  <div class="scroll" role="region" aria-label="Steps against runs" tabindex="0">
    <table v-if="runs.length > 0">
      <thead>
        <tr>
          <th class="name small muted">Duration, up to {{ formatDuration(longest) }}</th>
          <th v-for="run in runs" :key="run.executionId" scope="col">
            <RouterLink
              :to="runPath(run)"
              class="run small"
              :data-tone="STATUSES[runStatus(run)].tone"
              :title="describe(run)"
              :aria-label="describe(run)"
            >
              <span class="bar" :style="{ height: `${(timeOf(run) / longest) * 72}px` }" />{{ run.executionId }}
            </RouterLink>
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="name in steps" :key="name">
          <th scope="row" class="name truncate" :title="name">{{ name }}</th>
          <td v-for="{ run, status } in cellsOf(name)" :key="run.executionId">
            <RouterLink
              v-if="status"
              class="cell"
              :to="{ path: runPath(run), query: { step: name } }"
              :data-tone="STATUSES[status].tone"
            >
              <StatusBadge :status compact />
            </RouterLink>
          </td>
        </tr>
      </tbody>
    </table>
    <p v-if="page" class="padded small muted">
      Newest first{{ page.total > SHOWN_RUNS ? `, the latest ${SHOWN_RUNS} only` : '' }}. A cell opens that step of that
      run.
    </p>
  </div>
</template>

<style scoped>
table {
  margin-top: 16px;
  border-spacing: 0;
}

th,
td {
  padding: 2px;
  font-weight: 400;
}

thead th {
  vertical-align: bottom;
}

.name {
  position: sticky;
  left: 0;
  z-index: 1;
  min-width: 172px;
  max-width: 240px;
  padding: 0 16px 4px;
  background: var(--surface);
  text-align: left;
}

.run {
  display: grid;
  gap: 4px;
  color: var(--muted);
  text-decoration: none;
}

.bar {
  width: 12px;
  min-height: 2px;
  margin: auto;
  border-radius: 2px;
  background: var(--tone);
}

.cell {
  display: grid;
  min-width: 28px;
  height: 24px;
  border-radius: 4px;
  background: color-mix(in srgb, var(--tone) 14%, var(--surface));
  place-items: center;
}

.cell:hover {
  box-shadow: inset 0 0 0 1px var(--tone);
}
</style>
