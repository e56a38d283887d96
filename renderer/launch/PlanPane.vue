<script setup lang="ts">
import { KeyRound } from '@lucide/vue';
import { computed } from 'vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import FileLine from '../files/FileLine.vue';
import { runPath } from '../language/addresses.ts';
import FileNote from './FileNote.vue';
import type { CheckedPlan } from './plan.ts';
import type { Verdict } from './verdict.ts';

const { plan } = defineProps<{ plan: CheckedPlan; verdict: Verdict; identified: boolean }>();

// The plan does not list the inputs that a query names, so they come from the form.
const files = computed(() => {
  const known = new Set(plan.files.map(({ path }) => path));
  const queried = [...plan.fields.values()].filter(({ role, path }) => role === 'input' && !known.has(path));
  return plan.files.length > 0 ? [...queried, ...plan.files] : [];
});
</script>

<template>
  <NoticeBanner :tone="verdict.tone" :title="verdict.title" role="status">
    <p class="text">{{ verdict.text }}</p>
    <p v-for="note in plan.notes" :key="note">{{ note }}</p>
    <RouterLink v-if="plan.previous" :to="runPath(plan.previous)">Open run #{{ plan.previous.executionId }}</RouterLink>
  </NoticeBanner>

  <section v-if="files.length > 0" class="stack">
    <h2 class="section-title">Files</h2>
    <FileLine v-for="file in files" :key="`${file.role} ${file.path}`" :direction="file.role" :path="file.path">
      <FileNote :file />
    </FileLine>
  </section>

  <p v-if="identified" class="legend small muted">
    <KeyRound aria-hidden="true" />
    These values identify a run. Given again, they resume it if it is unfinished.
  </p>
</template>

<style scoped>
.text {
  white-space: pre-line;
}

.legend {
  display: flex;
  gap: 8px;
}

.legend svg {
  margin-top: 2.5px;
  height: 12px;
}
</style>
