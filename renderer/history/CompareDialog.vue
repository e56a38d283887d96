<script setup lang="ts">
import { computed } from 'vue';
import type { ExecutionView } from '../../main/api/types.ts';
import AppDialog from '../components/AppDialog.vue';
import { UNKNOWN } from '../language/format.ts';
import { useRuns } from '../stores/runs.ts';
import { compare } from './comparison.ts';

const { runs } = defineProps<{ runs: ExecutionView[] }>();
const emit = defineEmits<{ close: [] }>();

const { executions } = useRuns();
const [older, newer] = runs
  .map((run) => executions.get(run.executionId) ?? run)
  .sort((a, b) => a.executionId - b.executionId);
const sections = computed(() => compare([older, newer]));
</script>

<template>
  <AppDialog :title="`Runs #${older.executionId} and #${newer.executionId}`" size="wide" @close="emit('close')">
    <table class="table wrap" tabindex="0">
      <thead>
        <tr>
          <td class="label" />
          <th>#{{ older.executionId }}</th>
          <th>#{{ newer.executionId }}</th>
          <th class="change count">Change</th>
        </tr>
      </thead>
      <tbody v-for="{ title, rows } in sections" :key="title">
        <tr>
          <th colspan="4" scope="rowgroup" class="title">{{ title }}</th>
        </tr>
        <tr v-for="{ label, values, change } in rows" :key="label" :class="{ differs: values[0] !== values[1] }">
          <th scope="row" class="muted">{{ label }}</th>
          <td v-for="(value, index) in values" :key="index">{{ value }}</td>
          <td class="count">{{ change ?? (values[0] === values[1] || values.includes(UNKNOWN) ? '' : 'differs') }}</td>
        </tr>
      </tbody>
    </table>
  </AppDialog>
</template>

<style scoped>
.table {
  table-layout: fixed;
  font-variant-numeric: tabular-nums;
}

.label {
  width: 140px;
}

.change {
  width: 104px;
}

.table .title {
  padding-top: 12px;
  font-weight: 600;
}

.differs {
  background: color-mix(in srgb, var(--accent) 6%, transparent);
}
</style>
