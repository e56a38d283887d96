<script setup lang="ts">
import { FileDown } from '@lucide/vue';
import { useEventListener } from '@vueuse/core';
import { computed, onMounted, ref } from 'vue';
import ProgressBar from '../components/ProgressBar.vue';
import { desktop } from '../host/desktop.ts';
import { baseName } from '../language/paths.ts';
import { useNotices } from '../stores/notices.ts';
import { copying, dropHandlers, droppedPaths } from './drops.ts';

const notices = useNotices();
const dragging = ref(false);
const overField = ref(false);
const hint = computed(() => `Drop ${[...dropHandlers].map((handler) => handler.hint).join(', or ')}`);

async function offer(paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  for (const handler of dropHandlers) if (await handler.take(paths)) return;
  notices.tell({ tone: 'warning', text: `Nothing here takes ${baseName(paths[0])}. ${hint.value}.` });
}

useEventListener('dragover', (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  dragging.value = true;
  overField.value = event.target instanceof Element && event.target.closest('.takes-drops') !== null;
});
useEventListener('dragleave', (event) => (dragging.value &&= event.relatedTarget !== null));
useEventListener('drop', async (event) => {
  dragging.value = false;
  if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  await offer(await droppedPaths(event.dataTransfer));
});

// A file that is opened with the app counts as dropped on it.
onMounted(() => desktop?.onOpen(offer));
</script>

<template>
  <div v-if="dragging || copying" class="layer" :class="{ dragging: dragging && !overField }">
    <div v-if="copying" class="card floating stack tight" role="status">
      <span class="truncate">Copying {{ copying.name }} into the workspace…</span>
      <ProgressBar :fraction="copying.fraction" tone="running" label="Copied" />
    </div>
    <div v-else class="card floating inline">
      <FileDown aria-hidden="true" />{{ overField ? 'Drop to use the file in this field' : hint }}
    </div>
  </div>
</template>

<style scoped>
.layer {
  position: fixed;
  inset: 6px;
  z-index: 50;
  display: grid;
  border-radius: 10px;
  pointer-events: none;
  place-items: end center;
}

.dragging {
  border: 2px dashed var(--accent);
  background: color-mix(in srgb, var(--accent) 6%, transparent);
}

.card {
  max-width: 80%;
  margin-bottom: 32px;
  padding: 12px 16px;
  font-weight: 500;
}
</style>
