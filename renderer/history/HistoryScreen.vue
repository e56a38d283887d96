<script setup lang="ts">
import { Columns2, FileText, Grid3x3, History, List, SearchX } from '@lucide/vue';
import { refDebounced } from '@vueuse/core';
import { computed, onActivated, onDeactivated, ref, shallowRef } from 'vue';
import { useRouter } from 'vue-router';
import type { ExecutionView } from '../../main/api/types.ts';
import { command, useCommand } from '../commands/commands.ts';
import AppButton from '../components/AppButton.vue';
import EmptyState from '../components/EmptyState.vue';
import SearchField from '../components/SearchField.vue';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { plural } from '../language/format.ts';
import { STATUSES } from '../language/status.ts';
import ReportDialog from '../reports/ReportDialog.vue';
import { useHistory } from '../stores/history.ts';
import { useRuns } from '../stores/runs.ts';
import CompareDialog from './CompareDialog.vue';
import RunTable from './RunTable.vue';
import StepGrid from './StepGrid.vue';

const FILTERED_STATUSES = ['STARTED', 'COMPLETED', 'FAILED', 'INTERRUPTED', 'STOPPED', 'ABANDONED'] as const;

const router = useRouter();
const history = useHistory();
const runs = useRuns();
const { fields } = history;
const filter = refDebounced(
  computed(() => history.filter),
  150,
);

// The screen is kept alive for its scroll position, and asks the host nothing while another one is open.
const onScreen = ref(true);
onActivated(() => (onScreen.value = true));
onDeactivated(() => (onScreen.value = false));
const revision = computed<number>((last = 0) => (onScreen.value ? runs.revision : last));

const { data: jobNames } = useQuery(
  () => revision.value,
  () => call('jobNames', {}),
);
const total = ref<number>();
const picked = shallowRef<ExecutionView[]>([]);
const dialog = ref<'compare' | 'report'>();
const asGrid = computed(() => history.layout === 'grid' && filter.value.job !== undefined);

useCommand('report', {
  run: () => (dialog.value = 'report'),
  unavailable: () => !total.value && 'There are no runs to report on.',
});
</script>

<template>
  <div class="screen">
    <header class="screen-header">
      <h1>History</h1>
      <span class="grow muted" role="status">{{ total ? plural(total, 'run') : '' }}</span>
      <div class="inline layouts" role="group" aria-label="Layout">
        <AppButton kind="quiet" :icon="List" :aria-pressed="!asGrid" @click="history.layout = 'list'">List</AppButton>
        <AppButton
          kind="quiet"
          :icon="Grid3x3"
          :aria-pressed="asGrid"
          :unavailable="!fields.job && 'Choose one job first.'"
          @click="history.layout = 'grid'"
        >
          Steps
        </AppButton>
      </div>
      <AppButton :icon="Columns2" :unavailable="picked.length < 2 && 'Tick two runs first.'" @click="dialog = 'compare'"
        >Compare</AppButton
      >
      <AppButton :icon="FileText" :unavailable="command('report').unavailable" @click="dialog = 'report'"
        >Report…</AppButton
      >
    </header>

    <div class="toolbar" role="search">
      <SearchField v-model="fields.text" class="text" label="Search runs" />
      <select v-model="fields.job" aria-label="Job">
        <option value="">All jobs</option>
        <option v-for="name in jobNames" :key="name">{{ name }}</option>
      </select>
      <select v-model="fields.status" aria-label="Status">
        <option value="">Any status</option>
        <option v-for="status in FILTERED_STATUSES" :key="status" :value="status">{{ STATUSES[status].label }}</option>
      </select>
      <input
        v-model="fields.from"
        type="date"
        aria-label="From"
        title="From"
        max="9998-12-31"
        :class="{ muted: !fields.from }"
      />
      <span class="muted" aria-hidden="true">to</span>
      <input
        v-model="fields.to"
        type="date"
        aria-label="To"
        title="To"
        max="9998-12-31"
        :class="{ muted: !fields.to }"
      />
    </div>

    <template v-if="total === 0">
      <EmptyState v-if="history.filtered" :icon="SearchX" title="No runs match">
        <AppButton @click="history.clear()">Clear filters</AppButton>
      </EmptyState>
      <EmptyState
        v-else
        :icon="History"
        title="No runs yet"
        text="Every run is kept here, with its counts, log and rejected rows."
      >
        <AppButton kind="primary" @click="router.push('/launch')">Run a job</AppButton>
      </EmptyState>
    </template>
    <div v-show="total !== 0" class="screen">
      <StepGrid v-if="asGrid" :filter :revision @total="total = $event" />
      <RunTable v-else v-model:picked="picked" :filter :revision @total="total = $event" />
    </div>

    <CompareDialog v-if="dialog === 'compare'" :runs="picked" @close="dialog = undefined" />
    <ReportDialog v-if="dialog === 'report'" :subject="{ filter }" @close="dialog = undefined" />
  </div>
</template>

<style scoped>
.layouts {
  gap: 2px;
  margin-right: 8px;
}

.text {
  flex: 1 1 120px;
  max-width: 320px;
}

select {
  width: clamp(108px, 13vw, 180px);
  text-overflow: ellipsis;
}

input[type='date'] {
  width: 128px;
}
</style>
