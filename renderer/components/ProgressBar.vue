<script setup lang="ts">
import { ProgressIndicator, ProgressRoot } from 'reka-ui';
import { computed } from 'vue';
import type { Tone } from '../language/status.ts';

const { fraction } = defineProps<{ fraction: number; label: string; tone: Tone }>();
const percent = computed(() => Math.floor(fraction * 100));
</script>

<template>
  <ProgressRoot class="track" :model-value="percent" :get-value-label="() => label" :data-tone="tone">
    <ProgressIndicator class="fill" :style="{ scale: `${percent}% 1` }" />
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
