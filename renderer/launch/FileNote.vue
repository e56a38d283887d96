<script setup lang="ts">
import { computed } from 'vue';
import { firstFew, formatBytes, formatTime, plural } from '../language/format.ts';
import { baseName } from '../language/paths.ts';
import type { CheckedFile } from './plan.ts';

const MOST_NAMED = 8;

const { file } = defineProps<{ file: CheckedFile }>();

const note = computed(() => {
  const { role, facts, replaces } = file;
  if (!facts && replaces.length > 0) {
    const names = firstFew(replaces.map(baseName), MOST_NAMED);
    return {
      tone: 'warning',
      text: `One file for each value. May replace ${plural(replaces.length, 'file')}: ${names}`,
    };
  }
  if (!facts)
    return { tone: 'neutral', text: role === 'input' ? 'Every file that matches is read' : 'One file for each value' };
  if (facts.kind === 'folder') return { tone: 'neutral', text: 'A folder' };
  if (facts.kind === 'missing') {
    return role === 'input' ? { tone: 'bad', text: 'There is no such file' } : { tone: 'neutral', text: 'A new file' };
  }
  if (/[\\/]dropped[\\/][\da-f-]{36}[\\/]/.test(facts.path)) {
    return { tone: 'neutral', text: 'A copy of what you dropped. Later changes to the original do not reach it.' };
  }
  const about = `${formatBytes(facts.size)}, ${formatTime(facts.modified!)}`;
  return role === 'input'
    ? { tone: 'neutral', text: about }
    : { tone: 'warning', text: `Replaces the file that is there (${about})` };
});
</script>

<template>
  <p class="small toned" :data-tone="note.tone">{{ note.text }}</p>
</template>
