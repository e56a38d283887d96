<script setup lang="ts" generic="Value extends string | null">
import { computed } from 'vue';

/** A select. `blank` labels the empty value, and `prompt` shows while the value is none of the options. */
const props = defineProps<{
  options: Record<string, string> | { id: string; name: string }[] | string[];
  blank?: string;
  prompt?: string;
}>();
const value = defineModel<Value>({ required: true });

const entries = computed((): string[][] => [
  ...(props.blank ? [['', props.blank]] : []),
  ...(Array.isArray(props.options)
    ? props.options.map((option) => (typeof option === 'string' ? [option, option] : [option.id, option.name]))
    : Object.entries(props.options)),
]);
const listed = computed(() => entries.value.some(([id]) => id === value.value));
</script>

<template>
  <select v-model="value" class="truncate">
    <option v-if="!listed" :value :disabled="Boolean(prompt)">{{ prompt ?? value }}</option>
    <option v-for="[id, label] in entries" :key="id" :value="id">{{ label }}</option>
  </select>
</template>
