<script setup lang="ts">
import type { Component } from 'vue';

defineProps<{ icon: Component; title: string; text?: string }>();
</script>

<template>
  <div class="empty">
    <div class="mark"><component :is="icon" aria-hidden="true" /></div>
    <h2 class="wrap">{{ title }}</h2>
    <p v-if="text" class="muted wrap">{{ text }}</p>
    <div v-if="$slots.default" class="actions"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: 4px;
  width: 100%;
  max-width: 480px;
  margin: auto;
  padding: 16px;
  text-align: center;
}

.mark {
  display: grid;
  flex: none;
  width: 40px;
  height: 40px;
  margin-bottom: 4px;
  border-radius: 10px;
  background: var(--hover);
  color: var(--muted);
  place-items: center;
}

.mark svg {
  width: 20px;
  height: 20px;
}

h2 {
  font-size: 14px;
}

.actions {
  display: flex;
  flex-wrap: wrap;
  justify-content: center;
  gap: 8px;
  width: 100%;
  margin-top: 12px;
}
</style>
