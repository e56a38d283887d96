<script setup lang="ts">
import { SearchX } from '@lucide/vue';
import { computed } from 'vue';
import { command } from '../commands/commands.ts';
import AppButton from '../components/AppButton.vue';
import EmptyState from '../components/EmptyState.vue';
import LoadError from '../components/LoadError.vue';
import LoadingState from '../components/LoadingState.vue';
import { HostError } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { useRuns } from '../stores/runs.ts';
import RunView from './RunView.vue';

const props = defineProps<{ executionId: number; firstStep?: string }>();
const runs = useRuns();
const { data, error, reload } = useQuery(() => props.executionId, runs.load);
const run = computed(() => runs.executions.get(props.executionId) ?? data.value);
const isGone = computed(() => error.value instanceof HostError && error.value.code === 'no-such-execution');
</script>

<template>
  <div class="screen">
    <EmptyState
      v-if="isGone"
      :icon="SearchX"
      :title="`There is no run #${executionId}`"
      text="It may have been removed with other old runs."
    >
      <AppButton @click="command('history').run()">Open the history</AppButton>
    </EmptyState>
    <RunView v-else-if="run" :run :first-step />
    <LoadError v-else-if="error" :error @retry="reload" />
    <LoadingState v-else />
  </div>
</template>
