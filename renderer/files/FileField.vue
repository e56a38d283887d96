<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { useTemplateRef, watch } from 'vue';
import type { PathRequest } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import { baseName } from '../language/format.ts';
import { droppedPaths } from './drops.ts';
import { folderOf, useFilePicker } from './picker.ts';

// A path that can be typed, browsed for or dropped. Other attributes go to the text box.
defineOptions({ inheritAttrs: false });
const props = defineProps<{
  kind: PathRequest['kind'];
  /** What the path is for. */
  title: string;
  extensions?: string[];
  /** The absolute path that the text comes to, if it is known. Browsing starts there. */
  resolved?: string;
}>();
const path = defineModel<string>({ required: true });
const picker = useFilePicker();

// A path's end says more than its start.
const input = useTemplateRef('input');
function showEnd(): void {
  if (input.value && input.value !== document.activeElement) input.value.scrollLeft = input.value.scrollWidth;
}
watch([path, input], showEnd, { flush: 'post' });

async function browse(): Promise<void> {
  const { kind, title, extensions, resolved } = props;
  const folder = (path.value && resolved && folderOf(resolved)) || undefined;
  const name = kind === 'save' ? baseName(path.value || resolved || '') : undefined;
  path.value = (await picker.pick({ kind, title, extensions, folder, name })) ?? path.value;
}

async function drop(event: DragEvent): Promise<void> {
  if (props.kind === 'save' || !event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  path.value = (await droppedPaths(event.dataTransfer))[0] ?? path.value;
}
</script>

<template>
  <div class="inline" :class="{ 'takes-drops': kind !== 'save' }" @drop="drop">
    <input
      ref="input"
      v-model="path"
      @blur="showEnd"
      v-bind="$attrs"
      class="grow"
      type="text"
      spellcheck="false"
      autocomplete="off"
    />
    <AppButton :icon="FolderOpen" :aria-label="`Browse for ${title}`" @click="browse">Browse…</AppButton>
  </div>
</template>
