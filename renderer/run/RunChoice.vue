<script setup lang="ts">
import { Activity, Rocket } from '@lucide/vue';
import { onMounted } from 'vue';
import { useRouter } from 'vue-router';
import AppButton from '../components/AppButton.vue';
import EmptyState from '../components/EmptyState.vue';
import RunList from '../history/RunList.vue';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { runPath } from '../language/addresses.ts';
import { plural } from '../language/format.ts';
import { useRuns } from '../stores/runs.ts';

const router = useRouter();
const runs = useRuns();
const { data: recent } = useQuery(
  () => runs.revision,
  () => call('history', { limit: 8 }),
);

onMounted(() => runs.running.length === 1 && router.replace(runPath(runs.running[0])));
</script>

<template>
  <div class="screen">
    <header class="screen-header"><h1>Run</h1></header>
    <div class="scroll padded stack">
      <div class="column stack">
        <template v-if="runs.running.length > 0">
          <h2 class="section-title">{{ plural(runs.running.length, 'active run') }}</h2>
          <RunList :runs="runs.running" />
        </template>
        <EmptyState
          v-else
          :icon="Activity"
          title="Nothing is running"
          text="Start a job, and watch its rows go by here."
        >
          <AppButton kind="primary" :icon="Rocket" @click="router.push('/launch')">Run a job</AppButton>
        </EmptyState>
        <template v-if="recent?.total">
          <h2 class="section-title">Recent runs</h2>
          <RunList :runs="recent.executions" />
        </template>
      </div>
    </div>
  </div>
</template>
