<script setup lang="ts">
import { ProgressIndicator, ProgressRoot } from 'reka-ui';
import type { Tone } from '../language/status.ts';

defineProps<{ fraction: number; label: string; tone: Tone }>();
</script>

<template>
  <ProgressRoot
    class="track"
    :model-value="Math.floor(fraction * 100)"
    :get-value-label="() => label"
    :data-tone="tone"
  >
    <ProgressIndicator class="fill" :style="{ scale: `${fraction} 1` }" />
  </ProgressRoot>
</template>

<style scoped>
.track {
  height: 4px;
  overflow: hidden;
  border-radius: 2px;
  background: var(--border);
}

.fill {
  height: 100%;
  background: var(--tone);
  transform-origin: left;
}
</style>
