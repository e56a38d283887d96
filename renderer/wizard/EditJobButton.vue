<script setup lang="ts">
import { Pencil } from '@lucide/vue';
import { useCommand } from '../commands/commands.ts';
import AppButton from '../components/AppButton.vue';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { useLibrary } from '../stores/library.ts';
import { useDraft } from './draft.ts';

/** Shows only for a job that was made from a file. */
const { job } = defineProps<{ job: string }>();
const library = useLibrary();
const draft = useDraft();
const { data: saved } = useQuery(
  () => library.revision,
  () => call('openRecipe', { job }),
);

useCommand('editJob', {
  run: () => draft.edit(job),
  unavailable: () => !saved.value && 'This job was not made from a file. Edit its source instead.',
});
</script>

<template>
  <AppButton v-if="saved" :icon="Pencil" @click="draft.edit(job)">Edit</AppButton>
</template>
