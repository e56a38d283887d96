<script setup lang="ts">
import { ref } from 'vue';
import { useCommand } from '../commands/commands.ts';
import AppButton from '../components/AppButton.vue';
import AppDialog from '../components/AppDialog.vue';
import { useDropHandler } from '../files/drops.ts';
import { call } from '../host/api.ts';
import { useFilePicker } from '../stores/file-picker.ts';
import { useLibrary } from '../stores/library.ts';
import SampleList from './SampleList.vue';
import TrustDialog from './TrustDialog.vue';

// The ways into the library, which work on every screen.
const PACKAGE_EXTENSIONS = ['zip', 'jar', 'war', 'xml', 'stepwell'];

const library = useLibrary();
const picker = useFilePicker();
const choosingSample = ref(false);

async function pickAndAdd(kind: 'open' | 'folder', title: string, options?: { link: true }): Promise<void> {
  const source = await picker.pick({ kind, title, extensions: PACKAGE_EXTENSIONS });
  if (source) await library.add(source, options);
}

useCommand('import', { run: () => pickAndAdd('open', 'Import a package or a job’s XML') });
useCommand('importFolder', { run: () => pickAndAdd('folder', 'Import a copy of a folder') });
useCommand('linkFolder', { run: () => pickAndAdd('folder', 'List a folder’s jobs where they lie', { link: true }) });
useCommand('samples', { run: () => (choosingSample.value = true) });

useDropHandler({
  hint: 'a job package to import it',
  async take(paths) {
    const packages = await call('packagesAmong', { paths });
    for (const source of packages) await library.add(source);
    return packages.length > 0;
  },
});
</script>

<template>
  <TrustDialog v-if="library.reviewing" :subject="library.reviewing" @close="library.reviewing = undefined" />

  <AppDialog v-if="choosingSample" title="Add a sample job" size="wide" @close="choosingSample = false">
    <SampleList @chosen="choosingSample = false" />
  </AppDialog>

  <AppDialog
    v-if="library.importFailure"
    :title="`${library.importFailure.name} was not imported`"
    @close="library.importFailure = undefined"
  >
    <p class="message wrap">{{ library.importFailure.message }}</p>
    <template #actions><AppButton data-autofocus @click="library.importFailure = undefined">OK</AppButton></template>
  </AppDialog>
</template>

<style scoped>
.message {
  white-space: pre-line;
}
</style>
