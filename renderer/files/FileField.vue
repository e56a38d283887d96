<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { useTemplateRef, watch } from 'vue';
import type { PathRequest } from '../../main/api/types.ts';
import AppButton from '../components/AppButton.vue';
import { call } from '../host/api.ts';
import { baseName, folderOf } from '../language/paths.ts';
import { useFilePicker } from '../stores/file-picker.ts';
import { useNotices } from '../stores/notices.ts';
import { droppedPaths } from './drops.ts';

// A path that can be typed, browsed for or dropped. Other attributes go to the text box.
defineOptions({ inheritAttrs: false });
const props = defineProps<{
  kind: PathRequest['kind'];
  /** What the path is for. */
  title: string;
  extensions?: string[];
  /** The absolute path that the text comes to, if it is known. Browsing starts there. */
  resolved?: string;
  /** Such as `*.csv`. With one, a folder is browsed for, and stands for its files that match. */
  pattern?: string;
}>();
const path = defineModel<string>({ required: true });
const picker = useFilePicker();
const notices = useNotices();

// A path's end says more than its start.
const input = useTemplateRef('input');
function showEnd(): void {
  if (input.value && input.value !== document.activeElement) input.value.scrollLeft = input.value.scrollWidth;
}
// The browser scrolls a field back to its start just after it has lost the focus.
const showEndSoon = (): unknown => requestAnimationFrame(showEnd);
watch([path, input], showEnd, { flush: 'post' });

const within = (folder: string): string =>
  folder.replace(/[\\/]?$/, folder.startsWith('/') ? '/' : '\\') + props.pattern;

async function browse(): Promise<void> {
  const { kind, title, extensions, resolved, pattern } = props;
  const folder = (path.value && resolved && folderOf(resolved)) || undefined;
  const name = kind === 'save' ? baseName(path.value || resolved || '') : undefined;
  const picked = await picker.pick({ kind: pattern ? 'folder' : kind, title, extensions, folder, name });
  if (picked) path.value = pattern ? within(picked) : picked;
}

async function drop(event: DragEvent): Promise<void> {
  if (props.kind === 'save' || !event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  if (event.dataTransfer.files.length > 1) {
    return notices.tell({ tone: 'warning', text: `Drop one file here${props.pattern ? ', or a whole folder' : ''}.` });
  }
  const [dropped] = await droppedPaths(event.dataTransfer);
  if (!dropped) return;
  const { kind } = await call('inspectPath', { path: dropped });
  path.value = kind === 'folder' && props.pattern ? within(dropped) : dropped;
}
</script>

<template>
  <div class="inline" :class="{ 'takes-drops': kind !== 'save' }" @drop="drop">
    <input
      ref="input"
      v-model="path"
      @blur="showEndSoon"
      v-bind="$attrs"
      class="grow"
      type="text"
      spellcheck="false"
      autocomplete="off"
    />
    <AppButton :icon="FolderOpen" :aria-label="`Browse for ${title}`" @click="browse">Browse…</AppButton>
  </div>
</template>
