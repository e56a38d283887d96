<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import type { Component } from 'vue';

const { kind = 'plain', ...props } = defineProps<{
  /** A view has one `primary` button. */
  kind?: 'primary' | 'plain' | 'quiet' | 'danger';
  icon?: Component;
  /** The name of a button that shows only its icon. */
  label?: string;
  /** Why it cannot be pressed. It stays focusable, so that the reason can be read. */
  unavailable?: string | false;
  busy?: boolean;
  submit?: boolean;
}>();
const emit = defineEmits<{ click: [event: MouseEvent] }>();

function press(event: MouseEvent): void {
  if (props.unavailable || props.busy) event.preventDefault();
  else emit('click', event);
}
</script>

<template>
  <button
    :type="submit ? 'submit' : 'button'"
    class="button"
    :class="[kind, { square: !$slots.default }]"
    :aria-label="label"
    :aria-disabled="Boolean(unavailable) || busy || undefined"
    :title="unavailable || label"
    @click="press"
  >
    <LoaderCircle v-if="busy" class="spin" aria-hidden="true" />
    <component :is="icon" v-else-if="icon" aria-hidden="true" />
    <slot />
  </button>
</template>

<style scoped>
.button {
  display: inline-flex;
  flex: none;
  align-items: center;
  justify-content: center;
  gap: 6px;
  height: var(--row);
  padding: 0 10px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius);
  background: var(--raised);
  font-weight: 500;
  white-space: nowrap;
  user-select: none;
}

.button:is(:hover, [data-state='open'], [aria-pressed='true']) {
  background: var(--hover);
}

.square {
  width: var(--row);
  padding: 0;
}

.quiet {
  border-color: transparent;
  background: transparent;
}

.danger {
  color: var(--bad);
}

.primary {
  border-color: transparent;
  background: var(--accent);
  color: var(--on-accent);
}

.button.primary:hover {
  background: color-mix(in srgb, var(--accent) 88%, var(--text));
}

.button[aria-disabled] {
  opacity: 0.55;
  cursor: not-allowed;
}
</style>
