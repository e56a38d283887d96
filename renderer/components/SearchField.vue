<script setup lang="ts">
import { Search } from '@lucide/vue';
import { useTemplateRef } from 'vue';
import { useCommand } from '../commands/commands.ts';

defineProps<{ label: string }>();
const text = defineModel<string>({ required: true });

const input = useTemplateRef('input');
useCommand('search', { run: () => input.value?.select() });
</script>

<template>
  <div class="search">
    <Search class="muted" aria-hidden="true" />
    <input ref="input" v-model="text" type="search" :aria-label="label" :placeholder="label" spellcheck="false" />
  </div>
</template>

<style scoped>
.search {
  position: relative;
  display: flex;
  align-items: center;
  min-width: 0;
}

svg {
  position: absolute;
  left: 8px;
  pointer-events: none;
}

.search input {
  width: 100%;
  padding-left: 28px;
}
</style>
