<script setup lang="ts">
import { FileOutput } from '@lucide/vue';
import { computed } from 'vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import { folderOf } from '../files/picker.ts';
import { baseName, plural } from '../language/format.ts';
import { useDraft } from './draft.ts';

const MOST_NAMED = 8;
const draft = useDraft();

/** The values that the sample has of the column that the output is split by. */
const values = computed(() => {
  const index = draft.written.findIndex(({ id }) => id === draft.recipe!.output.splitBy);
  const kept = draft.shaped?.rows.filter(({ outcome }) => index >= 0 && outcome === 'written') ?? [];
  return [...new Set(kept.map(({ cells }) => cells[index] || '(blank)'))];
});
const some = (names: string[]): string =>
  names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? '…' : '');
</script>

<template>
  <template v-if="draft.plan">
    <div class="file">
      <FileOutput class="muted" aria-hidden="true" />
      <div class="grow wrap">
        <p><span class="muted">Writes</span> <strong>{{ baseName(draft.plan.path) }}</strong></p>
        <p class="small muted">{{ folderOf(draft.plan.path) }}</p>
        <p v-if="values.length > 0" class="small">One for each value. The sample has {{ some(values) }}</p>
        <p v-if="draft.plan.details" class="small">
          The rows behind the totals go beside it, as {{ baseName(draft.plan.details) }}
        </p>
      </div>
    </div>
    <NoticeBanner v-if="draft.plan.replaces.length > 0" tone="warning">
      A run {{ values.length > 0 ? 'may replace' : 'replaces' }} {{ plural(draft.plan.replaces.length, 'file') }}:
      {{ some(draft.plan.replaces.map(baseName)) }}
    </NoticeBanner>
  </template>
</template>

<style scoped>
.file {
  display: flex;
  gap: 8px;
}

.file svg {
  margin-top: 2.5px;
}
</style>
