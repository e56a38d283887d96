<script setup lang="ts">
import { computed } from 'vue';
import type { Counts, ExecutionView } from '../../main/api/types.ts';
import LocalTime from '../components/LocalTime.vue';
import StatusBadge from '../components/StatusBadge.vue';
import { runPath } from '../language/addresses.ts';
import { runStatus } from '../language/figures.ts';
import { formatCount, plural } from '../language/format.ts';

const COUNTERS: Record<keyof Counts, string> = {
  read: 'Read',
  write: 'Written',
  filter: 'Filtered',
  commit: 'Commits',
  rollback: 'Rollbacks',
  readSkip: 'Read skips',
  processSkip: 'Process skips',
  writeSkip: 'Write skips',
};

const { run, step } = defineProps<{ run: ExecutionView; attempts: ExecutionView[]; step?: string }>();

const values = computed(() => [
  ...Object.entries(run.parameters),
  ...run.secrets.map((name) => [name, '•••••• (not stored)']),
  ...Object.entries(run.overrides).map(([name, value]) => [`${name} (property)`, value]),
]);
const steps = computed(() => run.steps.filter(({ name }) => !step || name === step));
const notes = computed(() => [
  ...run.notes,
  ...steps.value.flatMap(({ name, passedOver }) =>
    Object.entries(passedOver)
      .filter(([, count]) => count > 0)
      .map(([kind, count]) => `Step “${name}” passed over ${plural(count, 'line')} (${kind}).`),
  ),
]);
</script>

<template>
  <div class="scroll padded stack details" tabindex="0">
    <dl class="wrap">
      <template v-for="[name, value] in values" :key="name">
        <dt>{{ name }}</dt>
        <dd class="mono">{{ value }}</dd>
      </template>
    </dl>
    <p v-if="values.length === 0" class="muted">This run was given no parameters.</p>
    <dl class="wrap">
      <dt>Job</dt>
      <dd class="mono">{{ run.job }}</dd>
      <dt>Working folder</dt>
      <dd class="mono">{{ run.workingFolder }}</dd>
      <dt>Instance {{ run.instanceId }}</dt>
      <dd>
        <div v-for="attempt in attempts" :key="attempt.executionId" class="inline">
          <RouterLink :to="runPath(attempt)">Run #{{ attempt.executionId }}</RouterLink>
          <StatusBadge :status="runStatus(attempt)" />
          <LocalTime class="muted" :time="attempt.createTime" />
        </div>
      </dd>
      <template v-if="notes.length > 0">
        <dt>Notes</dt>
        <dd><p v-for="note in notes" :key="note">{{ note }}</p></dd>
      </template>
    </dl>
    <table v-if="steps.length > 0" class="table">
      <caption class="section-title">
        The standard’s counters, for this attempt alone
      </caption>
      <thead>
        <tr>
          <th>Step</th>
          <th>Exit status</th>
          <th v-for="label in COUNTERS" :key="label" class="count">{{ label }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="{ stepExecutionId, name, exitStatus, counts } in steps" :key="stepExecutionId">
          <th scope="row">{{ name }}</th>
          <td class="mono">{{ exitStatus }}</td>
          <td v-for="(_, counter) in COUNTERS" :key="counter" class="count">{{ formatCount(counts[counter]) }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.details {
  gap: 16px;
}

dl {
  display: grid;
  grid-template-columns: 160px 1fr;
  gap: 4px 16px;
}

dl:empty {
  display: none;
}

dt {
  color: var(--muted);
}

caption {
  text-align: left;
}

.table th:first-child {
  padding-left: 0;
}
</style>
