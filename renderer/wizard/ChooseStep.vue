<script setup lang="ts">
import { FileDown, FileSpreadsheet, FolderOpen } from '@lucide/vue';
import AppButton from '../components/AppButton.vue';
import ChoiceCard from '../components/ChoiceCard.vue';
import LoadingState from '../components/LoadingState.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import { call } from '../host/api.ts';
import { useFilePicker } from '../stores/file-picker.ts';
import { useLibrary } from '../stores/library.ts';
import { DATA_EXTENSIONS } from './choices.ts';
import { useDraft } from './draft.ts';

const draft = useDraft();
const picker = useFilePicker();
const library = useLibrary();

async function pick(kind: 'open' | 'folder', title: string): Promise<void> {
  const path = await picker.pick({ kind, title, extensions: DATA_EXTENSIONS });
  if (!path) return;
  const isJob = /\.xml$/i.test(path) && (await call('packagesAmong', { paths: [path] })).length > 0;
  await (isJob ? library.add(path) : draft.choose.run([path]));
}
</script>

<template>
  <LoadingState v-if="draft.choose.busy">
    <span class="truncate">Reading {{ draft.opening }}…</span><AppButton @click="draft.cancel">Cancel</AppButton>
  </LoadingState>
  <div v-else class="scroll padded stack">
    <div class="choose stack">
      <NoticeBanner v-if="draft.choose.error" tone="bad" :title="`${draft.opening} cannot be used`" role="alert">
        {{ draft.choose.error }}
      </NoticeBanner>
      <NoticeBanner v-else-if="draft.recipe" tone="neutral">
        <span>This job reads <strong>{{ draft.recipe.input.path }}</strong></span>
        <span class="muted">If you choose other data, your columns and filters are kept.</span>
      </NoticeBanner>
      <div class="target stack tight">
        <FileDown class="muted" aria-hidden="true" />
        <h2>Drop a file or a folder here</h2>
        <p class="muted">CSV, Excel, JSON, XML, Parquet, fixed width or a log. It is only read, never changed.</p>
      </div>
      <ChoiceCard
        :icon="FileSpreadsheet"
        title="Choose a file…"
        text="Clean, convert, filter or sum it up."
        data-autofocus
        @click="pick('open', 'Choose a data file')"
      />
      <ChoiceCard
        :icon="FolderOpen"
        title="Choose a folder…"
        text="Merge all its files. Their separators and column orders may differ."
        @click="pick('folder', 'Choose a folder of data files')"
      />
    </div>
  </div>
</template>

<style scoped>
.choose {
  gap: 8px;
  width: min(560px, 100%);
  margin: auto;
}

.target {
  align-items: center;
  margin-bottom: 8px;
  padding: 36px 16px;
  border: 1.5px dashed var(--border-strong);
  border-radius: 10px;
  background: var(--sunken);
  text-align: center;
}

.target svg {
  width: 28px;
  height: 28px;
}

h2 {
  font-size: 15px;
}
</style>
