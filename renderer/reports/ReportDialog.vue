<script setup lang="ts">
import { ref } from 'vue';
import AppButton from '../components/AppButton.vue';
import AppDialog from '../components/AppDialog.vue';
import LoadError from '../components/LoadError.vue';
import LoadingState from '../components/LoadingState.vue';
import { useAction } from '../host/action.ts';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { FORMATS, type ReportSubject, saveReport } from './subject.ts';

const { subject } = defineProps<{ subject: ReportSubject }>();
const emit = defineEmits<{ close: [] }>();
const {
  data: report,
  error,
  reload,
} = useQuery(
  () => subject,
  (asked) => call('previewReport', asked),
);

const saving = ref<string>();
const save = useAction((extension: string) => {
  saving.value = extension;
  return saveReport(subject, report.value!.fileName.replace(/\.html$/, ''), extension);
});
</script>

<template>
  <AppDialog title="Report" size="full" @close="emit('close')">
    <iframe v-if="report" class="grow" title="Preview of the report" sandbox="" :srcdoc="report.html" />
    <LoadError v-else-if="error" :error @retry="reload" />
    <LoadingState v-else>Preparing the report…</LoadingState>
    <template v-if="report" #actions>
      <p class="grow toned wrap" data-tone="bad" role="alert">{{ save.error }}</p>
      <span class="muted">Save as</span>
      <AppButton
        v-for="(label, extension) in FORMATS"
        :key="extension"
        :kind="extension === 'xlsx' ? 'primary' : 'plain'"
        :busy="save.busy && saving === extension"
        @click="save.run(extension)"
      >
        {{ label }}
      </AppButton>
    </template>
  </AppDialog>
</template>

<style scoped>
iframe {
  border: 1px solid var(--border);
  border-radius: var(--radius);
}
</style>
