<script setup lang="ts">
import { RotateCw, X, Zap } from '@lucide/vue';
import { computed } from 'vue';
import { useRoute } from 'vue-router';
import AppButton from '../components/AppButton.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import StatusBadge from '../components/StatusBadge.vue';
import { runPath } from '../language/addresses.ts';
import { runStatus, runTitle } from '../language/figures.ts';
import { plural } from '../language/format.ts';
import { outcome } from '../language/sentences.ts';
import { useMissedRuns } from '../stores/missed-runs.ts';
import { useRunControl } from '../stores/run-control.ts';

const missed = useMissedRuns();
const control = useRunControl();

// The run that is open says it all by itself.
const route = useRoute();
const runs = computed(() => missed.runs.filter((run) => runPath(run) !== route.path));

const title = computed(() => {
  const cutOff = runs.value.filter(({ interrupted }) => interrupted).length;
  const failed = runs.value.length - cutOff;
  const parts = [
    cutOff > 0 && `${plural(cutOff, 'run')} ${cutOff === 1 ? 'was' : 'were'} cut off`,
    failed > 0 && `${plural(failed, 'run')} failed while the app was closed`,
  ];
  return parts.filter(Boolean).join(', and ');
});
</script>

<template>
  <NoticeBanner v-if="title" tone="warning" :icon="Zap" class="shell-banner" role="region" :aria-label="title">
    <div class="inline">
      <strong class="grow">{{ title }}</strong>
      <AppButton kind="quiet" class="dismiss" :icon="X" label="Dismiss" @click="missed.dismiss()" />
    </div>
    <ul>
      <li v-for="run in runs" :key="run.executionId" class="inline">
        <StatusBadge :status="runStatus(run)" />
        <RouterLink :to="runPath(run)" class="name truncate">{{ runTitle(run) }}</RouterLink>
        <span class="grow truncate" :title="outcome(run)">{{ outcome(run) }}</span>
        <AppButton
          v-if="run.resumable"
          :icon="RotateCw"
          :aria-label="`Resume ${runTitle(run)}`"
          @click="control.resuming = run"
        >
          Resume…
        </AppButton>
      </li>
    </ul>
  </NoticeBanner>
</template>

<style scoped>
ul {
  max-height: 112px;
  margin-right: -4px;
  overflow: auto;
}

li {
  height: 34px;
  padding-right: 3px;
}

.name {
  flex: none;
  max-width: 30%;
}

.dismiss {
  margin: -4px -1px;
}
</style>
