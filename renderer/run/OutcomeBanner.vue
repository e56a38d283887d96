<script setup lang="ts">
import { computed } from 'vue';
import type { ExecutionView } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import { fileLocator } from '../files/delivery.ts';
import { runPath } from '../language/addresses.ts';
import { baseName } from '../language/paths.ts';
import { howFar, withShortPlace } from '../language/sentences.ts';

/** Why a run ended early, what is kept of it, and what to do next. `next` is the attempt that followed it. */
const { run, next } = defineProps<{ run: ExecutionView; next?: ExecutionView }>();

const failure = computed(() => (run.interrupted ? undefined : run.failures[0]));
const title = computed(() => {
  if (run.interrupted) return 'This run was cut off before it could finish';

  return failure.value ? withShortPlace(failure.value) : `The job ended with the exit status ${run.exitStatus}`;
});

const advice = computed(() => {
  if (!run.resumable) return 'This job cannot be resumed: run it again.';
  if (failure.value?.message.includes('resume')) return '';
  if (failure.value?.raw !== undefined && !failure.value.stack) return 'Fix this row in the file, then resume.';
  return run.status === 'STOPPED' || run.interrupted ? 'Resume goes on from there.' : 'Fix the cause, then resume.';
});
</script>

<template>
  <NoticeBanner
    :tone="run.status === 'STOPPED' ? 'stopped' : 'bad'"
    class="outcome"
    role="region"
    aria-label="What happened"
    tabindex="0"
  >
    <strong v-if="run.status !== 'STOPPED'">{{ title }}</strong>
    <pre v-if="failure?.raw" aria-label="The row">{{ failure.raw }}</pre>
    <p>
      {{ howFar(run) }}
      <template v-if="next"
        >It went on as <RouterLink :to="runPath(next)">run #{{ next.executionId }}</RouterLink>.</template
      >
      <template v-else>{{ advice }}</template>
    </p>
    <details v-if="failure && (failure.stack || run.failures.length > 1)">
      <summary>{{ run.failures.length > 1 ? `All ${run.failures.length} failures` : 'Stack trace' }}</summary>
      <pre v-for="(each, index) in run.failures" :key="index">{{ each.stack ?? each.message }}</pre>
    </details>
    <template v-if="failure?.file && failure.code !== 'missing-file'" #actions>
      <AppButton :title="baseName(failure.file)" @click="fileLocator.run(failure.file)">{{
        fileLocator.label
      }}</AppButton>
    </template>
  </NoticeBanner>
</template>

<style scoped>
.outcome {
  max-height: 28vh;
  padding-inline: 16px 20px;
  overflow: auto;
  border-width: 0 0 1px;
  border-radius: 0;
  outline-offset: -2px;
}

strong {
  white-space: pre-line;
}

pre {
  padding-block: 2px;
  background: var(--surface);
}

.outcome :deep(.actions) {
  align-self: start;
  margin-top: 0;
}
</style>
