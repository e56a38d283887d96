<script setup lang="ts">
import { FileInput, FileOutput } from '@lucide/vue';
import { baseName, folderOf } from '../language/paths.ts';

/** A file that a run would read or write. The slot holds what else there is to say of it. */
defineProps<{ direction: 'input' | 'output'; path: string }>();
</script>

<template>
  <div class="file">
    <component :is="direction === 'input' ? FileInput : FileOutput" class="muted" aria-hidden="true" />
    <div class="grow wrap">
      <p>
        <span class="muted">{{ direction === 'input' ? 'Reads' : 'Writes' }}</span> <strong>{{
          baseName(path)
        }}</strong>
      </p>
      <p class="small muted">{{ folderOf(path) }}</p>
      <slot />
    </div>
  </div>
</template>

<style scoped>
.file {
  display: flex;
  gap: 8px;
}
svg {
  margin-top: 2.5px;
}
</style>
