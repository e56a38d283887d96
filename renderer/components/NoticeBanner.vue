<script setup lang="ts">
import { CircleAlert, CircleCheck, CirclePause, Info, TriangleAlert } from '@lucide/vue';
import type { Component } from 'vue';
import type { Tone } from '../language/status.ts';

defineProps<{ tone: Tone; title?: string; icon?: Component }>();

const ICONS: Record<Tone, Component> = {
  neutral: Info,
  running: Info,
  good: CircleCheck,
  warning: TriangleAlert,
  bad: CircleAlert,
  stopped: CirclePause,
};
</script>

<template>
  <div class="banner" :data-tone="tone">
    <component :is="icon ?? ICONS[tone]" class="icon toned" aria-hidden="true" />
    <div class="grow wrap stack tight">
      <strong v-if="title">{{ title }}</strong>
      <slot />
    </div>
    <div v-if="$slots.actions" class="actions inline"><slot name="actions" /></div>
  </div>
</template>

<style scoped>
.banner {
  display: flex;
  flex: none;
  align-items: flex-start;
  gap: 8px;
  padding: 8px 12px;
  border: 1px solid color-mix(in srgb, var(--tone) 30%, var(--surface));
  border-radius: var(--radius);
  background: var(--wash);
}

.icon {
  margin-top: 2.5px;
}

.actions {
  flex: none;
  align-self: center;
  margin: -4px -4px -4px 0;
}
</style>
