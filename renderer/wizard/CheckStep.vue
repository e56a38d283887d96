<script setup lang="ts">
import { FileQuestionMark, Rows3 } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { SampledFile } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import EmptyState from '../components/EmptyState.vue';
import LoadError from '../components/LoadError.vue';
import LoadingState from '../components/LoadingState.vue';
import NoticeBanner from '../components/NoticeBanner.vue';
import TabbedPane from '../components/TabbedPane.vue';
import SampleGrid from '../grid/SampleGrid.vue';
import { call } from '../host/api.ts';
import { firstFew, formatBytes, plural } from '../language/format.ts';
import { baseName } from '../language/paths.ts';
import { delimiterName } from './choices.ts';
import { useDraft } from './draft.ts';
import ReaderOptions from './ReaderOptions.vue';
import SpellingQuestions from './SpellingQuestions.vue';

/** The readers' own messages name properties, which here are controls. */
const REMEDIES: Record<string, string> = {
  'unclear-header': 'Choose its place above.',
  'mixed-encodings': 'Choose UTF-8 as the Encoding, and save any files that are read with it as "CSV UTF-8".',
  'wrong-encoding': 'Try another Encoding until the text looks right.',
};

const draft = useDraft();
const sample = computed(() => draft.sample);
const trouble = computed(() => draft.unreadable[0]);
const troubleText = computed(() => {
  const { path, problem } = trouble.value;
  const message = problem!.message.replace(path, baseName(path));
  const remedy = REMEDIES[problem!.code];
  return remedy ? `${message.replace(/ Set .*/, '')} ${remedy}` : message;
});

const chosenTab = ref<string>();
const tabs = computed(() => [
  { id: 'rows', label: 'First rows' },
  ...(sample.value!.fileCount > 1 ? [{ id: 'files', label: 'Files', count: sample.value!.fileCount }] : []),
  ...(sample.value!.head.length > 0 ? [{ id: 'text', label: 'As text' }] : []),
]);
const tab = computed({
  get() {
    const wanted = chosenTab.value ?? (trouble.value && sample.value!.rows.length === 0 ? 'text' : 'rows');
    return tabs.value.some(({ id }) => id === wanted) ? wanted : 'rows';
  },
  set: (id: string) => (chosenTab.value = id),
});

const unlike = computed(() => sample.value?.files.filter(({ lacks, extra }) => lacks.length + extra.length > 0) ?? []);
const unread = computed(() => {
  const { leftOut = [], sheets = [], files = [] } = sample.value ?? {};
  const otherSheets = draft.recipe!.input.settings.sheet ? [] : sheets.filter((name) => name !== files[0].sheet);
  return [
    leftOut.length > 0 && `Not read from this folder: ${firstFew(leftOut, 3)}.`,
    otherSheets.length > 0 && `Sheets that are not read: ${firstFew(otherSheets, 3)}. Choose All sheets to add them.`,
  ].filter(Boolean);
});
const figures = computed(() => {
  const { columns, rows, bytes } = sample.value!;
  const bad = rows.filter(({ fault }) => fault).length;
  return [
    columns.length > 0 && plural(columns.length, 'column'),
    bad > 0 && plural(bad, 'bad row'),
    formatBytes(bytes),
  ].filter(Boolean);
});

async function readInstead(typed: string): Promise<void> {
  const { path, kind } = await call('inspectPath', { path: typed });
  if (kind === 'folder') await draft.choose.run([path]);
  else draft.recipe!.input.path = path;
}

function remarksOn({ problem, path, linesAbove, lacks, extra }: SampledFile): string {
  const remarks = [
    lacks.length > 0 && `Lacks ${lacks.join(', ')}.`,
    extra.length > 0 && `Also has ${extra.join(', ')}, which the job leaves out.`,
    linesAbove > 0 && `${plural(linesAbove, 'line')} above the header passed over.`,
  ];
  return problem?.message.replace(path, '').replace(/^[:,] /, '') ?? remarks.filter(Boolean).join(' ');
}
</script>

