<script setup lang="ts">
import { Ellipsis, Play } from '@lucide/vue';
import { computed, ref, shallowRef } from 'vue';
import { useRouter } from 'vue-router';
import type { JobSummary, PackageView } from '../../main/api/types.ts';
import { command, useCommand } from '../commands/commands.ts';
import ActionMenu from '../components/ActionMenu.vue';
import AppButton from '../components/AppButton.vue';
import LoadError from '../components/LoadError.vue';
import LoadingState from '../components/LoadingState.vue';
import type { MenuItem } from '../components/menu.ts';
import TabbedPane from '../components/TabbedPane.vue';
import { fileLocator, saveAs } from '../files/delivery.ts';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { launchPath } from '../language/addresses.ts';
import { useLibrary, whyNotRunnable } from '../stores/library.ts';
import { useSourceDrafts } from '../stores/source-drafts.ts';
import EditJobButton from '../wizard/EditJobButton.vue';
import JobOverview from './JobOverview.vue';
import SourcePane from './SourcePane.vue';
import TrustBanner from './TrustBanner.vue';

const { summary } = defineProps<{ summary: JobSummary }>();
const { name } = summary;
const router = useRouter();
const library = useLibrary();
const drafts = useSourceDrafts();

const {
  data: job,
  error,
  reload,
} = useQuery(
  () => library.revision,
  () => call('job', { name }),
);
const unsaved = computed(() => drafts.texts.has(summary.file));
const tab = ref(unsaved.value ? 'source' : 'overview');
const goTo = shallowRef<{ line: number }>();

const waiting = (): string | false => !job.value?.package && 'It is still being read.';
useCommand('start', {
  run: () => router.push(launchPath(name)),
  unavailable: () => whyNotRunnable(summary) || (unsaved.value && 'Save or discard your changes to its source first.'),
});
useCommand('exportJob', { run: () => exportPackage(job.value!.package!), unavailable: waiting });
useCommand('removeJob', { run: () => library.remove(job.value!.package!), unavailable: waiting });

const menu = computed((): MenuItem[] => {
  const owner = job.value?.package;
  const revoke = { label: 'Withdraw trust', run: () => call('trustPackage', { name, revoke: true }) };
  return [
    { label: fileLocator.label, run: () => fileLocator.run(summary.file) },
    command('exportJob'),
    ...(owner?.trusted && owner.capabilities.length > 0 ? [revoke] : []),
    command('removeJob'),
  ];
});
const tabs = computed(() => [
  { id: 'overview', label: 'Overview' },
  { id: 'source', label: unsaved.value ? 'Source •' : 'Source' },
]);

function exportPackage({ name }: PackageView): Promise<void> {
  return saveAs('Export the package', `${name}.stepwell`, (file) => call('exportPackage', { name, file }));
}

function showLine(line: number): void {
  goTo.value = { line };
  tab.value = 'source';
}
</script>

<template>
  <section class="screen" :aria-label="summary.shortName">
    <header class="screen-header">
      <h2 class="grow truncate" :title="name">{{ summary.shortName }}</h2>
      <EditJobButton :job="name" />
      <AppButton kind="primary" :icon="Play" :unavailable="command('start').unavailable" @click="command('start').run()"
        >Run…</AppButton
      >
      <ActionMenu :items="menu"><AppButton :icon="Ellipsis" label="More actions" /></ActionMenu>
    </header>
    <TrustBanner v-if="job?.package && !job.trusted" class="shell-banner" :subject="job.package" />
    <TabbedPane v-if="job" v-model="tab" :tabs label="About this job">
      <template #overview><JobOverview :job @show-line="showLine" /></template>
      <template #source><SourcePane v-model:go-to="goTo" :job @saved="job = $event" /></template>
    </TabbedPane>
    <LoadError v-else-if="error" :error @retry="reload" />
    <LoadingState v-else />
  </section>
</template>

<style scoped>
h2 {
  font-size: 16px;
}
</style>
