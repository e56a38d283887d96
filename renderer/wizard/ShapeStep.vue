<script setup lang="ts">
import { Rows3, Sigma } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import AppButton from '../components/AppButton.vue';
import EmptyState from '../components/EmptyState.vue';
import LoadError from '../components/LoadError.vue';
import LoadingState from '../components/LoadingState.vue';
import TabbedPane from '../components/TabbedPane.vue';
import SampleGrid from '../grid/SampleGrid.vue';
import { plural } from '../language/format.ts';
import ColumnList from './ColumnList.vue';
import { useDraft } from './draft.ts';
import FilterList from './FilterList.vue';
import SummaryFields from './SummaryFields.vue';

const draft = useDraft();
const summed = computed(() => draft.recipe!.summary !== null);
const tab = ref('after');
watch(summed, (on) => (tab.value = on ? 'totals' : 'after'), { immediate: true });

const rows = computed(() => draft.shaped?.rows ?? []);
const countOf = (wanted: string): number => rows.value.filter(({ outcome }) => outcome === wanted).length;
const bad = computed(() => rows.value.filter(({ fault }) => fault));
const tabs = computed(() => [
  { id: 'before', label: 'Before' },
  { id: 'after', label: 'After' },
  ...(summed.value ? [{ id: 'totals', label: 'Totals' }] : []),
]);
const parts = computed(() =>
  [
    { id: 'columns', label: 'Columns' },
    { id: 'filters', label: 'Filter', count: draft.recipe!.filters.length },
    { id: 'summary', label: 'Group and sum', count: draft.recipe!.summary?.totals.length },
  ].map((part) => ({
    ...part,
    label: draft.partsWithProblems.some((id) => id === part.id) ? `${part.label} •` : part.label,
  })),
);
const unreadable = computed(() => draft.sampleError !== undefined || (draft.sample && !draft.readable));
</script>

<template>
  <div class="abreast">
    <div class="side screen">
      <TabbedPane v-model="draft.part" :tabs="parts" label="What to shape">
        <template #columns
          ><div class="part scroll"><ColumnList /></div
        ></template>
        <template #filters
          ><div class="part scroll"><FilterList /></div
        ></template>
        <template #summary
          ><div class="part scroll"><SummaryFields /></div
        ></template>
      </TabbedPane>
    </div>
    <div class="screen">
      <EmptyState
        v-if="unreadable"
        :icon="Rows3"
        title="The data cannot be read"
        :text="draft.sampleError?.message ?? draft.unreadable[0]?.problem?.message"
      >
        <AppButton @click="draft.step = 'Choose'">Choose other data</AppButton>
      </EmptyState>
      <LoadError v-else-if="draft.shapeError" :error="draft.shapeError" @retry="draft.reshape" />
      <LoadingState v-else-if="!draft.shaped || !draft.sample" />
      <template v-else>
        <TabbedPane v-model="tab" :tabs label="Preview">
          <template #before>
            <SampleGrid
              label="Before"
              :names="draft.sample.columns.map(({ source }) => source)"
              :rows="draft.sample.rows"
            />
          </template>
          <template #after>
            <SampleGrid
              v-if="rows.length > 0"
              label="After"
              :names="draft.shaped.columns"
              :rows
              :reveal="draft.written.findIndex(({ id }) => id === draft.focused)"
            />
            <EmptyState v-else :icon="Rows3" title="No rows to show" />
          </template>
          <template #totals>
            <SampleGrid
              v-if="draft.shaped.totals"
              label="Totals"
              :names="draft.shaped.totals.columns"
              :rows="draft.shaped.totals.rows.map((cells) => ({ cells }))"
            />
            <LoadingState v-else-if="draft.pending" />
            <EmptyState v-else :icon="Sigma" title="No totals yet" text="They appear once nothing is left to fix." />
          </template>
        </TabbedPane>
        <div class="account small wrap" role="status">
          <p class="muted">
            {{ tab === 'totals' ? 'These totals are only of the' : 'Of the' }} {{ plural(rows.length, 'sample row') }}:
            {{ countOf('written') }} kept, {{ countOf('filtered') }} filtered out, {{ bad.length }} bad.
          </p>
          <p v-if="bad.length > 0" class="toned" data-tone="bad">{{ bad[0].fault!.reason }}</p>
        </div>
      </template>
    </div>
  </div>
</template>

<style scoped>
.part {
  padding: 8px 8px 8px 16px;
}

.side.screen {
  flex: none;
  width: clamp(316px, 34%, 440px);
  border-right: 1px solid var(--border);
  background: var(--sunken);
}

.account {
  flex: none;
  padding: 6px 16px;
  border-top: 1px solid var(--border);
}
</style>
