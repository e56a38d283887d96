<script setup lang="ts">
import { ChevronRight } from '@lucide/vue';
import type { Component } from 'vue';
import KeyHint from './KeyHint.vue';

/** One of a few ways forward, with a sentence about it. */
defineProps<{ icon: Component; title: string; text?: string | null; keys?: string }>();
</script>

<template>
  <button type="button" class="card inline">
    <span class="mark"><component :is="icon" aria-hidden="true" /></span>
    <span class="words grow">
      <strong class="truncate">{{ title }}</strong>
      <span v-if="text" class="muted wrap">{{ text }}</span>
    </span>
    <slot />
    <KeyHint v-if="keys" :keys />
    <ChevronRight class="muted" aria-hidden="true" />
  </button>
</template>

<style scoped>
.card {
  flex: none;
  gap: 12px;
  width: 100%;
  padding: 10px 12px;
  border: 1px solid var(--border);
  border-radius: 8px;
  background: var(--surface);
  text-align: left;
}

.card:hover {
  border-color: var(--border-strong);
  background: var(--sunken);
}

.mark {
  display: grid;
  flex: none;
  width: 32px;
  height: 32px;
  border-radius: 8px;
  background: var(--selected);
  color: var(--accent);
  place-items: center;
}

.words {
  display: grid;
}
</style>
