<script setup lang="ts">
import { X } from '@lucide/vue';
import { DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui';
import AppButton from './AppButton.vue';

/** Open for as long as it is mounted. Focus starts on the element marked `data-autofocus` and returns on closing. */
defineProps<{ title: string; size?: 'wide' | 'full' }>();
const emit = defineEmits<{ close: [] }>();

function focusFirst(event: Event): void {
  const first = (event.target as HTMLElement).querySelector<HTMLElement>('[data-autofocus]');
  if (!first) return;
  event.preventDefault();
  first.focus();
}
</script>

<template>
  <DialogRoot open @update:open="emit('close')">
    <DialogPortal>
      <DialogOverlay class="dialog-scrim" />
      <DialogContent class="dialog floating" :class="size" :aria-describedby="undefined" @open-auto-focus="focusFirst">
        <div class="dialog-header inline">
          <DialogTitle class="grow wrap">{{ title }}</DialogTitle>
          <AppButton kind="quiet" :icon="X" label="Close" @click="emit('close')" />
        </div>
        <div class="dialog-body stack"><slot /></div>
        <div v-if="$slots.actions" class="dialog-actions inline"><slot name="actions" /></div>
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>

<style>
.dialog-scrim {
  position: fixed;
  inset: 0;
  z-index: 30;
  background: var(--scrim);
}

.dialog {
  position: fixed;
  inset: 0;
  display: flex;
  flex-direction: column;
  width: min(480px, 100vw - 48px);
  height: fit-content;
  max-height: calc(100vh - 48px);
  margin: auto;
  background: var(--surface);
}

.dialog.wide {
  width: min(760px, 100vw - 48px);
}

.dialog.full {
  width: min(1040px, 100vw - 48px);
  height: 100%;
}

.dialog-header {
  padding: 12px 12px 8px 16px;
  font-size: 15px;
}

.dialog-body {
  flex: 1 1 auto;
  min-height: 0;
  padding: 4px 16px 16px;
  overflow: auto;
}

.dialog-actions {
  justify-content: flex-end;
  padding: 12px 16px;
  border-top: 1px solid var(--border);
}
</style>
