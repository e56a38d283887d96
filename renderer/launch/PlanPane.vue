<script setup lang="ts">
import { FileInput, FileOutput, KeyRound } from '@lucide/vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import { folderOf } from '../files/picker.ts';
import { baseName } from '../language/format.ts';
import { runPath } from '../run/figures.ts';
import FileNote from './FileNote.vue';
import type { CheckedPlan } from './plan.ts';
import type { Verdict } from './verdict.ts';

defineProps<{ plan: CheckedPlan; verdict: Verdict; identified: boolean }>();
</script>

<template>
  <NoticeBanner :tone="verdict.tone" :title="verdict.title" role="status">
    <p class="text">{{ verdict.text }}</p>
    <p v-for="note in plan.notes" :key="note">{{ note }}</p>
    <RouterLink v-if="plan.previous" :to="runPath(plan.previous)">Open run #{{ plan.previous.executionId }}</RouterLink>
  </NoticeBanner>

  <section v-if="plan.files.length > 0" class="stack">
    <h2 class="section-title">Files</h2>
    <div v-for="file in plan.files" :key="`${file.role} ${file.path}`" class="file">
      <component :is="file.role === 'input' ? FileInput : FileOutput" class="muted" aria-hidden="true" />
      <div class="grow wrap">
        <p>
          <span class="muted">{{ file.role === 'input' ? 'Reads' : 'Writes' }}</span> <strong>{{
            baseName(file.path)
          }}</strong>
        </p>
        <p class="small muted">{{ folderOf(file.path) }}</p>
        <FileNote :file />
      </div>
    </div>
  </section>

  <p v-if="identified" class="file small muted">
    <KeyRound class="key" aria-hidden="true" />
    These values identify a run. Given again, they resume it if it is unfinished.
  </p>
</template>

<style scoped>
.text {
  white-space: pre-line;
}

.file {
  display: flex;
  gap: 8px;
}

.file svg {
  margin-top: 2.5px;
}

.file svg.key {
  height: 12px;
}
</style>
