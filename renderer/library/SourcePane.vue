<script setup lang="ts">
import { CircleCheck } from '@lucide/vue';
import { refDebounced } from '@vueuse/core';
import { computed } from 'vue';
import { useRouter } from 'vue-router';
import type { JobDetails } from '../../main/api/types.ts';
import { command, useCommand } from '../commands/commands.ts';
import AppButton from '../components/AppButton.vue';
import XmlEditor from '../editor/XmlEditor.vue';
import { useAction } from '../host/action.ts';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { libraryPath } from '../language/addresses.ts';
import { useLibrary } from '../stores/library.ts';
import { useNotices } from '../stores/notices.ts';
import { useSourceDrafts } from '../stores/source-drafts.ts';
import ProblemList from './ProblemList.vue';

const { job } = defineProps<{ job: JobDetails }>();
const emit = defineEmits<{ saved: [job: JobDetails] }>();
const goTo = defineModel<{ line: number }>('goTo');
const router = useRouter();
const library = useLibrary();
const notices = useNotices();
const { texts } = useSourceDrafts();

const draft = computed(() => texts.get(job.file));
const source = computed({
  get: () => draft.value?.text ?? job.source,
  set: (text) =>
    text === job.source ? texts.delete(job.file) : texts.set(job.file, { base: job.source, ...draft.value, text }),
});
const settled = refDebounced(source, 250);

// The elements that the host lists are JSL's.
const { data: vocabulary } = useQuery(
  () => true,
  async () => ({ ...(await call('vocabulary', {})), ...(job.dialect === 'spring' && { elements: [] }) }),
);
const { data: problems } = useQuery(
  () => settled.value,
  (text) => call('checkSource', { name: job.name, source: text }),
);
const ownProblems = computed(() => problems.value?.filter(({ file }) => (file ?? job.file) === job.file));

const save = useAction(async () => {
  const { text, base } = draft.value!;
  const { name, file } = job;
  const question = {
    title: 'Replace the newer file?',
    text: 'This job was changed somewhere else after you began to edit it. Saving discards those changes.',
    confirm: 'Replace',
  };
  if ((await call('job', { name })).source !== base && !(await notices.confirm(question))) return;
  const saved = await call('saveSource', { name, source: text });
  emit('saved', saved);
  // Typing may have gone on meanwhile.
  if (texts.get(file)?.text === text) texts.delete(file);
  else if (texts.has(file)) texts.set(file, { text: texts.get(file)!.text, base: saved.source });
  notices.announcement = `Saved ${saved.shortName}`;
  await library.reload();
  await router.replace(libraryPath(saved.name));
});
useCommand('save', { run: save.run, unavailable: () => !draft.value && 'Nothing has changed.' });
</script>

<template>
  <div class="screen">
    <XmlEditor v-if="vocabulary" v-model="source" label="The job’s XML" :vocabulary :problems="ownProblems" :go-to />
  </div>
  <div class="footer">
    <div class="problems grow" tabindex="0" role="group" aria-label="Checks">
      <p v-if="save.error" class="toned wrap" data-tone="bad" role="alert">{{ save.error }}</p>
      <ProblemList v-if="problems?.length" :problems :file="job.file" @choose="goTo = { line: $event }" />
      <p v-else-if="problems" class="inline muted">
        <CircleCheck class="toned" data-tone="good" aria-hidden="true" />No problems
      </p>
    </div>
    <AppButton v-if="draft" @click="source = job.source">Discard</AppButton>
    <AppButton :busy="save.busy" :unavailable="command('save').unavailable" @click="save.run()">Save</AppButton>
  </div>
</template>

<style scoped>
.footer {
  display: flex;
  align-items: flex-end;
  gap: 8px;
  padding: 8px 16px;
  border-top: 1px solid var(--border);
}

.problems {
  max-height: 112px;
  padding: 4px 0;
  overflow: auto;
}
</style>
