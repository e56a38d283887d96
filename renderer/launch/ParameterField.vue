<script setup lang="ts">
import { CalendarDays, KeyRound } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import type { Parameter } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import FormField from '../components/FormField.vue';
import FileField from '../files/FileField.vue';
import { baseName, shortPath } from '../language/paths.ts';

/** `resolved` is the absolute path that a file parameter comes to. An empty value stands for the default. */
const { parameter } = defineProps<{ parameter: Parameter; error?: string; resolved?: string }>();
const value = defineModel<string>({ default: '' });

const calendar = useTemplateRef('calendar');
const placeholder = computed(() => (parameter.default ? `Default: ${shortPath(parameter.default)}` : undefined));
const pattern = computed(() => {
  const names = parameter.type === 'input' ? [value.value, parameter.default ?? ''].map(baseName) : [];
  return names.find((name) => name.includes('*'));
});
const choices = computed(() => (parameter.type === 'boolean' ? ['true', 'false'] : parameter.choices));
const wordFor = (choice: string): string =>
  parameter.type === 'boolean' ? (choice.toLowerCase() === 'true' ? 'Yes' : 'No') : choice;
</script>

<template>
  <FormField :label="parameter.label" :required="parameter.required" :hint="parameter.description" :error>
    <template #marks>
      <KeyRound
        v-if="parameter.identifying"
        class="key muted"
        role="img"
        aria-label="identifies the run"
        aria-hidden="false"
      />
    </template>
    <template #default="{ control }">
      <input v-if="parameter.secret" v-model="value" v-bind="control" type="password" autocomplete="off" />
      <FileField
        v-else-if="parameter.type === 'input' || parameter.type === 'output'"
        v-model="value"
        v-bind="control"
        :kind="parameter.type === 'input' ? 'open' : 'save'"
        :title="parameter.label"
        :placeholder
        :resolved
        :pattern
      />
      <select v-else-if="choices" v-model="value" v-bind="control" class="short">
        <option value="">{{ parameter.default ? `Default: ${wordFor(parameter.default)}` : 'Choose…' }}</option>
        <option v-for="choice in choices" :key="choice" :value="choice">{{ wordFor(choice) }}</option>
      </select>
      <!-- Text, because a date may also be "today" or "yesterday". -->
      <div v-else-if="parameter.type === 'date'" class="date inline short">
        <input
          v-model="value"
          v-bind="control"
          class="grow"
          type="text"
          :placeholder="placeholder ?? 'YYYY-MM-DD, today or yesterday'"
        />
        <input
          ref="calendar"
          class="calendar"
          type="date"
          tabindex="-1"
          aria-hidden="true"
          @input="value = calendar!.value"
        />
        <AppButton :icon="CalendarDays" :label="`Pick a day for ${parameter.label}`" @click="calendar?.showPicker()" />
      </div>
      <input
        v-else
        v-model="value"
        v-bind="control"
        type="text"
        spellcheck="false"
        :class="{ short: parameter.type === 'number' }"
        :inputmode="parameter.type === 'number' ? 'decimal' : undefined"
        :placeholder
      />
    </template>
    <template #note><slot /></template>
  </FormField>
</template>

<style scoped>
svg.key {
  width: 12px;
  height: 12px;
}

.short {
  width: min(280px, 100%);
}

.date {
  position: relative;
}

.calendar {
  position: absolute;
  visibility: hidden;
}
</style>
