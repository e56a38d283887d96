<script setup lang="ts">
import { Download, X } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { ExecutionView } from '../../main/api/types.ts';
import { command, useCommand } from '../commands/commands.ts';
import AppButton from '../components/AppButton.vue';
import LoadError from '../components/LoadError.vue';
import SplitPanes from '../components/SplitPanes.vue';
import TabbedPane from '../components/TabbedPane.vue';
import JobDiagram from '../diagram/JobDiagram.vue';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { isLive, type ShownStatus } from '../language/status.ts';
import { useRuns } from '../stores/runs.ts';

import DefinitionPane from './DefinitionPane.vue';
import DetailsPane from './DetailsPane.vue';
import { filteredLabel, totalAccount } from '../language/figures.ts';
import { filesOf } from './files.ts';
import FilesPane from './FilesPane.vue';
import LogPane from './LogPane.vue';
import OutcomeBanner from './OutcomeBanner.vue';
import { exportRejects } from './reject-export.ts';
import RejectsPane from './RejectsPane.vue';
import RunHeader from './RunHeader.vue';
import RunTotals from './RunTotals.vue';
import { stepRows, wholeSteps } from './step-rows.ts';
import StepTable from './StepTable.vue';

const { run, firstStep } = defineProps<{ run: ExecutionView; firstStep?: string }>();
const { executionId, instanceId } = run;

const runs = useRuns();
const now = computed(() => (isLive(run.status) ? runs.now : run.lastUpdated));
/** The step that the totals and the lower pane are narrowed to. */
const step = ref(firstStep);
const tab = ref('diagram');

const diagram = useQuery(
  () => executionId,
  () => call('runDiagram', { executionId }),
);
const { data: attempts } = useQuery(
  () => runs.revision,
  () => call('attempts', { instanceId }),
);
const { data: files } = useQuery(
  () => [run.status, run.steps.length, tab.value === 'files'],
  () => filesOf(run),
);

// A step's inputs are known only from its commits, so a live run with several steps is asked about each second.
const { data: sources } = useQuery(
  () => [run.status, (run.steps.length > 1 || run.attempt > 1) && Math.floor(now.value / 1000)],
  () => call('rowSources', { executionId }),
);

const next = computed(() => attempts.value?.find(({ attempt }) => attempt > run.attempt));
const rows = computed(() =>
  stepRows(run, diagram.data.value ?? [], attempts.value?.filter(({ attempt }) => attempt < run.attempt) ?? []),
);
// The same map while only counts change, so that the diagram is left alone.
const statuses = computed<Map<string, ShownStatus>>((before) => {
  const latest = new Map(wholeSteps(rows.value).map((row) => [row.step!, row.status!]));
  const same = before?.size === latest.size && [...latest].every(([name, status]) => before.get(name) === status);
  return same ? before : latest;
});
const begun = computed(() =>
  wholeSteps(rows.value).flatMap((row) => (row.activity ? { ...row.activity, name: row.step! } : [])),
);
const counted = computed(() => begun.value.filter(({ name }) => !step.value || name === step.value));
const outputs = computed(() => [
  ...new Set(files.value?.filter(({ role }) => role === 'wrote').map(({ path }) => path)),
]);
const shownFiles = computed(() => (files.value ?? []).filter((file) => !step.value || file.step === step.value));

const rejected = computed(() => totalAccount(counted.value).rejected);
useCommand('exportRejects', {
  run: () => exportRejects(run, step.value),
  unavailable: () => rejected.value === 0 && 'No rows were rejected.',
});

const tabs = computed(() => [
  { id: 'diagram', label: 'Diagram' },
  { id: 'log', label: 'Log' },
  { id: 'rejects', label: 'Rejected rows', count: rejected.value },
  { id: 'files', label: 'Files' },
  { id: 'details', label: 'Parameters' },
  { id: 'definition', label: 'Definition' },
]);
</script>

<template>
  <RunHeader :run :next :outputs :now @show-files="((tab = 'files'), (step = undefined))" />
  <OutcomeBanner v-if="run.status === 'FAILED' || run.status === 'STOPPED'" :run :next />
  <RunTotals
    :run
    :steps="counted"
    :sources="sources ?? []"
    :of-several="statuses.size > 1"
    :now
    @show-skipped="tab = 'rejects'"
  />
  <SplitPanes>
    <template #upper
      ><StepTable v-model:selected="step" :run :rows :now :filtered-label="filteredLabel(begun, sources ?? [])"
    /></template>
    <template #lower>
      <TabbedPane v-model="tab" :tabs label="About this run">
        <template #tools>
          <AppButton
            v-if="tab === 'rejects'"
            kind="quiet"
            :icon="Download"
            :unavailable="command('exportRejects').unavailable"
            @click="command('exportRejects').run()"
          >
            Export…
          </AppButton>
          <AppButton v-if="step" kind="quiet" class="filter" :icon="X" title="Show all steps" @click="step = undefined">
            <span class="truncate">Only {{ step }}</span>
          </AppButton>
        </template>
        <template #diagram>
          <JobDiagram
            v-if="diagram.data.value"
            :nodes="diagram.data.value"
            fills-pane
            :statuses
            :selected="step"
            @select="step = step === $event ? undefined : $event"
          />
          <LoadError v-else-if="diagram.error.value" :error="diagram.error.value" @retry="diagram.reload" />
        </template>
        <template #log><LogPane :run :step /></template>
        <template #rejects><RejectsPane :run :step /></template>
        <template #files><FilesPane v-if="files" :files="shownFiles" /></template>
        <template #details><DetailsPane :run :attempts="attempts ?? []" :step /></template>
        <template #definition><DefinitionPane :execution-id /></template>
      </TabbedPane>
    </template>
  </SplitPanes>
</template>

<style scoped>
.filter {
  flex: 0 1 auto;
  min-width: 0;
  color: var(--accent);
}
</style>
