<script setup lang="ts">
import { computed } from 'vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import FileLine from '../files/FileLine.vue';
import { firstFew, plural } from '../language/format.ts';
import { baseName } from '../language/paths.ts';
import { useDraft } from './draft.ts';

const MOST_NAMED = 8;
const draft = useDraft();

/** The values that the sample has of the column that the output is split by. */
const values = computed(() => {
  const index = draft.written.findIndex(({ id }) => id === draft.recipe!.output.splitBy);
  const kept = draft.shaped?.rows.filter(({ outcome }) => index >= 0 && outcome === 'written') ?? [];
  return [...new Set(kept.map(({ cells }) => cells[index] || '(blank)'))];
});
</script>

<template>
  <template v-if="draft.plan">
    <FileLine direction="output" :path="draft.plan.path">
      <p v-if="values.length > 0" class="small">
        One for each value. The sample has {{ firstFew(values, MOST_NAMED) }}
      </p>
      <p v-if="draft.plan.details" class="small">
        The rows behind the totals go beside it, as {{ baseName(draft.plan.details) }}
      </p>
    </FileLine>
    <NoticeBanner v-if="draft.plan.replaces.length > 0" tone="warning">
      A run {{ values.length > 0 ? 'may replace' : 'replaces' }} {{ plural(draft.plan.replaces.length, 'file') }}:
      {{ firstFew(draft.plan.replaces.map(baseName), MOST_NAMED) }}
    </NoticeBanner>
  </template>
</template>
