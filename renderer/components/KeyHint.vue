<script setup lang="ts">
import { spellKeys } from '../commands/keys.ts';

defineProps<{ keys: string }>();
</script>

<template>
  <kbd aria-hidden="true">{{ spellKeys(keys) }}</kbd>
</template>

<style scoped>
kbd {
  flex: none;
  color: var(--muted);
  font: 11px/16px var(--font);
  white-space: nowrap;
}
</style>
