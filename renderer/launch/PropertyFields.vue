<script setup lang="ts">
import type { JobDetails } from '../../main/api/types.ts';
import FormField from '../components/FormField.vue';
import { useLaunchForms } from '../stores/launch-forms.ts';

const { job } = defineProps<{ job: JobDetails }>();
const form = useLaunchForms().formOf(job.name);
/** Long properties, such as a query that several steps share, are the job's workings more than its settings. */
const plain = job.properties.every(({ value }) => value.length < 80);
</script>

<template>
  <details :open="plain || Object.keys(form.overrides).length > 0">
    <summary>The job’s properties, for this run</summary>
    <div class="stack">
      <FormField v-for="{ name, value } in job.properties" :key="name" v-slot="{ control }" :label="name">
        <input
          v-model="form.overrides[name]"
          v-bind="control"
          type="text"
          spellcheck="false"
          :placeholder="`Default: ${value.trim()}`"
        />
      </FormField>
    </div>
  </details>
</template>
