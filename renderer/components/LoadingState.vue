<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { useTimeout } from '@vueuse/core';

// Most loads end before this, and then nothing flickers.
const due = useTimeout(200);
</script>

<template>
  <div class="loading inline muted" role="status">
    <template v-if="due"><LoaderCircle class="spin" aria-hidden="true" /><slot>Loading…</slot></template>
  </div>
</template>

<style scoped>
.loading {
  margin: auto;
  padding: 16px;
}
</style>
