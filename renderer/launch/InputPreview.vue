<script setup lang="ts">
import { refDebounced } from '@vueuse/core';
import { computed, ref } from 'vue';
import type { LaunchRequest, PlannedFile } from '../../main/api/types.ts';
import ChoiceList from '../components/ChoiceList.vue';
import LoadingState from '../components/LoadingState.vue';
import SampleGrid from '../grid/SampleGrid.vue';
import { ROW_HEIGHT } from '../grid/window.ts';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { baseName } from '../language/paths.ts';

/** The first rows of an input, as the job's reader would give them. */
const { request, files } = defineProps<{ request: LaunchRequest; files: PlannedFile[] }>();

const inputs = computed(() =>
  files
    .filter(({ role, exists, path }) => role === 'input' && exists !== false && !/\.(zip|duckdb|db)$/i.test(path))
    .map(({ path }) => ({ id: path, name: baseName(path) })),
);
const chosen = ref('');
const path = computed({
  get: () => (inputs.value.find(({ id }) => id === chosen.value) ?? inputs.value[0])?.id,
  set: (id: string) => (chosen.value = id),
});
const settled = refDebounced(
  computed(() => request),
  200,
);
const { data: sample, error } = useQuery(
  () => (path.value ? { ...settled.value, path: path.value } : undefined),
  (subject) => call('sampleInput', subject),
);
</script>

<template>
  <section v-if="path" class="stack tight" aria-label="First rows of the input">
    <div class="inline">
      <h2 class="section-title grow">First rows</h2>
      <ChoiceList v-if="inputs.length > 1" v-model="path" :options="inputs" aria-label="Input to show" />
    </div>
    <p v-if="error" class="small wrap muted">{{ error.message }}</p>
    <LoadingState v-else-if="!sample" />
    <template v-else>
      <p v-if="sample.problem" class="small wrap toned" data-tone="warning">{{ sample.problem }}</p>
      <div
        v-if="sample.rows.length > 0"
        class="framed rows"
        :style="{ height: `${(Math.min(sample.rows.length, 7) + 1.5) * ROW_HEIGHT}px` }"
      >
        <SampleGrid label="First rows of the input" :names="sample.names" :rows="sample.rows" />
      </div>
      <p v-else-if="!sample.problem" class="small muted">It has no rows.</p>
    </template>
  </section>
</template>

<style scoped>
.rows {
  flex-direction: column;
}
</style>
