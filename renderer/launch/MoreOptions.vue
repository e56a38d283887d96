<script setup lang="ts">
import { Plus, X } from '@lucide/vue';
import AppButton from '../components/AppButton.vue';
import FormField from '../components/FormField.vue';
import FileField from '../files/FileField.vue';
import { call } from '../host/api.ts';
import { useQuery } from '../host/query.ts';
import { useLaunchForms } from '../stores/launch-forms.ts';

const props = defineProps<{ job: string }>();
const form = useLaunchForms().formOf(props.job);
const { data: folders } = useQuery(
  () => true,
  () => call('folders', {}),
);
</script>

<template>
  <details :open="form.extras.length > 0 || undefined">
    <summary>More options</summary>
    <div class="stack">
      <FormField v-slot="{ control }" label="Working folder" hint="Where paths that are not absolute start.">
        <FileField
          v-model="form.workingFolder"
          v-bind="control"
          kind="folder"
          title="Working folder"
          :placeholder="folders?.workingFolder"
        />
      </FormField>
      <div v-for="(extra, index) in form.extras" :key="index" class="inline">
        <input v-model="extra.name" type="text" aria-label="Parameter name" placeholder="Name" spellcheck="false" />
        <input
          v-model="extra.value"
          class="grow"
          type="text"
          aria-label="Parameter value"
          placeholder="Value"
          spellcheck="false"
        />
        <AppButton
          kind="quiet"
          :icon="X"
          :label="`Remove the parameter ${extra.name}`"
          @click="form.extras.splice(index, 1)"
        />
      </div>
      <div><AppButton :icon="Plus" @click="form.extras.push({ name: '', value: '' })">Add a parameter</AppButton></div>
    </div>
  </details>
</template>
