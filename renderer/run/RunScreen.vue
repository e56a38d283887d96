<script setup lang="ts">
import { computed } from 'vue';
import LoadError from '../components/LoadError.vue';
import LoadingState from '../components/LoadingState.vue';
import { useQuery } from '../host/query.ts';
import { useRuns } from '../stores/runs.ts';
import RunView from './RunView.vue';

const props = defineProps<{ executionId: number; firstStep?: string }>();
const runs = useRuns();
const { data, error, reload } = useQuery(() => props.executionId, runs.load);
const run = computed(() => runs.executions.get(props.executionId) ?? data.value);
</script>

<template>
  <div class="screen">
    <RunView v-if="run" :run :first-step />
    <LoadError v-else-if="error" :error @retry="reload" />
    <LoadingState v-else />
  </div>
</template>
