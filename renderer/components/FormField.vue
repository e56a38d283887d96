<script setup lang="ts">
import { computed, useId } from 'vue';

/** The slot gets the attributes that tie its control to the label, the hint and the error. */
const props = defineProps<{ label: string; required?: boolean; hint?: string; error?: string }>();

const id = useId();
const control = computed(() => ({
  id,
  'aria-required': props.required || undefined,
  'aria-invalid': props.error ? true : undefined,
  'aria-describedby': `${id}-notes`,
}));
</script>

<template>
  <div class="stack tight">
    <div class="inline">
      <label :for="id" class="wrap">{{ label }}</label>
      <span v-if="required" class="small muted" aria-hidden="true">required</span>
      <slot name="marks" />
    </div>
    <slot :control />
    <div :id="`${id}-notes`" class="notes stack tight small wrap">
      <p v-if="hint" class="muted">{{ hint }}</p>
      <p v-if="error" class="toned" data-tone="bad">{{ error }}</p>
      <slot v-else name="note" />
    </div>
  </div>
</template>

<style scoped>
label {
  font-weight: 600;
}

.notes:not(:has(*)) {
  display: none;
}
</style>
