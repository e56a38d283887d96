<script setup lang="ts">
import { Bookmark, History, Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { JobDetails, Values } from '../../main/api/types.ts';
import ActionMenu from '../components/ActionMenu.vue';
import AppButton from '../components/AppButton.vue';
import AppDialog from '../components/AppDialog.vue';
import FormField from '../components/FormField.vue';
import type { MenuItem } from '../components/menu.ts';
import { useAction } from '../host/action.ts';
import { call } from '../host/api.ts';
import { useNotices } from '../stores/notices.ts';

const { job, values } = defineProps<{ job: JobDetails; values: Values }>();
const emit = defineEmits<{ fill: [values: Values] }>();
const notices = useNotices();
const editing = ref(false);
const name = ref('');

const items = computed((): MenuItem[] => [
  ...job.presets.map((preset) => ({ label: preset.name, run: () => emit('fill', preset) })),
  { label: 'Save or delete presets…', separated: job.presets.length > 0, run: () => (editing.value = true) },
  { label: 'Clear the form', run: () => emit('fill', { parameters: {}, overrides: {} }) },
]);
const replaces = computed(() => job.presets.some((preset) => preset.name === name.value.trim()));

const save = useAction(async () => {
  const { preset, secrets } = await call('savePreset', { job: job.name, name: name.value.trim(), ...values });
  editing.value = false;
  notices.tell({
    tone: 'good',
    text: `Saved the preset ${preset.name}${secrets.length > 0 ? ', without its secrets' : ''}`,
  });
});
</script>

<template>
  <AppButton
    :icon="History"
    :unavailable="!job.lastValues && 'This job has not run yet.'"
    @click="emit('fill', job.lastValues!)"
    >Use last values</AppButton
  >
  <ActionMenu v-if="job.package" :items><AppButton :icon="Bookmark">Presets</AppButton></ActionMenu>

  <AppDialog v-if="editing" title="Presets" @close="editing = false">
    <ul v-if="job.presets.length > 0">
      <li v-for="preset in job.presets" :key="preset.name" class="inline">
        <span class="grow truncate">{{ preset.name }}</span>
        <AppButton
          kind="quiet"
          :icon="Trash2"
          :label="`Delete ${preset.name}`"
          @click="call('deletePreset', { job: job.name, name: preset.name })"
        />
      </li>
    </ul>
    <FormField
      v-slot="{ control }"
      label="Save the form’s values as"
      :error="save.error"
      :hint="replaces ? 'This replaces the preset of that name.' : undefined"
    >
      <input
        v-model="name"
        v-bind="control"
        type="text"
        maxlength="200"
        data-autofocus
        @keydown.enter.prevent="name.trim() && save.run()"
      />
    </FormField>
    <template #actions>
      <AppButton @click="editing = false">Cancel</AppButton>
      <AppButton
        kind="primary"
        :busy="save.busy"
        :unavailable="!name.trim() && 'Give it a name first.'"
        @click="save.run()"
        >Save</AppButton
      >
    </template>
  </AppDialog>
</template>
