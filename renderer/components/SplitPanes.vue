<script setup lang="ts">
import { useDraggable, useElementBounding } from '@vueuse/core';
import { ref, useTemplateRef } from 'vue';

// Reka's splitter writes a style element while it is dragged, which the content policy forbids.
const root = useTemplateRef('root');
const bounds = useElementBounding(root);
/** The upper pane's share in percent. Until the divider is moved, that pane takes what it needs, up to half. */
const share = ref<number>();

function resize(percent: number): void {
  share.value = Math.round(Math.min(85, Math.max(15, percent)));
}

useDraggable(useTemplateRef('divider'), {
  preventDefault: true,
  onStart: () => bounds.update(),
  onMove: (_, { clientY }) => resize(((clientY - bounds.top.value) / bounds.height.value) * 100),
});
</script>

<template>
  <div ref="root" class="screen">
    <div class="upper" :style="share ? { height: `${share}%` } : { maxHeight: '50%' }"><slot name="upper" /></div>
    <div
      ref="divider"
      class="divider"
      role="separator"
      tabindex="0"
      aria-label="Resize the panes"
      :aria-valuenow="share ?? 50"
      @keydown.up.prevent="resize((share ?? 50) - 5)"
      @keydown.down.prevent="resize((share ?? 50) + 5)"
      @dblclick="share = undefined"
    />
    <slot name="lower" />
  </div>
</template>

<style scoped>
.upper {
  display: flex;
  flex: none;
  flex-direction: column;
}

.upper > :deep(*) {
  flex-basis: auto;
}

.divider {
  flex: none;
  height: 5px;
  border-block: 1px solid var(--border);
  outline-offset: -1px;
  background: var(--sunken);
  cursor: row-resize;
  touch-action: none;
}

.divider:hover {
  background: var(--border);
}
</style>