<template>
  <div class="settings stack">
    <label class="inline">
      <strong>Reads</strong>
      <input
        :value="draft.recipe!.input.path"
        @change="readInstead(($event.target as HTMLInputElement).value)"
        class="grow"
        type="text"
        spellcheck="false"
        title="A file, or a pattern in which * stands for any text"
      />
    </label>
    <ReaderOptions />
    <NoticeBanner v-if="trouble" tone="bad" role="alert">
      <strong>
        {{ draft.unreadable.length > 1 ? plural(draft.unreadable.length, 'file') : baseName(trouble.path) }} cannot be
        read this way
      </strong>
      {{ troubleText }}
      <template #actions>
        <AppButton @click="draft.resample">Retry</AppButton>
        <AppButton @click="draft.step = 'Choose'">Choose another</AppButton>
      </template>
    </NoticeBanner>
    <NoticeBanner v-else-if="unlike.length > 0" tone="warning">
      {{ plural(unlike.length, 'file') }} with other columns than the rest. {{ baseName(unlike[0].path) }}:
      {{ remarksOn({ ...unlike[0], linesAbove: 0 }) }}
    </NoticeBanner>
    <NoticeBanner v-if="!trouble && unread.length > 0" tone="neutral">{{ unread.join(' ') }}</NoticeBanner>
    <SpellingQuestions />
  </div>

  <LoadError v-if="draft.sampleError && !draft.sampling" :error="draft.sampleError" @retry="draft.resample" />
  <LoadingState v-else-if="!sample">
    Reading the first rows…<AppButton @click="draft.cancel">Cancel</AppButton>
  </LoadingState>
  <EmptyState
    v-else-if="!trouble && sample.columns.length === 0"
    :icon="FileQuestionMark"
    :title="sample.fileCount > 1 ? 'These files are empty' : 'This file is empty'"
    text="There is not even a header. Check that the export finished."
  >
    <AppButton @click="draft.step = 'Choose'">Choose another</AppButton>
  </EmptyState>
  <TabbedPane v-else v-model="tab" :tabs label="Preview">
    <template #tools>
      <LoadingState v-if="draft.sampling" class="reading">
        Reading…<AppButton @click="draft.cancel">Cancel</AppButton>
      </LoadingState>
      <span class="muted truncate">{{ figures.join(' · ') }}</span>
    </template>
    <template #rows>
      <SampleGrid
        v-if="sample.rows.length > 0"
        label="First rows"
        :names="sample.columns.map(({ source }) => source)"
        :rows="sample.rows"
      />
      <EmptyState
        v-else
        :icon="Rows3"
        title="No rows"
        :text="
          trouble ? undefined : `There is only a header: ${sample.columns.map(({ source }) => source).join(', ')}.`
        "
      />
    </template>
    <template #files>
      <div class="scroll" tabindex="0" role="region" aria-label="Files">
        <table class="table">
          <thead>
            <tr>
              <th>File</th>
              <th>Read as</th>
              <th>Remarks</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="file in sample.files" :key="file.path">
              <td class="wrap">{{ baseName(file.path) }}</td>
              <td>{{ file.delimiter === undefined ? file.sheet : delimiterName(file.delimiter) }}</td>
              <td class="wrap toned" :data-tone="file.problem ? 'bad' : unlike.includes(file) ? 'warning' : 'neutral'">
                {{ remarksOn(file) }}
              </td>
            </tr>
          </tbody>
        </table>
        <p v-if="sample.fileCount > sample.files.length" class="padded muted">
          The job reads {{ plural(sample.fileCount - sample.files.length, 'more file') }} as well.
        </p>
      </div>
    </template>
    <template #text>
      <div class="scroll padded" tabindex="0" role="region" aria-label="The first lines">
        <ol class="lines mono">
          <li v-for="(line, at) in sample.head" :key="at">{{ line || ' ' }}</li>
        </ol>
      </div>
    </template>
  </TabbedPane>
</template>

<style scoped>
.settings {
  flex: none;
  gap: 8px;
  max-height: 68%;
  padding: 12px 16px;
  overflow: auto;
  border-bottom: 1px solid var(--border);
  background: var(--sunken);
}

.reading.reading {
  margin: 0;
  padding: 0;
}

.table :is(th, td):first-child {
  padding-left: 16px;
}

.lines {
  padding-left: 32px;
  list-style: decimal;
  white-space: pre;
}

.lines ::marker {
  color: var(--muted);
}
</style>
